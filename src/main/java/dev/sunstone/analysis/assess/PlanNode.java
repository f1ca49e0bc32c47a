package dev.sunstone.analysis.assess;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.plan.TrackedRel;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a port's explanation.
 *
 * @param name that of the port, view or CTE that it is, if it is one
 * @param counts null where they were not computed
 * @param note a sentence on how the node changes the counts, or on why it has none
 * @param sameAs the id under which it was shown already, with its inputs
 */
public record PlanNode(
    int id,
    TrackedRel rel,
    String operator,
    String detail,
    @Nullable String name,
    @Nullable Counts counts,
    @Nullable String note,
    Set<Damage> arising,
    @Nullable Integer sameAs,
    List<PlanNode> inputs) {
  /** This node and all below it, parents first. */
  public Stream<PlanNode> nodes() {
    return Streams.stream(Traverser.forTree(PlanNode::inputs).depthFirstPreOrder(this));
  }

  public PlanNode shownAs(String step, String what, List<PlanNode> below) {
    return new PlanNode(id, rel, step, what, name, counts, note, arising, sameAs, below);
  }
}
