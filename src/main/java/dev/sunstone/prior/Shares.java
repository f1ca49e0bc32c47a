package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** How often each unflagged value occurs in the strata that a column's flagged cells lie in. */
final class Shares {
  private static final long ENOUGH_DONORS = 150_000;

  /**
   * With fewer, the chance in the choice of donors would show beside the chance that the interval
   * covers.
   */
  private static final long DONORS_PER_CELL = 6;

  private static final long MOST_THINNING = 16;
  private static final long FLAGGED_PER_DONOR = 9;

  private final LabelledTable table;
  private final int column;
  private final Strata strata;
  private final Optional<PassingShares> passing;
  private final Relation flagged;
  private final Relation unstated;
  private final Relation all;

  /** Takes the stated values, whose cells need no others. */
  Shares(
      LabelledTable table,
      int column,
      Strata strata,
      Optional<PassingShares> passing,
      Optional<Relation> stated) {
    this.table = table;
    this.column = column;
    this.strata = strata;
    this.passing = passing;
    this.flagged =
        select(
                ID,
                cell().as(X),
                strata.items(table),
                passing.map(own -> own.cell().contextToday()).orElse(Exprs.NONE))
            .from(
                table.flaggedRows(
                    columnsAnd(passing.map(own -> own.cell().others()).orElse(List.of()))))
            .where(table.flag(column))
            .view();
    this.unstated =
        stated
            .<Relation>map(
                rows ->
                    selectAll(flagged.as("c"))
                        .where(
                            not(exists(select(ID).from(rows.as("s")).where(equal("s", "c", ID))))))
            .orElse(flagged);
    this.all = strata.levels().isEmpty() ? whole() : byLevel().kept();
  }

  /** Whether only some of a stratum's values are open to a cell. */
  boolean isNarrowed() {
    return passing.isPresent();
  }

  /** The strata of which nine tenths are flagged, if there are any. */
  Optional<Relation> sparseStrata() {
    if (strata.origin() != Strata.Origin.SAMPLE || strata.levels().isEmpty()) {
      return Optional.empty();
    }
    Relation cells =
        unionAll(
            Sql.map(Util.skip(strata.numbers()), own -> select(own.as(STRATUM)).from(unstated)));
    Relation sparse =
        select(STRATUM.of("d"))
            .from(select(STRATUM, sum(N).as(N)).from(all).groupBy(STRATUM).as("d"))
            .join(
                select(STRATUM, count().as(N)).from(cells).groupBy(STRATUM).as("f"),
                equal("f", "d", STRATUM))
            .where(N.of("f").ge(N.of("d").times(FLAGGED_PER_DONOR * step())));
    return Optional.of(sparse)
        .filter(any -> table.flaggedCells(column) >= FLAGGED_PER_DONOR)
        .filter(table.engine()::exists);
  }

  /** Whether a cell's distribution is not from a group that its predictors make. */
  Expr isUngrouped(Expr distribution) {
    return coalesce(distribution, lit(0)).lt(lit(2 * Strata.firstNumber(isNarrowed() ? 2 : 1)));
  }

  boolean isOneStratum() {
    return strata.levels().isEmpty() && passing.isEmpty();
  }

  /** The flagged cells: the row's {@code id}, and the observed value {@code x}. */
  Relation flagged() {
    return flagged;
  }

  /** Over {@link #flagged}, each stratum that a cell lies in, the widest first. */
  Exprs strata() {
    Exprs wide = strata.numbers();
    return passing.map(own -> own.narrowed(wide)).orElse(wide);
  }

  /**
   * Each {@code stratum}'s values {@code v}, and their number {@code n}. A key offers none.
   *
   * @param leftOut strata whose cells are to take a wider one
   */
  Relation counts(Optional<Relation> leftOut) {
    Relation offered =
        leftOut.<Relation>map(some -> selectAll(all).where(not(STRATUM.in(some)))).orElse(all);
    return passing.map(own -> own.shares(unstated, strata.numbers(), offered)).orElse(offered);
  }

  /** In a large table, subtracting the flagged cells spares testing every row again. */
  private Relation whole() {
    Select counted =
        select(Strata.WHOLE_COLUMN.as(STRATUM), cell().as(V), count().as(N))
            .from(table.rows(List.of(column)))
            .where(offered())
            .groupBy(cell());
    if (table.rowCount() < ENOUGH_DONORS) {
      return counted.where(not(table.flag(column)));
    }
    Expr spoilt = coalesce(N.of("f"), lit(0));
    return select(STRATUM, V, N.of("a").minus(spoilt).as(N))
        .from(counted.as("a"))
        .leftJoin(select(X, count().as(N)).from(flagged).groupBy(X).as("f"), X.agreesWith(V))
        .where(N.of("a").gt(spoilt));
  }

  /** One pass counts by all the predictors, and the wider levels are sums of that. */
  private Relation byLevel() {
    Relation finest =
        select(strata.names(), V, count().as(N))
            .from(
                select(strata.items(table), cell().as(V))
                    .from(table.rows(columnsAnd(table.key())))
                    .where(thinned(), not(table.flag(column))))
            .groupBy(strata.names(), V);
    List<Relation> levels = new ArrayList<>();
    for (Expr stratum : strata.numbers()) {
      Select summed =
          select(STRATUM, V, sum(N).asBigint().as(N))
              .from(select(stratum.as(STRATUM), V, N).from(finest))
              .where(onlyIf(!levels.isEmpty(), STRATUM.in(select(stratum).from(flagged))))
              .groupBy(STRATUM, V);
      int fewest = levels.isEmpty() ? 1 : strata.levels().get(levels.size() - 1).fewest();
      Relation sized = selectAll(summed).plus(sum(N).over(partitionBy(STRATUM)).as("donors"));
      levels.add(
          fewest == 1
              ? summed
              : select(STRATUM, V, N).from(sized).where(col("donors").ge(lit(fewest))));
    }
    return unionAll(levels);
  }

  /** Groups that showed in a small sample are large enough for a part of the table to stand for. */
  private Expr thinned() {
    return step() > 1 ? table.keyHash().bitAnd(lit(step() - 1)).eq(0) : offered();
  }

  /** One in so many rows is counted. */
  private long step() {
    long step =
        Math.min(
            MOST_THINNING,
            (table.rowCount() - table.flaggedCells(column))
                / Math.max(ENOUGH_DONORS, DONORS_PER_CELL * table.flaggedCells(column)));
    return strata.origin() == Strata.Origin.SAMPLE
            && step > 1
            && !table.key().isEmpty()
            && table.keyFindsFlaggedRows()
        ? Long.highestOneBit(step)
        : 1;
  }

  /** The column, its predictors, and some more. */
  private List<Integer> columnsAnd(List<Integer> more) {
    return Stream.of(List.of(column), strata.columns(), more).flatMap(List::stream).toList();
  }

  private Expr offered() {
    return lit(!table.isWholeKey(column));
  }

  private Expr cell() {
    return col(column).comparable(table.columns().get(column).type());
  }
}
