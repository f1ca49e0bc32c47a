package dev.sunstone.assess;

import dev.sunstone.count.Counts;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a port's explanation.
 *
 * @param counts null where they were not computed
 * @param note a sentence on how the node changes the counts, or on why it has none
 */
public record PlanNode(
    int id,
    String operator,
    String detail,
    @Nullable Counts counts,
    @Nullable String note,
    Set<Damage> arising,
    List<PlanNode> inputs) {
  /** This node and all below it, parents first. */
  public Stream<PlanNode> nodes() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(PlanNode::nodes));
  }
}
