package dev.sunstone.plan;

import dev.sunstone.check.LabelledTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/** Tells a plan which of its inputs' cells and rows may differ between worlds. */
public interface Flags {
  /** By the checks' presence, so that no row is read. */
  Flags POSSIBLE =
      new Flags() {
        @Override
        public boolean on(LabelledTable table, int column) {
          return table.isChecked(column);
        }

        @Override
        public boolean onRows(LabelledTable table) {
          return table.isCheckedForExtraRows() || table.missedRows().arePossible();
        }
      };

  boolean on(LabelledTable table, int column);

  /** Whether whole rows may come or go. */
  boolean onRows(LabelledTable table);

  /** The columns of a port that its own checks look at in each world. */
  default Set<Integer> retested(LabelledTable port) {
    return Set.of();
  }

  /** Why the cells of these columns cannot each take their values alone, if they cannot. */
  default Optional<String> whyDependent(LabelledTable table, List<Integer> columns) {
    return Optional.empty();
  }

  /** Those of these columns that may differ. */
  default List<Integer> among(LabelledTable table, List<Integer> columns) {
    return columns.stream().filter(column -> on(table, column)).toList();
  }

  default boolean onAny(LabelledTable table) {
    return onRows(table) || !among(table, Util.range(table.columns().size())).isEmpty();
  }
}
