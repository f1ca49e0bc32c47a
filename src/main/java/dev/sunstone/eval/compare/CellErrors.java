package dev.sunstone.eval.compare;

import org.jspecify.annotations.Nullable;

/**
 * How wrong one column is on matched rows, as sums.
 *
 * @param wrong the different rows in which this cell is wrong
 * @param barelyWrong those in which a floating-point cell is off by no more than rounding might
 *     explain
 * @param difference the absolute differences from the reference
 * @param magnitude the absolute reference values
 */
public record CellErrors(double wrong, double barelyWrong, double difference, double magnitude) {
  public static final CellErrors ZERO = new CellErrors(0, 0, 0, 0);

  public CellErrors plus(CellErrors other) {
    return new CellErrors(
        wrong + other.wrong,
        barelyWrong + other.barelyWrong,
        difference + other.difference,
        magnitude + other.magnitude);
  }

  public @Nullable Double relativeError() {
    double error = difference / magnitude;
    return Double.isFinite(error) ? error : null;
  }
}
