package dev.sunstone.plan;

import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;

/** Rows that the query itself lists. */
public final class Constants extends TrackedRel {
  private final Values values;

  Constants(Values values) {
    super(
        values.getCluster(),
        List.of(),
        values.getRowType().getFieldNames().stream()
            .map(name -> Attribute.computed(name, List.of(), false))
            .toList(),
        false);
    this.values = values;
  }

  public List<? extends List<RexLiteral>> rows() {
    return values.getTuples();
  }

  @Override
  public String operator() {
    return "Values";
  }

  @Override
  public String detail() {
    return rows().size() == 1 ? "1 row" : rows().size() + " rows";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Constants(values);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("tuples", rows(), "width", width());
  }
}
