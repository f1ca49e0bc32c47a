package dev.sunstone.eval.compare;

import org.jspecify.annotations.Nullable;

/**
 * How wrong one column is on matched rows, as sums.
 *
 * @param wrong the different rows in which this cell is wrong
 * @param barelyWrong those in which a floating-point cell is off by no more than rounding might
 *     explain
 * @param difference the absolute differences from the reference
 * @param excess the same with their signs, which are positive where the observed value is too high
 * @param magnitude the absolute reference values
 */
public record CellErrors(
    double wrong, double barelyWrong, double difference, double excess, double magnitude) {
  public static final CellErrors ZERO = ofSize(0);

  /** Of cells that are right. */
  public static CellErrors ofSize(double magnitude) {
    return new CellErrors(0, 0, 0, 0, magnitude);
  }

  public CellErrors plus(CellErrors other) {
    return new CellErrors(
        wrong + other.wrong,
        barelyWrong + other.barelyWrong,
        difference + other.difference,
        excess + other.excess,
        magnitude + other.magnitude);
  }

  public @Nullable Double relativeError() {
    double error = difference / magnitude;
    return Double.isFinite(error) ? error : null;
  }

  public @Nullable Double bias() {
    double bias = excess / magnitude;
    return relativeError() != null && Double.isFinite(bias) ? bias : null;
  }
}
