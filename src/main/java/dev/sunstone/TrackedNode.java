package dev.sunstone;

import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.app.report.PlanText;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A node of a tracked plan. Rows flow from its inputs through it. */
public final class TrackedNode {
  private final PlanNode node;

  TrackedNode(PlanNode node) {
    this.node = node;
  }

  /** {@return its kind, such as {@code Scan}, {@code FilterBoolean} or {@code Port}} */
  public String operator() {
    return node.operator();
  }

  /** {@return what it does here, for people} */
  public String detail() {
    return node.detail();
  }

  /** {@return the rows that leave it, where they were counted} */
  public Optional<RowCounts> counts() {
    return Optional.ofNullable(node.counts()).map(RowCounts::of);
  }

  /** {@return a sentence on how it changes the counts, if it does} */
  public Optional<String> note() {
    return Optional.ofNullable(node.note());
  }

  /** {@return the name of the port, view or CTE that it is, if it is one} */
  public Optional<String> name() {
    return Optional.ofNullable(node.name());
  }

  /**
   * {@return the operator itself} Calcite can print it, copy it and pass over it. Its class is
   * internal, and it cannot be run.
   */
  public RelNode rel() {
    return node.rel();
  }

  /** {@return the nodes that it reads} A node that the plan has read before has none here. */
  public List<TrackedNode> inputs() {
    return node.inputs().stream().map(TrackedNode::new).toList();
  }

  /** {@return the plan from here down, as {@code sunstone explain --operators} draws it} */
  @Override
  public String toString() {
    return String.join("\n", PlanText.lines(node));
  }
}
