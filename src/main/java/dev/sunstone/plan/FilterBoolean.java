package dev.sunstone.plan;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** The paper's filter, on the last attribute of its input. */
public final class FilterBoolean extends TrackedRel {
  private final TrackedRel base;
  private final RexNode condition;

  FilterBoolean(TrackedRel input, TrackedRel base, RexNode condition) {
    super(List.of(input), input.attributes());
    this.base = base;
    this.condition = condition;
  }

  /** The node below the steps that compute the attribute. */
  public TrackedRel base() {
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
    return ExpressionSql.show(condition, base.attributes());
  }
}
