package dev.sunstone.eval.worlds;

import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.Windowing;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/**
 * Windows over the same rows, for which those are copied by world only once.
 *
 * @param windows from the lowest up
 */
record WindowGroup(List<Windowing> windows) {
  /**
   * Each partitioning spreads the copies of the one before to its own partitions. After so many,
   * hardly a row is spared, and copying them all at once costs less.
   */
  private static final int MANY = 4;

  /** This window with its siblings below it, if they are many, and else alone. */
  static WindowGroup endingIn(Windowing top) {
    Deque<Windowing> siblings = new ArrayDeque<>(List.of(top));
    int read = width(top);
    while (siblings.getFirst().input() instanceof Windowing below
        && read <= below.input().width()) {
      siblings.addFirst(below);
      read = Math.max(read, width(below));
    }
    return new WindowGroup(siblings.size() < MANY ? List.of(top) : List.copyOf(siblings));
  }

  TrackedRel input() {
    return windows.get(0).input();
  }

  /** Rows that differ in these are in no partition together. */
  List<RexNode> commonKeys() {
    return windows.get(0).partitionKeys().stream()
        .filter(key -> windows.stream().allMatch(window -> window.partitionKeys().contains(key)))
        .toList();
  }

  List<RexOver> calls() {
    return windows.stream().flatMap(window -> window.calls().stream()).toList();
  }

  /** How many of the first attributes hold all that a window reads. */
  private static int width(Windowing window) {
    return RelOptUtil.InputFinder.bits(List.copyOf(window.calls()), null).length();
  }
}
