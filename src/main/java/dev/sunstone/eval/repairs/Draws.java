package dev.sunstone.eval.repairs;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.prior.FreshValue;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;

/**
 * What all of a run's draws share.
 *
 * @param takesAlternatives whether an unknown cell has its {@link FreshValue#alternative}
 */
record Draws(long seed, int worlds, boolean takesAlternatives) {
  TrueValues values(LabelledTable table, int column) {
    return own(table, column, table.prior().trueValues(column));
  }

  TrueValues widerValues(LabelledTable table, int column) {
    return own(table, column, table.prior().widerValues(column).orElseThrow());
  }

  /** A made-up key is as good as the true one, and another row's would not be. */
  private TrueValues own(LabelledTable table, int column, TrueValues values) {
    if (!takesAlternatives || !values.hasFresh() || table.isWholeKey(column)) {
      return values;
    }
    Expr fresh = when(col("distribution").isNull(), FreshValue.alternative(table, column));
    Relation cells =
        select(cols("id", "x", "distribution"), fresh.as("fresh")).from(values.cells());
    return new TrueValues(cells, values.weights(), true, values.areAlike(), values.mayHoldOwn());
  }
}
