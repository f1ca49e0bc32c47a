package dev.sunstone.frontend.passes;

import dev.sunstone.frontend.scalar.Unplannable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelOptUtil.InputFinder;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Turns every sub-query into joins, innermost first. One that filters becomes a semi- or anti-join
 * where it can. Any other becomes a whole-table aggregate, which has one row for each outer row.
 *
 * <p>Calcite's own rules are not used. They turn ANY into MAX, which {@code split} does not cover.
 * Its TopDownGeneralDecorrelator, as of 1.42, fails on two sibling correlations, and drops one of
 * two equalities on the same outer column.
 */
public final class SubQueries {
  private final RelBuilder builder;

  public SubQueries(RelBuilder builder) {
    this.builder = builder;
  }

  /** Takes a node whose inputs and sub-queries have none left of their own. */
  public RelNode remove(RelNode node) {
    requireOwnColumns(node);
    if (node instanceof Correlate lateral) {
      return new DependentJoin(builder, lateral.getLeft(), lateral.getVariablesSet())
          .join(lateral.getRight(), lateral.getJoinType());
    }
    if (node instanceof Filter filter) {
      return filter(filter.getInput(), filter.getCondition(), filter.getVariablesSet());
    }
    if (node instanceof Join join
        && join.getJoinType() == JoinRelType.INNER
        && SemiJoins.hasSubQuery(join.getCondition())) {
      RelNode pairs = SemiJoins.product(builder, join.getLeft(), join.getRight());
      return filter(pairs, join.getCondition(), join.getVariablesSet());
    }
    if (node instanceof Join join
        && join.getJoinType() == JoinRelType.LEFT
        && join.getVariablesSet().isEmpty()
        && SemiJoins.hasSubQuery(join.getCondition())) {
      return leftJoin(join);
    }
    if (node instanceof Project project
        && project.getProjects().stream().anyMatch(SemiJoins::hasSubQuery)) {
      SubQueryValues values =
          new SubQueryValues(builder, project.getInput(), project.getVariablesSet());
      List<RexNode> expressions = values.apply(project.getProjects());
      return builder
          .push(values.rows())
          .project(expressions, project.getRowType().getFieldNames(), true)
          .build();
    }
    return node;
  }

  /** A test that reads only the padded side can filter that side before the join. */
  private RelNode leftJoin(Join join) {
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> late = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
    List<RexNode> early =
        late.stream()
            .filter(SemiJoins::hasSubQuery)
            .filter(test -> !InputFinder.bits(test).intersects(ImmutableBitSet.range(width)))
            .toList();
    late.removeAll(early);
    RexBuilder rex = builder.getRexBuilder();
    RexNode test = RexUtil.shift(RexUtil.composeConjunction(rex, early), -width);
    RelNode right = filter(join.getRight(), test, Set.of());
    RexNode on = RexUtil.composeConjunction(rex, late);
    return join.copy(join.getTraitSet(), on, join.getLeft(), right, JoinRelType.LEFT, false);
  }

  /** The cheap conjuncts go first, so that a sub-query is computed for fewer outer rows. */
  private RelNode filter(RelNode input, RexNode condition, Set<CorrelationId> outer) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    RelNode rows =
        builder
            .push(input)
            .filter(conjuncts.stream().filter(c -> !SemiJoins.hasSubQuery(c)).toList())
            .build();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode conjunct : conjuncts.stream().filter(SemiJoins::hasSubQuery).toList()) {
      Optional<RelNode> joined = new SemiJoins(builder, outer).join(rows, conjunct, false);
      if (joined.isEmpty()) {
        rest.add(conjunct);
      }
      rows = joined.orElse(rows);
    }
    if (rest.isEmpty()) {
      return rows;
    }
    SubQueryValues values = new SubQueryValues(builder, rows, outer);
    List<RexNode> tests = values.apply(rest);
    return builder
        .push(values.rows())
        .filter(tests)
        .project(builder.fields(Util.range(input.getRowType().getFieldCount())))
        .build();
  }

  /**
   * Calcite sometimes numbers a correlation's columns by another relation than the one it is bound
   * to.
   */
  private static void requireOwnColumns(RelNode owner) {
    if (owner.getVariablesSet().isEmpty()) {
      return;
    }
    List<String> columns =
        (owner instanceof Join ? owner : owner.getInput(0)).getRowType().getFieldNames();
    RexShuttle check =
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            if (access.getReferenceExpr() instanceof RexCorrelVariable variable
                && owner.getVariablesSet().contains(variable.id)) {
              int index = access.getField().getIndex();
              if (index >= columns.size()
                  || !stem(columns.get(index)).equals(stem(access.getField().getName()))) {
                throw new Unplannable(
                    "Calcite loses track of the outer column " + access.getField().getName());
              }
            }
            return access;
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            visitAll(subQuery.rel, this);
            return subQuery;
          }
        };
    visitAll(owner, check);
  }

  private static void visitAll(RelNode node, RexShuttle visitor) {
    node.accept(visitor);
    node.getInputs().forEach(input -> visitAll(input, visitor));
  }

  /** A join numbers the names that it repeats. */
  public static String stem(String name) {
    return name.replaceFirst("\\d+$", "");
  }
}
