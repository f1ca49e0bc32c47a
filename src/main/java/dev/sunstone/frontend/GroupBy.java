package dev.sunstone.frontend;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.hint.HintPredicates;
import org.apache.calcite.rel.hint.HintStrategyTable;
import org.apache.calcite.rel.hint.RelHint;

/**
 * Marks the aggregates that a GROUP BY made. Without a function, Calcite plans one just as it does
 * a DISTINCT, and only the first gives a port its key.
 */
public final class GroupBy {
  private static final RelHint MARK = RelHint.builder("GROUP_BY").build();

  /** Calcite keeps a hint through its rewrites only if it knows where the hint belongs. */
  static final HintStrategyTable STRATEGIES =
      HintStrategyTable.builder().hintStrategy(MARK.hintName, HintPredicates.AGGREGATE).build();

  private GroupBy() {}

  static RelNode marked(RelNode aggregate) {
    return ((Aggregate) aggregate).attachHints(List.of(MARK));
  }

  /** A hint that was handed down from an aggregate above has a path, and so is not the mark. */
  public static boolean made(Aggregate aggregate) {
    return !aggregate.getAggCallList().isEmpty() || aggregate.getHints().contains(MARK);
  }
}
