package dev.sunstone.plan;

import java.util.List;
import java.util.stream.IntStream;

/** All the rows of all its inputs. UNION is this with a DISTINCT above it. */
public final class UnionAll extends TrackedRel {
  UnionAll(List<TrackedRel> inputs) {
    super(inputs, merged(inputs));
  }

  static List<Attribute> merged(List<TrackedRel> inputs) {
    return IntStream.range(0, inputs.get(0).width())
        .mapToObj(
            i ->
                Attribute.computed(
                    inputs.get(0).attributes().get(i).name(),
                    inputs.stream().map(input -> input.attributes().get(i)).toList(),
                    false))
        .toList();
  }

  @Override
  public String operator() {
    return "Union";
  }

  @Override
  public String detail() {
    return "all rows of " + children().size() + " inputs";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new UnionAll(others);
  }
}
