package dev.sunstone.eval.compare;

import org.jspecify.annotations.Nullable;

/**
 * How wrong one column is, as sums. A missed row counts as an observed 0, and an extra row as a
 * reference of 0.
 *
 * @param wrong the different rows in which this cell is wrong
 * @param barelyWrong those in which a floating-point cell is off by no more than rounding might
 *     explain
 * @param difference the absolute differences from the reference
 * @param excess the same with their signs, which are positive where the observed value is too high
 * @param magnitude the absolute reference values
 * @param observed the observed values, with their signs
 */
public record CellErrors(
    double wrong,
    double barelyWrong,
    double difference,
    double excess,
    double magnitude,
    double observed) {
  public static final CellErrors ZERO = ofSize(0);

  /** Of cells that are right, and whose sign is of no interest. */
  public static CellErrors ofSize(double magnitude) {
    return new CellErrors(0, 0, 0, 0, magnitude, 0);
  }

  public CellErrors plus(CellErrors other) {
    return new CellErrors(
        wrong + other.wrong,
        barelyWrong + other.barelyWrong,
        difference + other.difference,
        excess + other.excess,
        magnitude + other.magnitude,
        observed + other.observed);
  }

  /** The mean, of sums over so many worlds. */
  public CellErrors over(int worlds) {
    return new CellErrors(
        wrong / worlds,
        barelyWrong / worlds,
        difference / worlds,
        excess / worlds,
        magnitude / worlds,
        observed / worlds);
  }

  /** Whether nine tenths of the reference, by size, are negative values. */
  public boolean isOfNegatives() {
    return observed - excess < -0.8 * magnitude;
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
