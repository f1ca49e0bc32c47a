package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.DISTRIBUTION;
import static dev.sunstone.prior.Terms.FRESH;
import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.WEIGHT;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.Optional;

/** Makes a column's {@link TrueValues} from the shares of its donors' values. */
final class Distributions {
  /**
   * Odds become whole numbers, so that sums of weights are exact. They add up to less than this.
   */
  private static final long ODDS_SCALE = 1L << 60;

  private Distributions() {}

  static TrueValues of(
      LabelledTable table, int column, Shares donated, Optional<Relation> leftOut) {
    Engine engine = table.engine();
    boolean byValue = table.flagsByValue(column) && !donated.isNarrowed();
    Relation shares =
        byValue && donated.isOneStratum()
            ? donated.counts(leftOut).view()
            : donated.counts(leftOut).kept();
    boolean hasOthers = !table.isWholeKey(column) && table.flaggedCells(column) < table.rowCount();
    Relation withOwnValue = select(ID).from(donated.flagged()).join(shares, V.agreesWith(X));
    // Where no rows are kept, looking for a cell's own value costs more than it can save.
    boolean areAlike =
        donated.isOneStratum()
            && hasOthers
            && (byValue || (engine.keepsRows() && !engine.exists(withOwnValue)));
    if (areAlike || (byValue && hasOthers)) {
      return new TrueValues(
          narrowest(donated, shares).view(),
          select(STRATUM.as(DISTRIBUTION), V, N.as(WEIGHT)).from(shares).view(),
          false,
          areAlike,
          false);
    }
    Relation chosen = choose(donated, shares, table.columns().get(column).type().isReal()).kept();
    boolean hasFresh = engine.exists(selectAll(chosen).where(DISTRIBUTION.isNull()));
    Expr fresh =
        hasFresh ? when(DISTRIBUTION.isNull(), FreshValue.ofCell(table, column)) : when(FALSE, X);
    Relation cells = selectAll(chosen).plus(fresh.as(FRESH));
    return new TrueValues(
        hasFresh ? cells.kept() : cells, weigh(chosen, shares).kept(), hasFresh, false, true);
  }

  /** Where no stratum has a cell's own value, the cell takes the narrowest that has any. */
  private static Relation narrowest(Shares donated, Relation shares) {
    Exprs strata = donated.strata();
    Select cells = select(ID, X).from(donated.flagged());
    Exprs found = strata.subList(0, 1);
    for (int level = 1; level < strata.size(); level++) {
      Expr offered = STRATUM.of("s" + level);
      cells =
          cells.leftJoin(
              select(STRATUM).distinct().from(shares).as("s" + level),
              offered.eq(strata.get(level)));
      found = list(offered, found);
    }
    return cells.plus(coalesce(found).as(DISTRIBUTION), when(FALSE, X).as(FRESH));
  }

  /**
   * Gives each cell the narrowest stratum that has a value other than its own. A distribution is
   * numbered twice its stratum, plus one if it weighs values by their odds.
   */
  private static Relation choose(Shares donated, Relation shares, boolean isReal) {
    Relation places =
        unionAll(
            Sql.map(
                donated.strata(),
                stratum -> select(ID, X, stratum.as(STRATUM)).from(donated.flagged())));
    Relation sizes = select(STRATUM, count().as("kinds")).from(shares).groupBy(STRATUM);
    Expr holdsOwn = N.of("own").isNotNull();
    Expr distribution = STRATUM.of("c").times(2).plus(oneIf(isReal ? FALSE : holdsOwn));
    Relation best =
        select(ID, max(distribution).as(DISTRIBUTION))
            .from(places.as("c"))
            .join(sizes.as("s"), equal("s", "c", STRATUM))
            .leftJoin(shares.as("own"), equal("own", "c", STRATUM), V.agreesWith(X))
            .where(or(col("kinds").gt(1), not(holdsOwn)))
            .groupBy(ID);
    return select(ID.of("c"), X, DISTRIBUTION)
        .from(donated.flagged().as("c"))
        .leftJoin(best.as("b"), equal("b", "c", ID));
  }

  /** All odds but the largest add up to less than 2, which bounds the scaled sum. */
  private static Relation weigh(Relation chosen, Relation shares) {
    Relation taken = select(DISTRIBUTION).from(chosen);
    Expr byCount = STRATUM.times(2);
    Expr byOdds = byCount.plus(1);
    Expr others = sum(N).over(partitionBy(STRATUM)).minus(N);
    Expr odds = col("odds");
    Expr scaled = odds.dividedBy(max(odds).over(partitionBy(STRATUM)).plus(2)).times(ODDS_SCALE);
    return unionAll(
        select(byCount.as(DISTRIBUTION), V, N.as(WEIGHT)).from(shares).where(byCount.in(taken)),
        select(byOdds.as(DISTRIBUTION), V, greatest(lit(1), scaled.asBigint()).as(WEIGHT))
            .from(
                select(STRATUM, V, N.asDouble().dividedBy(others).as(odds))
                    .from(shares)
                    .where(byOdds.in(taken))));
  }
}
