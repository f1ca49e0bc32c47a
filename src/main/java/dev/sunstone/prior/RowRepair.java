package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.check.RepairedCell.RANK;
import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Longs;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.check.TableCheck;
import dev.sunstone.product.Check;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Repairs the flagged cells of rows as one world has them, a column at a time, so that each cell
 * sees the repairs before it. A cell takes the first of these that passes: a stated value, the
 * value that is offered to it, and a draw from the whole column. Otherwise it is unknown.
 *
 * <p>It reads nothing from the engine, so the rows may be those of a statement's own worlds. Each
 * has an {@code id}, a {@code world}, the {@link #columns}, and for each checked one its flag in
 * that world.
 */
public final class RowRepair {
  /** The values of {@link #origin}. */
  public static final int STATED = 0;

  public static final int DRAWN = 1;
  public static final int UNKNOWN = 2;

  private static final Expr WORLD = col("world");
  private static final long MOST_VALUES = 1000;
  private static final long FEWEST_VALUES = 32;
  private static final long MOST_PAIRS = 4_000_000;

  private final LabelledTable table;
  private final long seed;
  private final int worlds;
  private final boolean takesAlternatives;
  private final Map<Integer, Relation> donors = new HashMap<>();

  /** With {@code takesAlternatives}, an unknown cell has its {@link FreshValue#alternative}. */
  public RowRepair(LabelledTable table, long seed, int worlds, boolean takesAlternatives) {
    this.table = table;
    this.seed = seed;
    this.worlds = worlds;
    this.takesAlternatives = takesAlternatives;
  }

  /** The column that says where a repaired cell's value is from. It is NULL for any other cell. */
  public static Expr origin(int column) {
    return col("origin" + column);
  }

  /** The column with the value that is offered to a cell, and the one with that value's origin. */
  public static Expr offer(int column) {
    return col("offer" + column);
  }

  public static Expr offerOrigin(int column) {
    return col("offer_origin" + column);
  }

  /** These columns, and all that their repairs read. */
  public List<Integer> columns(Collection<Integer> repaired) {
    return repaired.stream()
        .flatMap(
            column -> Stream.concat(Stream.of(column), table.repaired(column).others().stream()))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * A column that a check names comes after those that the check only reads, so that a total
   * follows from its parts.
   */
  public List<Integer> inOrder(Collection<Integer> repaired) {
    SuccessorsFunction<Integer> before =
        column ->
            repaired.stream()
                .filter(other -> table.repaired(column).others().contains(other))
                .filter(
                    other ->
                        table.tableChecks().stream()
                            .noneMatch(check -> names(check, other, column)))
                .toList();
    return ImmutableList.copyOf(Traverser.forGraph(before).depthFirstPostOrder(repaired));
  }

  private static boolean names(TableCheck check, int column, int read) {
    return check.columns().equals(List.of(column))
        && (check.columnsTested().contains(read)
            || check.table().repaired(column).statedFrom().contains(read)
                && check.declaration().map(Check::shouldBe).isPresent());
  }

  /**
   * The rows with one more column repaired: its flag is then FALSE, and its {@link #origin} is
   * added.
   *
   * @param names all the columns of the rows
   * @param hasOffers whether they have an {@link #offer} for this column
   */
  public Select repair(Relation rows, Exprs names, int column, boolean hasOffers) {
    RepairedCell cell = table.repaired(column);
    Exprs key = list(ID, WORLD);
    Select flagged = selectAll(rows).where(table.flag(column));
    Expr offered = hasOffers ? offerOrigin(column) : lit(-1);
    List<Relation> found = new ArrayList<>();
    cell.statedAt().ifPresent(any -> found.add(cell.best(cell.stated(flagged, key), key)));
    RepairedCell drawn = table.prior().passesChecks() ? cell.forDonors() : cell.untested();
    if (hasOffers) {
      Expr rank = when(offered.eq(STATED), real(-0.5), real(0));
      Select offers =
          unsettled(flagged, found)
              .withItems(key, drawn.context(), offer(column).as(V), rank.as(RANK));
      found.add(drawn.best(offers.where(offered.lt(lit(UNKNOWN))), key));
    }
    // Nothing has passed for a cell that is offered a fresh value, with less to pass than here.
    Select rest = unsettled(flagged, found).where(coalesce(offered, lit(-1)).ne(UNKNOWN));
    found.add(drawn.best(draws(rest, column, key.plus(drawn.context())), key));
    Expr isUnknown = and(table.flag(column), RANK.isNull());
    Expr value =
        when(
            isUnknown,
            unknown(column, isUnknown, hasOffers),
            when(table.flag(column), V, col(column)));
    Expr origin =
        when(
            isUnknown,
            lit(UNKNOWN),
            when(RANK.lt(real(0)), lit(STATED), when(RANK.isNotNull(), lit(DRAWN))));
    Relation values =
        select(ID.as("found_id"), WORLD.as("found_in"), V, RANK).from(unionAll(found));
    return select(
            names.map(
                own ->
                    own.equals(col(column))
                        ? value.as(own)
                        : own.equals(table.flag(column)) ? FALSE.as(own) : own),
            origin.as(origin(column)))
        .from(rows)
        .leftJoin(values, col("found_id").eq(ID), col("found_in").eq(WORLD));
  }

  private static Select unsettled(Select rows, List<Relation> found) {
    return selectAll(rows.as("r"))
        .where(
            each(
                found,
                own ->
                    not(exists(select(ID).from(own.as("s")).where(equal("s", "r", ID, WORLD))))));
  }

  /** Each cell with each other value. The lowest of these ranks falls to a value by its weight. */
  private Relation draws(Select cells, int column, Exprs carried) {
    ColumnType type = table.columns().get(column).type();
    Expr own = hash(ID, lit(seed + " " + table.drawName(column)), col("nth"));
    Expr rank =
        Op.NEGATE
            .of(Op.LN.of(lit(1).minus(uniform(own, WORLD.asBigint()))))
            .dividedBy(N.asDouble());
    return cells
        .withItems(carried, V.restored(type).as(V), rank.as(RANK))
        .join(donors.computeIfAbsent(column, this::donors).as("d"))
        .where(V.isDistinctFrom(col(column).comparable(type)));
  }

  private Relation donors(int column) {
    Expr cell = col(column).comparable(table.columns().get(column).type());
    Relation counts =
        select(Strata.WHOLE_COLUMN.as(STRATUM), cell.as(V), count().as(N))
            .from(table.rows(List.of(column)))
            .where(not(table.flag(column)), lit(!table.isWholeKey(column)))
            .groupBy(cell);
    long most =
        Longs.constrainToRange(
            MOST_PAIRS / Math.max(1, table.flaggedCells(column) * worlds),
            FEWEST_VALUES,
            MOST_VALUES);
    return select(V, N, rowNumber(orderBy(V)).as("nth"))
        .from(PassingShares.thinned(counts, most))
        .kept();
  }

  private Expr unknown(int column, Expr isUnknown, boolean hasOffers) {
    ColumnType type = table.columns().get(column).type();
    Expr own =
        takesAlternatives && !table.isWholeKey(column)
            ? FreshValue.alternative(table, column).restored(type)
            : FreshValue.ofUnknown(
                table, column, Op.DENSE_RANK.of().over(partitionBy(isUnknown, WORLD), orderBy(ID)));
    return hasOffers ? when(offerOrigin(column).eq(UNKNOWN), offer(column), own) : own;
  }
}
