package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.check.RepairedCell.RANK;
import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private static final Exprs KEY = list(ID, WORLD);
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
        column -> repaired.stream().filter(other -> follows(column, other)).toList();
    return ImmutableList.copyOf(Traverser.forGraph(before).depthFirstPostOrder(repaired));
  }

  private boolean follows(int column, int other) {
    return shouldBeReads(column, other)
        || (!shouldBeReads(other, column)
            && naming(column).anyMatch(check -> check.columnsTested().contains(other)));
  }

  private boolean shouldBeReads(int column, int other) {
    return naming(column)
        .flatMap(check -> check.declaration().map(Check::shouldBe).stream())
        .anyMatch(sql -> table.tests().columnsIn(user(sql.value())).contains(other));
  }

  private Stream<TableCheck> naming(int column) {
    return table.tableChecks().stream().filter(check -> check.columns().equals(List.of(column)));
  }

  /**
   * The rows with all these columns {@link #repair repaired}. What is stated for a later column
   * comes before a draw for an earlier one: a ledger gives a total, and that gives its lost part.
   */
  public Relation repairAll(Select rows, Collection<Integer> repaired, boolean hasOffers) {
    List<Integer> order = inOrder(repaired);
    Select all = rows;
    for (int column : Lists.reverse(order)) {
      if (order.subList(0, order.indexOf(column)).stream()
          .anyMatch(
              earlier ->
                  table.repaired(earlier).others().contains(column)
                      && table.repaired(column).isStatedWithout(earlier))) {
        Relation before = all.kept();
        all =
            edited(
                before,
                all.items().map(Expr::column),
                column,
                stated(before, column, hasOffers),
                Optional.empty());
      }
    }
    for (int column : order) {
      all = repair(all.kept(), all.items().map(Expr::column), column, hasOffers);
    }
    return all.kept();
  }

  /**
   * The rows with one more column repaired: its flag is then FALSE, and its {@link #origin} is
   * added.
   *
   * @param names all the columns of the rows
   * @param hasOffers whether they have an {@link #offer} for this column. A cell that is offered a
   *     stated value can take no other.
   */
  public Select repair(Relation rows, Exprs names, int column, boolean hasOffers) {
    RepairedCell cell = table.repaired(column);
    List<Relation> found = new ArrayList<>();
    cell.statedAt().ifPresent(any -> found.add(stated(rows, column, hasOffers)));
    RepairedCell drawn = table.prior().passesChecks() ? cell.forDonors() : cell.untested();
    if (hasOffers) {
      Expr rank = when(offerOrigin(column).eq(STATED), real(-1), real(0));
      Select offers =
          unsettled(selectAll(rows).where(table.flag(column)), found)
              .withItems(KEY, drawn.context(), offer(column).as(V), rank.as(RANK));
      found.add(drawn.best(offers.where(offerOrigin(column).ne(UNKNOWN)), KEY));
    }
    Select rest = unsettled(free(rows, column, hasOffers), found);
    found.add(drawn.bestDraw(draws(rest, column, KEY.plus(drawn.context())), KEY));
    return edited(rows, names, column, unionAll(found), Optional.of(unknown(column, hasOffers)));
  }

  private Relation stated(Relation rows, int column, boolean hasOffers) {
    RepairedCell cell = table.repaired(column);
    return cell.best(cell.stated(free(rows, column, hasOffers), KEY), KEY);
  }

  /** The rows whose cell is flagged, and is not bound to its offer. */
  private Select free(Relation rows, int column, boolean hasOffers) {
    return selectAll(rows)
        .where(
            table.flag(column), onlyIf(hasOffers, offerOrigin(column).isDistinctFrom(lit(STATED))));
  }

  /** Puts in the values that were found. Any other flagged cell is unknown, or else stays so. */
  private Select edited(
      Relation rows, Exprs names, int column, Relation found, Optional<Expr> unknown) {
    Expr isLeft = isLeft(column);
    Expr value =
        when(
            RANK.isNotNull(),
            V,
            unknown.map(own -> when(isLeft, own, col(column))).orElse(col(column)));
    Expr flag = unknown.isPresent() ? FALSE : isLeft;
    Expr origin =
        coalesce(
            onlyIf(names.contains(origin(column)), origin(column)),
            when(RANK.lt(real(0)), lit(STATED), when(RANK.isNotNull(), lit(DRAWN))),
            onlyIf(unknown.isPresent(), when(isLeft, lit(UNKNOWN))));
    Map<Expr, Expr> items = new LinkedHashMap<>(Maps.toMap(names, own -> own));
    items.put(col(column), value.as(col(column)));
    items.put(table.flag(column), flag.as(table.flag(column)));
    items.put(origin(column), origin.as(origin(column)));
    return select(list(items.values()))
        .from(rows)
        .leftJoin(
            select(ID.as("found_id"), WORLD.as("found_in"), V, RANK).from(found),
            col("found_id").eq(ID),
            col("found_in").eq(WORLD));
  }

  private Expr isLeft(int column) {
    return and(table.flag(column), RANK.isNull());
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

  private Expr unknown(int column, boolean hasOffers) {
    ColumnType type = table.columns().get(column).type();
    Expr own =
        takesAlternatives && !table.isWholeKey(column)
            ? FreshValue.alternative(table, column).restored(type)
            : FreshValue.ofUnknown(
                table,
                column,
                Op.DENSE_RANK.of().over(partitionBy(isLeft(column), WORLD), orderBy(ID)));
    return hasOffers ? when(offerOrigin(column).eq(UNKNOWN), offer(column), own) : own;
  }
}
