package dev.sunstone.frontend;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Table;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The leaf of a logical plan: some columns of a table, or of a port, a view or a CTE. */
public final class Read extends AbstractRelNode {
  private final @Nullable Table table;
  private final @Nullable Definition definition;
  private final List<Integer> columns;
  private final String alias;

  private Read(
      RelOptCluster cluster,
      RelDataType type,
      @Nullable Table table,
      @Nullable Definition definition,
      List<Integer> columns,
      String alias) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = type;
    this.table = table;
    this.definition = definition;
    this.columns = columns;
    this.alias = alias;
  }

  static Read of(RelOptCluster cluster, RelDataType type, Table table, String alias) {
    return new Read(cluster, type, table, null, Util.range(type.getFieldCount()), alias);
  }

  static Read of(RelOptCluster cluster, RelDataType type, Definition definition, String alias) {
    return new Read(cluster, type, null, definition, Util.range(type.getFieldCount()), alias);
  }

  /** Some columns of a table, or of the view that it is, in any order. */
  static Read some(
      RelOptCluster cluster,
      RelDataType type,
      Table table,
      Optional<Definition> view,
      List<Integer> columns) {
    Table stored = view.isPresent() ? null : table;
    return new Read(cluster, type, stored, view.orElse(null), columns, table.toString());
  }

  /** Every leaf of a plan that has no sub-query left. */
  public static Stream<Read> in(RelNode plan) {
    return Streams.stream(Traverser.forTree(RelNode::getInputs).depthFirstPreOrder(plan))
        .filter(Read.class::isInstance)
        .map(Read.class::cast);
  }

  public Optional<Table> table() {
    return Optional.ofNullable(table);
  }

  public Optional<Definition> definition() {
    return Optional.ofNullable(definition);
  }

  /** For each field, its position in what is read. */
  public List<Integer> columns() {
    return columns;
  }

  /** What the FROM clause calls it. */
  public String alias() {
    return alias;
  }

  public boolean readsSameAs(Read other) {
    return table().equals(other.table()) && definition().equals(other.definition());
  }

  /** The fields at these positions alone. */
  Read narrowed(List<Integer> fields) {
    RelDataType type =
        getCluster()
            .getTypeFactory()
            .createStructType(fields.stream().map(getRowType().getFieldList()::get).toList());
    return new Read(
        getCluster(), type, table, definition, fields.stream().map(columns::get).toList(), alias);
  }

  /** The same rows from another form of the definition, whose further columns come last. */
  Read widened(Definition wider) {
    int own = definition().orElseThrow().rowType().getFieldCount();
    RelDataType type =
        getCluster()
            .getTypeFactory()
            .builder()
            .addAll(getRowType().getFieldList())
            .addAll(Util.skip(wider.rowType().getFieldList(), own))
            .uniquify()
            .build();
    List<Integer> all = Sql.concat(columns, Util.range(own, wider.rowType().getFieldCount()));
    return new Read(getCluster(), type, null, wider, all, alias);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    String of = table == null ? String.valueOf(definition) : table.qualifiedName();
    return writer.item("of", of).item("columns", columns);
  }
}
