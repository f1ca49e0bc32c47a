package dev.sunstone.plan;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.OpaqueSql;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.util.Util;

/**
 * SQL that has no tracked operator. It is run once in each world. Its inputs are the ports and CTEs
 * that it reads, and then the tables that it may read.
 */
public final class Opaque extends TrackedRel {
  private final OpaqueSql sql;

  Opaque(RelOptCluster cluster, OpaqueSql sql, List<TrackedRel> inputs) {
    super(cluster, inputs, results(sql, inputs), false);
    this.sql = sql;
  }

  private static List<Attribute> results(OpaqueSql sql, List<TrackedRel> inputs) {
    List<Attribute> named = named(sql, inputs);
    boolean isReached = inputs.stream().anyMatch(TrackedRel::isReached);
    return Sql.map(
        CaseTwins.plain(sql.columns()), own -> Attribute.computed(own.name(), named, isReached));
  }

  private static List<Attribute> named(OpaqueSql sql, List<TrackedRel> inputs) {
    return inputs.stream()
        .flatMap(input -> input.attributes().stream())
        .filter(attribute -> sql.mentions().has(attribute.name()))
        .toList();
  }

  public OpaqueSql sql() {
    return sql;
  }

  public List<TrackedRel> definitions() {
    return children().subList(0, sql.inputs().size());
  }

  public List<LabelledTable> tables() {
    return Util.skip(children(), sql.inputs().size()).stream()
        .map(scan -> ((Scan) scan).table())
        .toList();
  }

  /** Any column that the SQL names may be one that decides. */
  @Override
  public List<Attribute> decidingAttributes() {
    return named(sql, children());
  }

  @Override
  public String detail() {
    return "runs once in each world, because " + sql.reason();
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Opaque(getCluster(), sql, others);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("sql", sql.text());
  }
}
