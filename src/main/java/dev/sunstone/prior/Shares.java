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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How often each unflagged value occurs in the strata that a column's flagged cells lie in. */
final class Shares {
  private static final long ENOUGH_DONORS = 150_000;

  /**
   * With fewer, the chance in the choice of donors would show beside the chance that the interval
   * covers.
   */
  private static final long DONORS_PER_CELL = 6;

  private static final long MOST_THINNING = 16;

  private final LabelledTable table;
  private final int column;
  private final Strata strata;
  private final Optional<OwnChecks> ownChecks;
  private final Relation flagged;

  Shares(LabelledTable table, int column, Strata strata, Optional<OwnChecks> ownChecks) {
    this.table = table;
    this.column = column;
    this.strata = strata;
    this.ownChecks = ownChecks;
    List<Integer> context = ownChecks.map(own -> own.tests().context()).orElse(List.of());
    this.flagged =
        select(ID, cell().as(X), strata.items(table), cols(context))
            .from(table.flaggedRows(columnsAnd(context)))
            .where(table.flag(column))
            .view();
  }

  boolean isOneStratum() {
    return strata.levels().isEmpty() && ownChecks.isEmpty();
  }

  /** The flagged cells: the row's {@code id}, and the observed value {@code x}. */
  Relation flagged() {
    return flagged;
  }

  /** Over {@link #flagged}, each stratum that a cell lies in, the widest first. */
  Exprs strata() {
    Exprs wide = strata.numbers();
    return ownChecks.map(own -> list(wide.get(0), own.narrowed(wide))).orElse(wide);
  }

  /** Each {@code stratum}'s values {@code v}, and their number {@code n}. A key offers none. */
  Relation counts() {
    Relation all = strata.levels().isEmpty() ? whole() : byLevel();
    return ownChecks.isEmpty()
        ? all
        : unionAll(
            select(STRATUM, V, N).from(all).where(STRATUM.eq(0)),
            ownChecks.get().shares(flagged, strata.numbers(), all));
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
    long step =
        Math.min(
            MOST_THINNING,
            (table.rowCount() - table.flaggedCells(column))
                / Math.max(ENOUGH_DONORS, DONORS_PER_CELL * table.flaggedCells(column)));
    return strata.origin() == Strata.Origin.SAMPLE
            && step > 1
            && !table.key().isEmpty()
            && table.keyFindsFlaggedRows()
        ? table.keyHash().bitAnd(lit(Long.highestOneBit(step) - 1)).eq(0)
        : offered();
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
