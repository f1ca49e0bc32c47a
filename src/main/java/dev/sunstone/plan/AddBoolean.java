package dev.sunstone.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The paper's projection that adds the AND or the OR of boolean attributes, none of them NULL. */
public final class AddBoolean extends TrackedRel {
  private final boolean isAnd;
  private final List<Integer> operands;

  AddBoolean(TrackedRel input, boolean isAnd, List<Integer> operands) {
    super(input, Stream.of(result(input, isAnd, operands)));
    this.isAnd = isAnd;
    this.operands = List.copyOf(operands);
  }

  private static Attribute result(TrackedRel input, boolean isAnd, List<Integer> operands) {
    String name = "(" + show(input, isAnd, operands) + ")";
    return Attribute.computed(name, input.attributes(operands), false);
  }

  private static String show(TrackedRel input, boolean isAnd, List<Integer> operands) {
    return input.attributes(operands).stream()
        .map(Attribute::name)
        .collect(joining(isAnd ? " AND " : " OR "));
  }

  public boolean isAnd() {
    return isAnd;
  }

  public List<Integer> operands() {
    return operands;
  }

  @Override
  public String detail() {
    return show(input(), isAnd, operands);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new AddBoolean(others.get(0), isAnd, operands);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of(isAnd ? "and" : "or", operands);
  }
}
