package dev.sunstone.plan;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;

/** A column of an input table. */
public record InputColumn(LabelledTable table, int position) {
  public String name() {
    return CaseTwins.plain(table.columns().get(position).name());
  }

  @Override
  public String toString() {
    return table + "." + name();
  }
}
