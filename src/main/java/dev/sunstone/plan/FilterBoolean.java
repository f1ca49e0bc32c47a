package dev.sunstone.plan;

import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** The paper's filter, on the last attribute of its input. */
public final class FilterBoolean extends TrackedRel {
  private final int baseWidth;
  private final RexNode condition;

  FilterBoolean(TrackedRel input, int baseWidth, RexNode condition) {
    super(List.of(input), input.attributes());
    this.baseWidth = baseWidth;
    this.condition = condition;
  }

  /** The node below the steps that compute the attribute. */
  public TrackedRel base() {
    TrackedRel base = input();
    while (base.width() > baseWidth) {
      base = base.input();
    }
    return base;
  }

  /** What those steps compute, as one expression over {@link #base}. */
  public RexNode condition() {
    return condition;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return List.of(Util.last(attributes()));
  }

  @Override
  public String detail() {
    return base().show(condition);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new FilterBoolean(others.get(0), baseWidth, condition);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("attribute", width() - 1);
  }
}
