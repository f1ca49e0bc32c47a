package dev.sunstone.eval.split;

import java.util.Arrays;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/**
 * Running sums over a numeric distribution, so that a question about one observed value is a
 * search.
 */
final class Magnitudes {
  private final Distribution distribution;
  private final double[] finite;
  private final double[] weightBelow;
  private final double[] sumBelow;
  private double weightOfBlanks;
  private double weightOfInfinities;

  Magnitudes(Distribution distribution) {
    this.distribution = distribution;
    double[] values = new double[distribution.size()];
    weightBelow = new double[values.length + 1];
    sumBelow = new double[values.length + 1];
    int size = 0;
    for (int i = 0; i < values.length; i++) {
      double value = number(distribution.value(i));
      double weight = distribution.weight(i);
      if (Double.isFinite(value)) {
        weightBelow[size + 1] = weightBelow[size] + weight;
        sumBelow[size + 1] = sumBelow[size] + weight * value;
        values[size++] = value;
      } else if (Double.isNaN(value)) {
        weightOfBlanks += weight;
      } else {
        weightOfInfinities += weight;
      }
    }
    finite = Arrays.copyOf(values, size);
  }

  /** The absolute value, where NULL, NaN and the infinities count as zero. */
  static double magnitude(@Nullable Object value) {
    double number = number(value);
    return Double.isFinite(number) ? Math.abs(number) : 0;
  }

  /** The value, where NULL and NaN count as zero. */
  static double amount(@Nullable Object value) {
    return Double.isNaN(number(value)) ? 0 : number(value);
  }

  /**
   * The chance that the true value is not close to the observed one. Close values lie in one range.
   */
  double chanceOutside(@Nullable Object observed, DoublePredicate isClose) {
    double x = number(observed);
    if (!Double.isFinite(x)) {
      return 1;
    }
    int first = firstWhere(v -> v >= x || isClose.test(v));
    int end = firstWhere(v -> v > x && !isClose.test(v));
    double own = distribution.weightOf(observed);
    return end - first == (own > 0 ? 1 : 0)
        ? 1
        : Psi.snap(1 - (weightBelow[end] - weightBelow[first] - own) / others(observed));
  }

  /** The expected absolute difference between the true value and the observed one. */
  double meanDistance(@Nullable Object observed) {
    double x = amount(observed);
    if (Double.isInfinite(x) || weightOfInfinities > 0) {
      return Double.POSITIVE_INFINITY;
    }
    return (distanceSum(x) + weightOfBlanks * Math.abs(x)) / others(observed);
  }

  /**
   * By how much the observed value is above the true one, on average. NULL and NaN count as zero.
   */
  double meanExcess(@Nullable Object observed) {
    return amount(observed) - mean(observed);
  }

  /** The expected true value. */
  double mean(@Nullable Object observed) {
    double own =
        Double.isFinite(number(observed)) ? distribution.weightOf(observed) * number(observed) : 0;
    return weightOfInfinities > 0 ? Double.NaN : (sumBelow[finite.length] - own) / others(observed);
  }

  /**
   * The mean of the finite values that are neither {@code x} nor close to it, or NaN if there are
   * none.
   */
  double meanOutside(double x, DoublePredicate isClose) {
    int first = Double.isFinite(x) ? firstWhere(v -> v >= x || isClose.test(v)) : 0;
    int end = Double.isFinite(x) ? firstWhere(v -> v > x && !isClose.test(v)) : 0;
    int all = finite.length;
    return (sumBelow[first] + (sumBelow[all] - sumBelow[end]))
        / (weightBelow[first] + (weightBelow[all] - weightBelow[end]));
  }

  /** The expected absolute true value. */
  double meanMagnitude(@Nullable Object observed) {
    return (distanceSum(0) - distribution.weightOf(observed) * magnitude(observed))
        / others(observed);
  }

  private double distanceSum(double x) {
    int below = firstWhere(v -> v >= x);
    int all = finite.length;
    return x * weightBelow[below]
        - sumBelow[below]
        + (sumBelow[all] - sumBelow[below])
        - x * (weightBelow[all] - weightBelow[below]);
  }

  private double others(@Nullable Object observed) {
    return distribution.total() - distribution.weightOf(observed);
  }

  private int firstWhere(DoublePredicate holdsFromThereOn) {
    int low = 0;
    int high = finite.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (holdsFromThereOn.test(finite[middle])) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static double number(@Nullable Object value) {
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
