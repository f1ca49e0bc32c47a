package dev.sunstone.plan;

import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** The paper's projection that drops attributes. It also orders and names the ones that stay. */
public final class DropAttribute extends TrackedRel {
  private final List<Integer> kept;

  private DropAttribute(TrackedRel input, List<Integer> kept, List<Attribute> attributes) {
    super(List.of(input), attributes);
    this.kept = List.copyOf(kept);
  }

  /** Keeps the input's attributes at these positions, as {@code attributes}. Two drops make one. */
  static TrackedRel keep(TrackedRel input, List<Integer> kept, List<Attribute> attributes) {
    if (input instanceof DropAttribute below) {
      return keep(below.input(), kept.stream().map(below.kept::get).toList(), attributes);
    }
    boolean changesNothing =
        attributes.equals(input.attributes()) && kept.equals(Util.range(input.width()));
    return changesNothing ? input : new DropAttribute(input, kept, attributes);
  }

  public List<Integer> kept() {
    return kept;
  }

  public List<Attribute> dropped() {
    return input()
        .attributes(
            ImmutableBitSet.range(input().width()).except(ImmutableBitSet.of(kept)).asList());
  }

  @Override
  public String detail() {
    return "keeps " + (kept.isEmpty() ? "no column" : names(Util.range(width())));
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new DropAttribute(others.get(0), kept, attributes());
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("kept", kept);
  }
}
