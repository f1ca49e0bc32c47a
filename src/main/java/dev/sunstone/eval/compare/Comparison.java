package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.IS_OBSERVED;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.eval.compare.Pairing.MARKED;
import static dev.sunstone.eval.compare.Pairing.MATCHED;
import static dev.sunstone.eval.compare.Pairing.OURS;
import static dev.sunstone.eval.compare.Pairing.THEIRS;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.util.Util;

/** Compares the observed rows with those of each reference, as bags, one key value at a time. */
public final class Comparison {
  private final Engine engine;
  private final Dialect dialect;
  private final Shape shape;
  private final Masks masks;
  private final Pairing pairing;
  private final boolean isOfDamage;
  private final List<Integer> itemised;
  private final List<Integer> measured;

  /** A tally, and a summary of the observed rows to hold against the database's own. */
  public record Outcome(Tally tally, Fingerprint observed) {
    public Outcome and(Outcome moreWorlds) {
      return new Outcome(tally.and(moreWorlds.tally), observed);
    }
  }

  public Comparison(Engine engine, Shape shape, Masks masks) {
    this(engine, shape, masks, shape.values(), false);
  }

  /** Takes the columns whose errors are to be summed. */
  private Comparison(
      Engine engine, Shape shape, Masks masks, List<Integer> itemised, boolean isOfDamage) {
    this.isOfDamage = isOfDamage;
    this.itemised = itemised;
    this.engine = engine;
    this.dialect = engine.dialect();
    this.shape = shape;
    this.masks = masks;
    this.pairing = new Pairing(dialect, shape, isOfDamage);
    this.measured = itemised.stream().filter(shape::isMeasured).toList();
  }

  /** One that finds the counts alone, and no column's errors. */
  public static Comparison counting(Engine engine, Shape shape, Masks masks) {
    return new Comparison(engine, shape, masks, List.of(), false);
  }

  /** Compares two relations whose columns are in the shape's order. */
  public static Tally of(Engine engine, Shape shape, Relation observed, Relation reference) {
    List<String> names = Sql.columns(shape.columns().size());
    Relation both =
        unionAll(
            select(STAR, Masks.only(0).as(MASK)).from(observed.as("o", names)),
            select(STAR, Masks.only(1).as(MASK)).from(reference.as("r", names)));
    return new Comparison(engine, shape, new Masks(1)).of(both.view()).tally();
  }

  /**
   * Tallies a relation that has the shape's columns by position, and a mask. It is read several
   * times.
   */
  public Outcome of(Relation masked) {
    List<List<double[]>> found = engine.summarise(summaries(masked));
    Sums sums = new Sums(masks.references());
    Fingerprint observed = sums.addShared(found.get(0).get(0));
    boolean doubtful = sums.add(found.get(1), unshared(masked)) && !shape.tolerances().isEmpty();
    long rows = observed.rows();
    return new Outcome(
        new Tally(rows, withSimilar(rows, List.of(sums.worlds)), List.of(sums.cells), doubtful),
        observed);
  }

  /** What {@link #of} first asks of the engine. */
  public List<Select> summaries(Relation masked) {
    return List.of(shared(masked), pairs(pairing.byKey(unshared(masked))));
  }

  /** The counts alone, of the same kind of relation. */
  public List<Counts> counts(Relation masked) {
    Select rows = select(count()).from(masked).where(IS_OBSERVED);
    Unshared unshared = unshared(masked);
    List<List<double[]>> found = engine.summarise(List.of(rows, pairs(pairing.byKey(unshared))));
    Sums sums = new Sums(masks.references());
    sums.add(found.get(1), unshared);
    return withSimilar((long) found.get(0).get(0)[0], List.of(sums.worlds));
  }

  private Unshared unshared(Relation masked) {
    return Unshared.of(masks, masked, shape.columns().size());
  }

  private static List<Counts> withSimilar(long rows, List<Counts> worlds) {
    return worlds.stream()
        .map(
            w -> new Counts(rows - w.different() - w.extra(), w.different(), w.missed(), w.extra()))
        .toList();
  }

  /** What is wrong in one world. A column's magnitude leaves out the rows that are shared. */
  public record Wrong(Counts counts, List<CellErrors> cells) {}

  /**
   * The different, missed and extra rows in each of so many worlds, and the errors of some columns.
   */
  static List<Wrong> ofUnshared(
      Engine engine, Shape shape, List<Integer> itemised, Unshared unshared, int worlds) {
    return new Comparison(engine, shape, new Masks(0), itemised, false).byWorld(unshared, worlds);
  }

  /**
   * The same of a masked relation, for worlds that are damaged copies of the observed rows. Missed
   * and extra, and the sign of an excess, are still those of the observed rows. Of a column's
   * errors it finds only that excess.
   */
  public static List<Wrong> ofDamage(
      Engine engine, Shape shape, List<Integer> itemised, Masks masks, Relation masked) {
    Comparison comparison = new Comparison(engine, shape, masks, itemised, true);
    return engine.isKnownEmpty(masked, MASK.ne(masks.full()))
        ? comparison.new Sums(masks.references()).byWorld()
        : comparison.byWorld(comparison.unshared(masked), masks.references());
  }

  private List<Wrong> byWorld(Unshared unshared, int worlds) {
    Sums sums = new Sums(worlds);
    sums.add(engine.summarise(List.of(pairs(pairing.byKey(unshared)))).get(0), unshared);
    return sums.byWorld();
  }

  /** SQL for the absolute value, where NULL, NaN and the infinities count as zero. */
  public static Expr magnitude(Dialect dialect, Expr cell, ColumnType type) {
    Expr value = cell.asDouble();
    return dialect.mayBeNan(type)
        ? when(Op.IS_FINITE.of(value), abs(value), lit(0))
        : coalesce(abs(value), lit(0));
  }

  /** The cell as a number, in which NULL and NaN count as zero. */
  private Expr number(Expr cell, ColumnType type) {
    Expr value = cell.asDouble();
    return dialect.mayBeNan(type)
        ? when(not(Op.IS_NAN.of(value)), value, lit(0))
        : coalesce(value, lit(0));
  }

  /**
   * Of the observed rows: each measured column's size in the references and its total, then the
   * fingerprint.
   */
  private Select shared(Relation masked) {
    Select fingerprint =
        Fingerprint.summary(shape.columns(), Util.range(shape.columns().size()), masked);
    Expr references = Op.BIT_COUNT.of(Op.SHIFT_RIGHT.of(MASK, lit(1)));
    List<Expr> sums = new ArrayList<>();
    for (int i : measured) {
      sums.add(sum(magnitude(dialect, col(i), shape.type(i)).times(references)));
      sums.add(sum(number(col(i), shape.type(i))));
    }
    return fingerprint.withItems(list(sums), fingerprint.items()).where(IS_OBSERVED);
  }

  /** For each world: its number, the marked pairs, three counts, and five sums for each value. */
  private Select pairs(Relation pairs) {
    return select(
            WORLD,
            count().filter(MARKED),
            sum(MATCHED).filter(not(pairing.same(shape.values()))),
            sum(THEIRS.minus(MATCHED)),
            sum(OURS.minus(MATCHED)),
            list(itemised.stream().flatMap(column -> errors(column).stream()).toList()))
        .from(pairing.withMatched(pairs))
        .groupBy(WORLD);
  }

  /** The first five sums of a column's {@link CellErrors}. */
  private Exprs errors(int column) {
    ColumnType type = shape.type(column);
    Tolerance tolerance = shape.tolerance(column);
    Expr observed = pairing.observed(column);
    Expr reference = pairing.reference(column);
    Expr isWrong = not(pairing.same(List.of(column)));
    // With FILTER, DuckDB's time would grow with the square of the number of sums.
    Expr wrong = sum(when(isWrong, MATCHED));
    Expr barelyWrong =
        type.isFloat() && tolerance.absolute() == 0
            ? sum(when(and(isWrong, abs(observed.minus(reference)).lt(real(1e-6))), MATCHED))
            : lit(0);
    if (!shape.isMeasured(column)) {
      return list(wrong, barelyWrong, lit(0), lit(0), lit(0));
    }
    Expr unequal = tolerance.equals(Tolerance.NONE) ? isWrong : observed.isDistinctFrom(reference);
    Expr o = number(observed, type);
    Expr r = number(reference, type);
    Expr excess = total(unequal, o.minus(r), o, Op.NEGATE.of(r));
    if (isOfDamage) {
      return list(lit(0), lit(0), lit(0), excess, lit(0));
    }
    return list(
        wrong,
        barelyWrong,
        total(unequal, abs(o.minus(r)), abs(o), abs(r)),
        excess,
        sum(THEIRS.times(magnitude(dialect, reference, type))));
  }

  /** An infinite cell times no rows would be NaN, so each part has its guard. */
  private static Expr total(Expr unequal, Expr ofPair, Expr ofExtra, Expr ofMissed) {
    return sum(
        Op.PLUS.of(
            when(and(MATCHED.gt(0), unequal), ofPair, lit(0)),
            when(OURS.gt(MATCHED), OURS.minus(MATCHED).times(ofExtra), lit(0)),
            when(THEIRS.gt(MATCHED), THEIRS.minus(MATCHED).times(ofMissed), lit(0))));
  }

  private final class Sums {
    private final Counts[] worlds;
    private final CellErrors[][] cellsByWorld;
    private final CellErrors[] cells = new CellErrors[shape.columns().size()];

    Sums(int references) {
      worlds = new Counts[references];
      Arrays.fill(worlds, Counts.ZERO);
      Arrays.fill(cells, CellErrors.ZERO);
      cellsByWorld = new CellErrors[references][];
      Arrays.setAll(cellsByWorld, world -> cells.clone());
    }

    List<Wrong> byWorld() {
      return Sql.map(
          Util.range(worlds.length), i -> new Wrong(worlds[i], List.of(cellsByWorld[i])));
    }

    /** Takes the numbers of {@link #shared}. */
    Fingerprint addShared(double[] shared) {
      for (int i = 0; i < measured.size(); i++) {
        cells[measured.get(i)] =
            new CellErrors(0, 0, 0, 0, shared[2 * i], worlds.length * shared[2 * i + 1]);
      }
      return Fingerprint.read(
          shape.columns(), Arrays.copyOfRange(shared, 2 * measured.size(), shared.length));
    }

    /**
     * Adds the pairs of the keys, then those within crowded keys, and tells whether any is in
     * doubt.
     */
    boolean add(List<double[]> byKey, Unshared unshared) {
      return addPairs(byKey)
          && addPairs(engine.summarise(List.of(pairs(pairing.withinCrowdedKeys(unshared)))).get(0));
    }

    /** Adds the pairs that are settled, and tells whether any was marked. */
    private boolean addPairs(List<double[]> byWorld) {
      for (double[] row : byWorld.stream().sorted(Comparator.comparingDouble(r -> r[0])).toList()) {
        int world = (int) row[0] - 1;
        worlds[world] = worlds[world].plus(new Counts(0, row[2], row[3], row[4]));
        int at = 5;
        for (int column : itemised) {
          CellErrors found =
              new CellErrors(row[at], row[at + 1], row[at + 2], row[at + 3], row[at + 4], 0);
          cells[column] = cells[column].plus(found);
          cellsByWorld[world][column] = cellsByWorld[world][column].plus(found);
          at += 5;
        }
      }
      return byWorld.stream().anyMatch(row -> row[1] > 0);
    }
  }
}
