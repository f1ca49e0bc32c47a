package dev.sunstone.analysis.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many tests and constraints a dbt project has, and why some are no checks.
 *
 * @param atSource how many are checks on a source table, and so count for all that read it
 */
public record TestCounts(int declared, int atSource, List<LeftOut> leftOut) {
  /** A test that is not carried. It has not run unless a port reads what it is on. */
  public record LeftOut(String name, String reason, @Nullable Boolean passes) {}

  public int carried() {
    return declared - leftOut.size();
  }
}
