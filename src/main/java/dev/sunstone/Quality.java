package dev.sunstone;

import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Numbers;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The estimated share of rows that are right, among those that are there or should be. */
public final class Quality {
  private final double estimate;
  private final @Nullable Interval interval;

  private Quality(double estimate, @Nullable Interval interval) {
    this.estimate = estimate;
    this.interval = interval;
  }

  static Optional<Quality> of(@Nullable Double estimate, @Nullable Interval interval) {
    return Optional.ofNullable(estimate).map(known -> new Quality(known, interval));
  }

  /** {@return the share, from 0 to 1} */
  public double estimate() {
    return estimate;
  }

  /** {@return the low end of its 95% interval, if enough repairs were drawn for one} */
  public OptionalDouble low() {
    return interval == null ? OptionalDouble.empty() : OptionalDouble.of(interval.low());
  }

  /** {@return the high end of that interval} */
  public OptionalDouble high() {
    return interval == null ? OptionalDouble.empty() : OptionalDouble.of(interval.high());
  }

  @Override
  public String toString() {
    return Numbers.percent(estimate);
  }
}
