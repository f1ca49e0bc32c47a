package dev.sunstone.plan;

import com.google.common.base.Suppliers;
import dev.sunstone.frontend.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * The rows of a port, a view or a CTE, in the columns that are read of it. All its readers share
 * it.
 */
public final class Named extends TrackedRel {
  private final Definition definition;
  private final List<Integer> columns;
  private final Supplier<ColumnLineage> lineage =
      Suppliers.memoize(() -> ColumnLineage.of(input()));
  private final Map<Boolean, Dependencies.Summary> summaries = new HashMap<>();

  Named(TrackedRel input, Definition definition, List<Integer> columns) {
    super(
        List.of(input),
        Util.range(columns.size()).stream()
            .map(i -> attribute(input.attributes().get(i), definition, columns.get(i)))
            .toList());
    this.definition = definition;
    this.columns = List.copyOf(columns);
  }

  private static Attribute attribute(Attribute below, Definition definition, int column) {
    return Aliases.of(definition.rowType().getFieldNames().get(column), below.name())
        .map(below::named)
        .orElse(below)
        .in(definition.title().name());
  }

  public Definition definition() {
    return definition;
  }

  /** For each attribute, its position in the definition. */
  public List<Integer> columns() {
    return columns;
  }

  ColumnLineage lineage() {
    return lineage.get();
  }

  Dependencies.Summary summary(boolean provenOnly) {
    return summaries.computeIfAbsent(
        provenOnly, absent -> new Dependencies(provenOnly).summary(input()));
  }

  @Override
  public String detail() {
    return definition.title().toString();
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Named(others.get(0), definition, columns);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("definition", definition, "columns", columns);
  }
}
