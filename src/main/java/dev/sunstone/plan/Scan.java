package dev.sunstone.plan;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;

/** Reads some columns of an input table, with their flags. */
public final class Scan extends TrackedRel {
  private final LabelledTable table;
  private final List<Integer> columns;
  private final Flags flags;
  private final String alias;

  /** Takes what to call the table, which is its name unless it meets itself. */
  Scan(
      RelOptCluster cluster,
      LabelledTable table,
      List<Integer> columns,
      Flags flags,
      String alias) {
    super(
        cluster,
        List.of(),
        Sql.map(columns, column -> attribute(new InputColumn(table, column), flags, alias)),
        flags.onRows(table) || columns.stream().anyMatch(column -> flags.on(table, column)));
    this.table = table;
    this.columns = List.copyOf(columns);
    this.flags = flags;
    this.alias = alias;
  }

  private static Attribute attribute(InputColumn column, Flags flags, String alias) {
    boolean flagged = flags.on(column.table(), column.position());
    return new Attribute(column.name(), alias, flagged, flagged ? Set.of(column) : Set.of());
  }

  public LabelledTable table() {
    return table;
  }

  /** For each attribute, its position in the table. */
  public List<Integer> columns() {
    return columns;
  }

  /** The positions in the table of the columns that can be wrong. */
  public List<Integer> flaggedColumns() {
    return Sql.map(flagged(), columns::get);
  }

  @Override
  public String detail() {
    String name = table + (alias.equals(table.toString()) ? "" : " AS " + alias);
    return name + " (" + Sql.list(attributes(), Attribute::name) + ")";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Scan(getCluster(), table, columns, flags, alias);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("table", table.table().qualifiedName(), "columns", columns);
  }
}
