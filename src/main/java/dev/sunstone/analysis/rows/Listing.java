package dev.sunstone.analysis.rows;

import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Differences;
import dev.sunstone.eval.compare.Shape;
import java.util.List;
import java.util.Set;

/**
 * What is to be listed of a port.
 *
 * @param causes the checks that reach it
 * @param isOfOneCheck whether only the one cause is to be repaired
 */
record Listing(
    Shape shape, List<TableCheck> causes, Set<SuspectRows.Extra> extras, boolean isOfOneCheck) {
  /** Stands for the whole repair among the numbers of the causes. */
  static final int WHOLE = -1;

  boolean has(SuspectRows.Extra extra) {
    return extras.contains(extra);
  }

  boolean tellsCausesApart() {
    return has(SuspectRows.Extra.CHECKS) && causes.size() > 1;
  }

  /** The columns whose expected values are wanted. */
  List<Integer> averaged() {
    return has(SuspectRows.Extra.EXPECTED) ? shape.measured() : List.of();
  }

  /** How many columns a row of {@link Differences} has. */
  int eventWidth() {
    return 4 + shape.columns().size() + 2 * averaged().size();
  }
}
