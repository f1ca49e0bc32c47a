package dev.sunstone.plan;

import com.google.common.collect.ImmutableList;
import dev.sunstone.label.Labels;
import dev.sunstone.parse.CalciteTable;
import dev.sunstone.parse.Unplannable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Rewrites Calcite's optimised plan into the tracked plan. It refuses a node that it does not know.
 */
public final class TrackingShuttle extends RelHomogeneousShuttle {
  private final Labels labels;
  private final Flags flags;
  private final Map<RelDigest, TrackedRel> aggregations = new HashMap<>();

  private TrackingShuttle(Labels labels, Flags flags) {
    this.labels = labels;
    this.flags = flags;
  }

  public static TrackedRel track(RelNode plan, Labels labels, Flags flags) {
    return new TrackingShuttle(labels, flags).rewrite(plan);
  }

  @Override
  public RelNode visit(RelNode node) {
    if (node instanceof TableScan scan) {
      return scan(scan, Util.range(scan.getRowType().getFieldCount()));
    } else if (node instanceof Values values) {
      return new Constants(values);
    } else if (node instanceof Project project) {
      return project(project);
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

  private TrackedRel rewrite(RelNode node) {
    // The base class sends a few kinds of node past visit(RelNode).
    if (node.accept(this) instanceof TrackedRel tracked) {
      return tracked;
    }
    throw unknown(node);
  }

  private TrackedRel scan(TableScan scan, List<Integer> columns) {
    return new Scan(scan.getCluster(), labels.of(CalciteTable.of(scan)), columns, flags);
  }

  /** A projection directly on a table decides which of its columns are read at all. */
  private TrackedRel project(Project project) {
    if (project.getInput() instanceof TableScan scan) {
      List<Integer> read = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
      Mappings.TargetMapping narrowed = Mappings.target(read, scan.getRowType().getFieldCount());
      RelNode narrow = RelOptUtil.createProject(scan, read);
      List<RexNode> expressions =
          ImmutableList.copyOf(RexUtil.apply(narrowed, project.getProjects()));
      return Projection.of(
          project.copy(project.getTraitSet(), narrow, expressions, project.getRowType()),
          scan(scan, read));
    }
    return Projection.of(project, rewrite(project.getInput()));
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
              aggregate.getAggCallList());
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

  private static Unplannable unknown(RelNode node) {
    return new Unplannable(
        "the plan has no operator for " + node.getRelTypeName().replace("Logical", ""));
  }
}
