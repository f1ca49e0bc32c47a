package dev.sunstone.plan;

import dev.sunstone.label.LabelledTable;

/** Where a plan takes its flags from. */
public enum Flags {
  /** From the checks' results. */
  FOUND,
  /** From the checks' presence, for a plan that is shown but not run. */
  POSSIBLE;

  boolean on(LabelledTable table, int column) {
    return this == FOUND ? table.flaggedCells(column) > 0 : table.isChecked(column);
  }

  boolean onRows(LabelledTable table) {
    return this == FOUND ? table.hasExtraRows() : table.isCheckedForDuplicates();
  }
}
