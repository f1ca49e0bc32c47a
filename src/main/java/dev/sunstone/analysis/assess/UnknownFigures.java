package dev.sunstone.analysis.assess;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;
import static java.util.stream.Collectors.toSet;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The figures that an unknown cell can change. They are those that differ between two looks at the
 * same worlds, with another stand-in for each such cell.
 *
 * @param columns those that have any
 * @param key the columns of the port's key by which they are found
 * @param rows one for each value of those, with a mark for each column
 */
public record UnknownFigures(Set<Integer> columns, List<Integer> key, Relation rows) {
  static final UnknownFigures NONE = all(List.of());

  private static final String ALIAS = "unknowns";

  /** How many more such rows the first look has than the second. */
  private static final Expr SURPLUS = col("surplus");

  private static final Expr HAS_MOVED = col("has_moved");

  /** What adding exact numbers as doubles may lose. */
  private static final double ROUNDING = 1e-14;

  /**
   * Compares a port's worlds with the {@code second} look at them.
   *
   * @param holdsUnknown whether an unknown cell may enter a column of the port
   */
  static UnknownFigures of(EstimatedPort port, Sampler second, Predicate<Integer> holdsUnknown) {
    try {
      return Declined.attempt(() -> compare(port, second, holdsUnknown));
    } catch (Declined failsOnAStandIn) {
      return all(port.shape().measured());
    }
  }

  /** Adds the marks that {@link #has} reads, to rows with the port's key under an alias. */
  public Select joinedTo(Select figures, String alias) {
    return columns.isEmpty()
        ? figures
        : figures.leftJoin(rows.as(ALIAS), agree(alias, ALIAS, cols(key)));
  }

  /** Whether such a row's figure in this column is unknown. */
  public Expr has(int column) {
    return columns.contains(column) ? mark(column).of(ALIAS).eq(1).isTrue() : FALSE;
  }

  private static UnknownFigures all(List<Integer> columns) {
    Select marks = select(each(columns, column -> lit(1).as(mark(column))));
    return new UnknownFigures(Set.copyOf(columns), List.of(), marks.from(Masks.numbers(1, 1)));
  }

  private static UnknownFigures compare(
      EstimatedPort port, Sampler second, Predicate<Integer> holdsUnknown) {
    Engine engine = port.run().engine();
    Sampler first = port.sampler();
    List<Relation> parts = new ArrayList<>();
    for (Batch batch : first.batches()) {
      first.read(
          batch,
          one ->
              second.read(
                  batch, other -> parts.add(engine.store(differences(port, batch, one, other)))));
    }
    List<Integer> measured = port.shape().measured();
    Exprs marks = each(measured, UnknownFigures::mark);
    Select found = selectAll(unionAll(parts));
    double[] any = engine.summarise(found.withItems(marks.plus(HAS_MOVED).map(Dsl::max)));
    // A row that an unknown cell moves to another key might as well go to any third.
    List<Integer> key =
        port.shape().key().stream()
            .filter(column -> any[measured.size()] == 0 || !holdsUnknown.test(column))
            .toList();
    return new UnknownFigures(
        measured.stream().filter(column -> any[measured.indexOf(column)] > 0).collect(toSet()),
        key,
        found.withItems(cols(key), marks.map(mark -> max(mark).as(mark))).groupBy(cols(key)));
  }

  /** Each key in which the two looks differ, with a mark for each column that does. */
  private static Relation differences(
      EstimatedPort port, Batch batch, Relation one, Relation other) {
    List<Integer> measured = port.shape().measured();
    Exprs key = cols(port.shape().key());
    Exprs cells = key.plus(cols(measured), MASK);
    Relation both =
        unionAll(
            select(cells, lit(1).as(SURPLUS)).from(one),
            select(cells, lit(-1).as(SURPLUS)).from(other));
    Relation unmatched =
        select(cells, sum(SURPLUS).as(SURPLUS))
            .from(both)
            .groupBy(cells)
            .having(sum(SURPLUS).ne(0));
    Relation inWorlds =
        select(
                key,
                each(measured, column -> oneIf(differs(port, column)).as(mark(column))),
                oneIf(sum(SURPLUS).ne(0)).as(HAS_MOVED))
            .from(select(cells, SURPLUS.asDouble().as(SURPLUS)).from(unmatched))
            .join(batch.masks().worlds(1), MASK.bitAnd(BIT).ne(0))
            .groupBy(key, WORLD);
    Exprs marks = each(measured, UnknownFigures::mark).plus(HAS_MOVED);
    return select(key, marks).distinct().from(inWorlds).where(or(marks.map(mark -> mark.eq(1))));
  }

  /** Over the unmatched rows of one key in one world. */
  private static Expr differs(EstimatedPort port, int column) {
    Expr value = port.finite(column);
    boolean isFloat = port.shape().columns().get(column).type().isFloat();
    Expr noise = real(isFloat ? Tolerance.FLOAT_NOISE : ROUNDING).times(max(abs(value)));
    return or(
        sum(when(value.isNotNull(), SURPLUS)).ne(0), abs(sum(SURPLUS.times(value))).gt(noise));
  }

  private static Expr mark(int column) {
    return col("unknown" + column);
  }
}
