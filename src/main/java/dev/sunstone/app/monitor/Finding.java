package dev.sunstone.app.monitor;

import dev.sunstone.problem.Problem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one service level's test found.
 *
 * @param cause the table that a breach is put down to, as {@code product/table}, or else what
 *     stands for one
 * @param staleTables the tables whose staleness would explain a breach
 * @param ports those that a breach damages
 */
record Finding(
    String level,
    Outcome outcome,
    @Nullable Double value,
    String message,
    String cause,
    Set<String> staleTables,
    List<String> ports) {
  /** All tests that cannot run share this cause, since one outage stops them all. */
  static final String RUN = "run";

  /** How a test ended. */
  enum Outcome {
    PASSED,
    BREACHED,
    /** It is a breach, and its table is what other breaches are put down to. */
    STALE,
    /** It could not be run, which is a breach too. */
    FAILED
  }

  /** Whether a test passed, its figure, and that figure in words. */
  record Result(boolean passed, @Nullable Double value, String message) {
    Finding of(String level, Outcome ifNot, String cause, Set<String> stale, List<String> ports) {
      return new Finding(
          level, passed ? Outcome.PASSED : ifNot, value, message, cause, stale, ports);
    }
  }

  static Finding failed(String level, Problem error, List<String> ports) {
    return new Finding(level, Outcome.FAILED, null, error.getMessage(), RUN, Set.of(), ports);
  }

  boolean isBreach() {
    return outcome != Outcome.PASSED;
  }
}
