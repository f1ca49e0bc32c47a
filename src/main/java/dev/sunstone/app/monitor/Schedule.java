package dev.sunstone.app.monitor;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * When a looping monitor runs next: on its beat, and between beats after waits that double while
 * levels fail.
 */
public final class Schedule {
  private final Duration every;
  private Instant beat;
  private Set<String> failing = Set.of();
  private Duration wait = Duration.ZERO;

  /** A run: when it is due, and the levels that it keeps to if it is a retry. */
  public record Turn(Instant due, Optional<Set<String>> retried) {}

  public Schedule(Duration every, Instant start) {
    this.every = every;
    this.beat = start;
  }

  /**
   * The turn after a run that has just ended. A new failure starts again from the first wait. Beats
   * that were missed are skipped.
   */
  public Turn after(Instant now, Set<String> stillFailing, Duration firstWait) {
    if (!beat.isAfter(now)) {
      beat = beat.plus(every.multipliedBy(1 + Duration.between(beat, now).dividedBy(every)));
    }
    wait =
        failing.containsAll(stillFailing)
            ? Comparators.min(wait.multipliedBy(2), every)
            : firstWait;
    failing = stillFailing;
    return failing.isEmpty() || !now.plus(wait).isBefore(beat)
        ? new Turn(beat, Optional.empty())
        : new Turn(now.plus(wait), Optional.of(failing));
  }
}
