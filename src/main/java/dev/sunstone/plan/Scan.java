package dev.sunstone.plan;

import dev.sunstone.label.LabelledTable;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;

/** Reads some columns of an input table, with their flags. */
public final class Scan extends TrackedRel {
  private final LabelledTable table;
  private final List<Integer> columns;
  private final boolean hasExtraRows;

  Scan(RelOptCluster cluster, LabelledTable table, List<Integer> columns, Flags flags) {
    super(
        cluster,
        List.of(),
        columns.stream()
            .map(column -> attribute(new InputColumn(table, column), flags.on(table, column)))
            .toList(),
        flags.onRows(table) || columns.stream().anyMatch(column -> flags.on(table, column)));
    this.table = table;
    this.columns = List.copyOf(columns);
    this.hasExtraRows = flags.onRows(table);
  }

  private static Attribute attribute(InputColumn column, boolean flagged) {
    return new Attribute(
        column.name(), column.table().toString(), flagged, flagged ? Set.of(column) : Set.of());
  }

  public LabelledTable table() {
    return table;
  }

  /** For each attribute, its position in the table. */
  public List<Integer> columns() {
    return columns;
  }

  public boolean hasExtraRows() {
    return hasExtraRows;
  }

  @Override
  public String detail() {
    return table + " (" + Sql.list(attributes(), Attribute::name) + ")";
  }
}
