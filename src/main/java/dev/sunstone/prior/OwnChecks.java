package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.quantilesAt;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * A column's checks that a value of another row could fail in this one, such as {@code paid_on >=
 * placed_on}.
 */
record OwnChecks(CandidateTests tests) {
  /** Past this many pairs of a context and a value, a stratum is thinned to its quantiles. */
  private static final long MOST_PAIRS = 2_000_000;

  private static final long FEWEST_VALUES = 32;

  /** A check that needs another table, or a file's own text, is left out. */
  static Optional<OwnChecks> of(LabelledTable table, int column) {
    Column own = table.columns().get(column);
    String name = own.name().toLowerCase(Locale.ROOT);
    CandidateTests tests =
        CandidateTests.reading(
            table, column, names -> names.contains(name) && CandidateTests.hidden(names).isEmpty());
    // With no other column to read, what passed in one row passes in all.
    return !tests.context().isEmpty() && own.type().isComparable() && tests.areAccepted()
        ? Optional.of(new OwnChecks(tests))
        : Optional.empty();
  }

  /** For each level's stratum, a number for the cells that also agree on the context. */
  Exprs narrowed(Exprs strata) {
    return each(
        Util.range(strata.size()),
        level -> Strata.number(level + 1, cols(tests.context()).plus(strata.get(level))));
  }

  /** The shares of the values that pass, in each {@link #narrowed} stratum of a flagged cell. */
  Relation shares(Relation flagged, Exprs strata, Relation shares) {
    Exprs context = cols(tests.context());
    Exprs narrowed = narrowed(strata);
    Expr wider = col("wider");
    Relation places =
        unionAll(
                Sql.map(
                    Util.range(strata.size()),
                    i ->
                        select(narrowed.get(i).as(STRATUM), strata.get(i).as(wider), context)
                            .distinct()
                            .from(flagged)))
            .kept();
    long most =
        Math.max(FEWEST_VALUES, MOST_PAIRS / Math.max(1, tests.table().engine().count(places)));
    Expr areFew = count().over(partitionBy(STRATUM)).le(lit(most));
    Relation thinned =
        select(STRATUM, V, when(areFew, N, quantilesAt(STRATUM, N, most).asBigint()).as(N))
            .from(shares);
    return tests.passing(
        select(STRATUM.of("p"), V, N, context)
            .from(places.as("p"))
            .join(thinned.as("s"), STRATUM.of("s").eq(wider), N.gt(0)),
        list(STRATUM, V, N));
  }
}
