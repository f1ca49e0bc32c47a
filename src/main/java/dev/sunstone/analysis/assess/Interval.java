package dev.sunstone.analysis.assess;

import com.google.common.math.Stats;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** The range in which the true quality falls 95 times in 100, if the model of true values holds. */
public record Interval(double low, double high) {
  public static final int FEWEST_WORLDS = 8;

  /** A prediction interval for one more world, which is much wider than the error of the mean. */
  public static @Nullable Interval around(@Nullable Double estimate, List<Double> byWorld) {
    int n = byWorld.size();
    if (estimate == null || n < FEWEST_WORLDS) {
      return null;
    }
    double half = reach(n) * Stats.of(byWorld).sampleStandardDeviation();
    return new Interval(Math.max(0, estimate - half), Math.min(1, estimate + half));
  }

  /** How many standard deviations of n worlds the interval reaches to each side. */
  public static double reach(int n) {
    return new TDistribution(n - 1).inverseCumulativeProbability(0.975) * Math.sqrt(1 + 1.0 / n);
  }
}
