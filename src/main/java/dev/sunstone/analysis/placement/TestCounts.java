package dev.sunstone.analysis.placement;

import java.util.List;

/** How many tests and constraints a dbt project has, and why some are no checks. */
public record TestCounts(int declared, List<LeftOut> leftOut) {
  /** A test that is not carried. */
  public record LeftOut(String name, String reason) {}

  public int carried() {
    return declared - leftOut.size();
  }
}
