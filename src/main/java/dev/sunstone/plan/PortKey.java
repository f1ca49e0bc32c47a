package dev.sunstone.plan;

import java.util.List;
import java.util.Optional;

/** Finds the key of a port that declares none. */
public final class PortKey {
  private PortKey() {}

  /**
   * The port's GROUP BY columns, or else the keys of the inputs that determine its rows, if it
   * shows them in full. Nothing means the whole row.
   */
  public static Optional<List<Integer>> infer(TrackedRel plan) {
    Dependencies.Summary summary =
        new Dependencies(false).summary(plan instanceof Named ? plan.input() : plan);
    return summary.groups().or(summary::key);
  }
}
