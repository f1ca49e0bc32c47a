package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.product.Tolerance;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoubleFunction;

/** Says how far numbers are from their true values, and in which direction. */
final class OffBy {
  /** A share past this says more about how near zero the truth is than about the gap. */
  private static final double LARGEST_SHARE = 10;

  private OffBy() {}

  /** Of one number. Near zero a share means nothing, so the difference is given. */
  static String of(double excess, double truth, boolean mayBeZero) {
    boolean keepsSign = (truth + excess) * truth >= 0;
    return keepsSign && !mayBeZero && Math.abs(excess) < LARGEST_SHARE * Math.abs(truth)
        ? Numbers.percent(Math.abs(excess / truth)) + direction(excess, truth < 0)
        : difference(excess) + direction(excess, false);
  }

  /** Of a column that has a relative error. Errors of both signs leave less bias than error. */
  static String of(Measurement.ColumnResult column) {
    CellErrors sums = requireNonNull(column.errors());
    double excess = sums.excess();
    double error = sums.difference();
    boolean keepsSign =
        (sums.isOfNegatives() ? excess : -excess) <= sums.magnitude() * (1 + Tolerance.FLOAT_NOISE);
    boolean hasShare = keepsSign && error < LARGEST_SHARE * sums.magnitude();
    DoubleFunction<String> size =
        gap -> hasShare ? Numbers.percent(Math.abs(gap) / sums.magnitude()) : difference(gap);
    String balance = size.apply(excess) + direction(excess, hasShare && sums.isOfNegatives());
    String scope = hasShare ? "" : " in all";
    if (Math.abs(excess) >= 0.9 * error) {
      return "about " + balance + scope;
    }
    return "off by about "
        + size.apply(error)
        + scope
        + (Math.abs(excess) >= 0.1 * error ? ", on balance " + balance : ", in both directions");
  }

  private static String difference(double gap) {
    return Numbers.inFull(new BigDecimal(Math.abs(gap), new MathContext(3)).stripTrailingZeros());
  }

  /** Refunds of -9,000 that should be -10,000 are too small, where "too high" would mislead. */
  private static String direction(double excess, boolean isNegative) {
    if (isNegative) {
      return excess > 0 ? " too small" : " too large";
    }
    return excess < 0 ? " too low" : " too high";
  }
}
