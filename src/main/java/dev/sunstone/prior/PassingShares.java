package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.quantilesAt;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Narrows each stratum to the values that would pass in a flagged cell's own row, under a check
 * such as {@code paid_on >= placed_on}.
 */
record PassingShares(Engine engine, RepairedCell cell) {
  /** Past this many pairs of a context and a value, a stratum is thinned to its quantiles. */
  private static final long MOST_PAIRS = 2_000_000;

  private static final long FEWEST_VALUES = 32;

  /** Nothing if what passed in one row passes in all. */
  static Optional<PassingShares> of(LabelledTable table, int column) {
    return Optional.of(table.repaired(column).forDonors())
        .filter(cell -> cell.hasTests() && table.columns().get(column).type().isComparable())
        .map(cell -> new PassingShares(table.engine(), cell));
  }

  /** For each level's stratum, a number for the cells that also agree on the context. */
  Exprs narrowed(Exprs strata) {
    return each(
        Util.range(strata.size()),
        level -> Strata.number(level + 1, cell.context().plus(strata.get(level))));
  }

  /** The shares of the values that pass, in each {@link #narrowed} stratum of these cells. */
  Relation shares(Relation cells, Exprs strata, Relation shares) {
    Exprs context = cell.context();
    Exprs narrowed = narrowed(strata);
    Expr wider = col("wider");
    Relation places =
        unionAll(
                Sql.map(
                    Util.range(strata.size()),
                    i ->
                        select(narrowed.get(i).as(STRATUM), strata.get(i).as(wider), context)
                            .distinct()
                            .from(cells)))
            .kept();
    Relation thinned =
        thinned(shares, Math.max(FEWEST_VALUES, MOST_PAIRS / Math.max(1, engine.count(places))));
    return cell.passingDraws(
        select(STRATUM.of("p"), V, N, context)
            .from(places.as("p"))
            .join(thinned.as("s"), STRATUM.of("s").eq(wider)),
        list(STRATUM),
        list(STRATUM, V, N));
  }

  /**
   * At most so many values of each stratum. Its least and its greatest stay, since a bound may let
   * no other pass.
   */
  static Relation thinned(Relation shares, long most) {
    Exprs stratum = partitionBy(STRATUM);
    Expr isEnd =
        or(
            rowNumber(stratum, orderBy(Op.NULLS_LAST.of(V))).eq(1),
            rowNumber(stratum, orderBy(Op.NULLS_LAST.of(V.desc()))).eq(1));
    // Scaled, so that an end which is no quantile weighs next to nothing.
    Expr weight = quantilesAt(STRATUM, N, most).asBigint().times(1000).plus(oneIf(isEnd));
    return selectAll(
            select(STRATUM, V, when(count().over(stratum).le(lit(most)), N, weight).as(N))
                .from(shares))
        .where(N.gt(0));
  }
}
