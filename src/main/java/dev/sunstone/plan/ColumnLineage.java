package dev.sunstone.plan;

import dev.sunstone.check.LabelledTable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The input columns that a plan's attributes come from, and those that decide which rows it has.
 *
 * @param attributes for each attribute
 */
public record ColumnLineage(List<Set<Origin>> attributes, Set<Origin> rows) {
  /** How a column is used, by OpenLineage's names. Along a path, the later in this list wins. */
  public enum Use {
    IDENTITY,
    TRANSFORMATION,
    AGGREGATION,
    WINDOW,
    GROUP_BY,
    SORT,
    FILTER,
    JOIN;

    /** Whether the column's value goes into the result's. */
    public boolean isDirect() {
      return compareTo(AGGREGATION) <= 0;
    }
  }

  /** One use of one column. */
  public record Origin(InputColumn column, Use use) {}

  /** Of the plan alone. */
  public static ColumnLineage of(TrackedRel node) {
    return node.accept(new LineageWalk(null));
  }

  /** {@code choosing} gives the columns that chose a table's rows before the plan read them. */
  public static ColumnLineage of(
      TrackedRel node, Function<LabelledTable, List<InputColumn>> choosing) {
    return node.accept(new LineageWalk(choosing));
  }
}
