package dev.sunstone.plan;

import dev.sunstone.frontend.GroupBy;
import dev.sunstone.frontend.Read;
import dev.sunstone.frontend.passes.Generate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.sql.SqlKind;

/**
 * Rewrites Calcite's optimised plan into the tracked plan. It refuses a node that it does not know.
 */
public final class TrackingShuttle extends RelHomogeneousShuttle {
  private final Function<Read, TrackedRel> leaves;
  private final Map<RelDigest, TrackedRel> aggregations = new HashMap<>();

  /** Takes what a table or another definition stands for. */
  TrackingShuttle(Function<Read, TrackedRel> leaves) {
    this.leaves = leaves;
  }

  @Override
  public RelNode visit(RelNode node) {
    if (node instanceof Read read) {
      return leaves.apply(read);
    } else if (node instanceof Values values) {
      return new Constants(values);
    } else if (node instanceof Project project) {
      return Projection.of(project, rewrite(project.getInput()));
    } else if (node instanceof Generate generate) {
      return new Unnest(rewrite(generate.getInput()), generate.generators());
    } else if (node instanceof Filter filter) {
      return Selection.of(rewrite(filter.getInput()), filter.getCondition());
    } else if (node instanceof LogicalJoin join) {
      return join(join);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof SetOp operation) {
      return setOperation(operation);
    } else if (node instanceof Sort sort) {
      return new Limit(rewrite(sort.getInput()), sort);
    }
    throw unknown(node);
  }

  TrackedRel rewrite(RelNode node) {
    // The base class sends a few kinds of node past visit(RelNode).
    if (node.accept(this) instanceof TrackedRel tracked) {
      return tracked;
    }
    throw unknown(node);
  }

  private TrackedRel join(Join join) {
    TrackedRel left = rewrite(join.getLeft());
    TrackedRel right = rewrite(join.getRight());
    return switch (join.getJoinType()) {
      case INNER -> Selection.of(new CrossProduct(left, right), join.getCondition());
      case SEMI, ANTI ->
          new Collapse(
              new CrossProduct(left, right),
              join.getCondition(),
              join.getJoinType() == JoinRelType.ANTI);
      case LEFT, RIGHT, FULL -> new OuterJoin(left, right, join.getJoinType(), join.getCondition());
      default -> throw unknown(join);
    };
  }

  /** Equal aggregates become one node, and are computed once. */
  private TrackedRel aggregate(Aggregate aggregate) {
    TrackedRel known = aggregations.get(aggregate.getRelDigest());
    if (known == null) {
      known =
          new Aggregation(
              rewrite(aggregate.getInput()),
              aggregate.getGroupSet(),
              aggregate.getGroupSets(),
              aggregate.getAggCallList(),
              GroupBy.made(aggregate));
      aggregations.put(aggregate.getRelDigest(), known);
    }
    return known;
  }

  private TrackedRel setOperation(SetOp operation) {
    List<TrackedRel> inputs = operation.getInputs().stream().map(this::rewrite).toList();
    if (operation.kind == SqlKind.UNION) {
      return operation.all ? new UnionAll(inputs) : Aggregation.distinct(new UnionAll(inputs));
    }
    return inputs.stream()
        .reduce(
            (left, right) ->
                new SetOperation(left, right, operation.kind == SqlKind.INTERSECT, operation.all))
        .orElseThrow();
  }

  /** The front end has checked the plan, and keeps as SQL what has no operator. */
  private static IllegalStateException unknown(RelNode node) {
    return new IllegalStateException("no tracked operator for " + node.getRelTypeName());
  }
}
