package dev.sunstone.eval.repairs;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.primitives.Doubles;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells the numbers that lie far outside their column, as an amount in cents does among dollars.
 */
final class FarValues {
  /** How many times the column's own extent a value must lie beyond it. */
  private static final double FAR = 3;

  private final LabelledTable table;
  private final Map<Integer, double[]> ranges = new HashMap<>();

  FarValues(LabelledTable table) {
    this.table = table;
  }

  /** It is never NULL. */
  Expr isFar(int column, Expr value) {
    if (!table.columns().get(column).type().isNumeric()) {
      return FALSE;
    }
    double[] range = ranges.computeIfAbsent(column, this::range);
    double extent = Doubles.max(range[1] - range[0], Math.abs(range[0]), Math.abs(range[1]));
    return extent == 0 || !Double.isFinite(FAR * 2 * extent)
        ? FALSE
        : or(
                value.asDouble().lt(real(range[0] - FAR * extent)),
                value.asDouble().gt(real(range[1] + FAR * extent)))
            .isTrue();
  }

  /** That of the rows which no check suspects for this column's sake or as a whole. */
  private double[] range(int column) {
    Expr number = col(column).asDouble();
    Exprs suspected =
        each(
            table.tableChecks().stream()
                .filter(
                    check ->
                        check.gap().isEmpty()
                            && (check.flagsRows() || check.columns().contains(column)))
                .toList(),
            TableCheck::suspects);
    return table
        .engine()
        .summarise(
            select(min(number), max(number))
                .from(table.rows())
                .where(or(suspected).isNotTrue(), Op.IS_FINITE.of(number)));
  }
}
