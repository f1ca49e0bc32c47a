package dev.sunstone.analysis.assess;

import com.google.common.math.Stats;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** The range in which the true quality falls 95 times in 100, if the model of true values holds. */
public record Interval(double low, double high) {
  public static final int FEWEST_WORLDS = 8;

  /** Three points to each side of a quality of 50%, and none at 0 or 100%. */
  private static final double PADDING = 0.06;

  /** A prediction interval for one more world, which is much wider than the error of the mean. */
  public static @Nullable Interval around(@Nullable Double estimate, List<Double> byWorld) {
    int n = byWorld.size();
    if (estimate == null || n < FEWEST_WORLDS) {
      return null;
    }
    double half = reach(n) * Stats.of(byWorld).sampleStandardDeviation();
    return new Interval(Math.max(0, estimate - half), Math.min(1, estimate + half));
  }

  /**
   * The same for worlds that are fitted to a review. Their rates are skewed, so it also spans all
   * but the outer fortieth of them. It is padded for errors that follow what the model ignores.
   *
   * @param unreviewed the share of a reviewed table's rows that no sheet has, or 0 if no such table
   *     is read
   */
  public static @Nullable Interval around(
      @Nullable Double estimate, List<Double> byWorld, double unreviewed) {
    Interval plain = around(estimate, byWorld);
    if (estimate == null || plain == null || unreviewed == 0) {
      return plain;
    }
    List<Double> sorted = byWorld.stream().sorted().toList();
    int outside = Math.max(0, (sorted.size() + 1) / 40 - 1);
    double padding = PADDING * Math.sqrt(unreviewed * Math.max(0, estimate * (1 - estimate)));
    return new Interval(
        Math.max(0, Math.min(plain.low, sorted.get(outside)) - padding),
        Math.min(1, Math.max(plain.high, sorted.get(sorted.size() - 1 - outside)) + padding));
  }

  /** How many standard deviations of n worlds the interval reaches to each side. */
  public static double reach(int n) {
    return new TDistribution(n - 1).inverseCumulativeProbability(0.975) * Math.sqrt(1 + 1.0 / n);
  }
}
