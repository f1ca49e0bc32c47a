package dev.sunstone.app.report;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Numbers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Words for an estimate's range. Without a review it misses the truth too often to be called a 95%
 * interval.
 */
final class RangeText {
  private RangeText() {}

  static String title(Assessment result) {
    return result.reviews().isEmpty() ? "range" : "95% interval";
  }

  /** Nothing if it has no width, as far as its digits show. */
  static Optional<String> shown(@Nullable Interval interval) {
    return Optional.ofNullable(interval)
        .filter(own -> !Numbers.percent(own.low()).equals(Numbers.percent(own.high())))
        .map(own -> Numbers.percent(own.low()) + " to " + Numbers.percent(own.high()));
  }
}
