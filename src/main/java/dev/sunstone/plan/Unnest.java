package dev.sunstone.plan;

import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/**
 * Repeats each row for the values that functions such as {@code unnest} give for it, side by side.
 */
public final class Unnest extends TrackedRel {
  private final List<RexNode> generators;

  Unnest(TrackedRel input, List<RexNode> generators) {
    super(input, generators.stream().map(call -> input.computed(input.show(call), call)));
    this.generators = generators;
  }

  /** The input's attributes that the functions read. */
  public List<Integer> arguments() {
    return RelOptUtil.InputFinder.bits(generators, null).asList();
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return attributes(arguments());
  }

  @Override
  public List<RexNode> expressions() {
    return generators;
  }

  @Override
  public String detail() {
    return names(Util.range(input().width(), width()));
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Unnest(others.get(0), generators);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("generators", generators);
  }
}
