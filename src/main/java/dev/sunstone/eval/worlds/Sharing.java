package dev.sunstone.eval.worlds;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Which definitions are evaluated once for a whole product, and kept.
 *
 * @param identifies whether their rows' identities are sure to be wanted, as for an explanation
 * @param divides whether any reader needs to know which values were drawn
 */
public record Sharing(Map<Definition, Named> nodes, boolean identifies, boolean divides) {
  public static final Sharing NONE = new Sharing(Map.of(), false, false);

  private static final int MOST_INLINED = 60;

  public static Sharing of(ProductPlan.Graph graph, boolean identifies) {
    Map<Definition, Named> nodes = new HashMap<>();
    graph
        .nodes()
        .forEach(
            (definition, node) -> {
              if (node instanceof Named named
                  && (identifies || graph.readers().count(definition) > 1)
                  && (graph.ports().contains(definition) || isCostly(named.input()))) {
                nodes.put(definition, named);
              }
            });
    return new Sharing(
        nodes,
        identifies,
        Streams.stream(
                Traverser.forGraph(TrackedRel::children).breadthFirst(graph.nodes().values()))
            .anyMatch(ScanLowering::divides));
  }

  /**
   * The node with the columns of every reader. One that no flag reaches is left to the database,
   * unless it is large.
   */
  Optional<Named> widest(Named node) {
    return Optional.ofNullable(nodes.get(node.definition()))
        .filter(
            whole ->
                (node.isReached() || node.treeSize() > MOST_INLINED)
                    && whole.columns().containsAll(node.columns()));
  }

  /** Filtering and renaming one input costs less in each reader than storing all its rows would. */
  private static boolean isCostly(TrackedRel node) {
    boolean goesRowByRow =
        node instanceof AddAttribute
            || node instanceof AddBoolean
            || node instanceof FilterBoolean
            || node instanceof DropAttribute;
    return goesRowByRow ? isCostly(node.input()) : !(node instanceof Scan || node instanceof Named);
  }
}
