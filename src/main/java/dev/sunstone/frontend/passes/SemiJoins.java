package dev.sunstone.frontend.passes;

import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/**
 * Turns the sub-queries among a filter's conjuncts into semi- and anti-joins.
 *
 * <p>Before: {@code Filter(x IN (SELECT y FROM r WHERE r.k = outer.k))}. After: {@code outer SEMI
 * JOIN r ON x = y AND r.k = outer.k}. A negated test is an anti-join, in which an UNKNOWN
 * comparison also counts as a match, as NOT IN and ALL demand. It stops at a correlation that lies
 * below an aggregate, a limit, a window or a set operator.
 */
final class SemiJoins {
  private final RelBuilder builder;
  private final RexBuilder rex;
  private final Set<CorrelationId> outer;

  /**
   * A sub-query as uncorrelated rows, with its columns and its conditions as expressions on them.
   */
  private record Lifted(RelNode rows, List<RexNode> columns, List<RexNode> conditions) {
    Lifted showing(List<RexNode> others) {
      return new Lifted(rows, others, conditions);
    }
  }

  SemiJoins(RelBuilder builder, Set<CorrelationId> outer) {
    this.builder = builder;
    this.rex = builder.getRexBuilder();
    this.outer = outer;
  }

  static boolean hasSubQuery(RexNode expression) {
    return RexUtil.SubQueryFinder.find(expression) != null;
  }

  static SqlOperator comparison(RexSubQuery test) {
    return test.getOperator() instanceof SqlQuantifyOperator some
        ? RelOptUtil.op(some.comparisonKind, SqlStdOperatorTable.EQUALS)
        : SqlStdOperatorTable.EQUALS;
  }

  static RelNode product(RelBuilder builder, RelNode left, RelNode right) {
    return builder.push(left).push(right).join(JoinRelType.INNER, builder.literal(true)).build();
  }

  /** The rows that pass a test, if a semi- or anti-join can express it. */
  Optional<RelNode> join(RelNode rows, RexNode test, boolean negated) {
    if (test.isA(SqlKind.NOT)) {
      return join(rows, ((RexCall) test).getOperands().get(0), !negated);
    }
    if (!(test instanceof RexSubQuery subQuery)
        || !test.isA(EnumSet.of(SqlKind.EXISTS, SqlKind.IN, SqlKind.SOME))
        || subQuery.getOperands().stream().anyMatch(SemiJoins::hasSubQuery)) {
      return Optional.empty();
    }
    return lift(subQuery.rel).map(inner -> join(rows, subQuery, inner, negated));
  }

  private RelNode join(RelNode rows, RexSubQuery test, Lifted inner, boolean negated) {
    int width = rows.getRowType().getFieldCount();
    List<RexNode> conditions = new ArrayList<>();
    for (Ord<RexNode> operand : Ord.zip(test.getOperands())) {
      RexNode candidate = joined(inner.columns().get(operand.i), width);
      RexNode match = rex.makeCall(comparison(test), operand.e, candidate);
      conditions.add(negated ? rex.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, match) : match);
    }
    inner.conditions().forEach(condition -> conditions.add(joined(condition, width)));
    RexNode condition = RexUtil.composeConjunction(rex, conditions);
    JoinRelType type = negated ? JoinRelType.ANTI : JoinRelType.SEMI;
    return LogicalJoin.create(rows, inner.rows(), List.of(), condition, Set.of(), type);
  }

  /** An expression of the sub-query, as one over the outer columns followed by the inner ones. */
  private RexNode joined(RexNode inner, int width) {
    return RexUtil.shift(inner, width)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable variable
                        && outer.contains(variable.id)
                    ? new RexInputRef(access.getField().getIndex(), access.getType())
                    : access;
              }
            });
  }

  private Optional<Lifted> lift(RelNode node) {
    // Only the existence of a row is asked, so its duplicates do not matter.
    if (node instanceof Aggregate distinct
        && Aggregate.isSimple(distinct)
        && distinct.getAggCallList().isEmpty()
        && distinct.getGroupCount() > 0) {
      return lift(distinct.getInput())
          .map(in -> in.showing(Util.select(in.columns(), distinct.getGroupSet().asList())));
    }
    if (Collections.disjoint(RelOptUtil.getVariablesUsed(node), outer)) {
      return Optional.of(
          new Lifted(node, List.copyOf(rex.identityProjects(node.getRowType())), List.of()));
    }
    if (node instanceof Project project && !project.containsOver()) {
      return lift(project.getInput())
          .map(in -> in.showing(over(in.columns(), project.getProjects())));
    }
    if (node instanceof Filter filter) {
      return lift(filter.getInput()).map(in -> where(in, filter.getCondition()));
    }
    if (node instanceof LogicalJoin join) {
      return lift(join.getLeft()).flatMap(left -> liftJoin(join, left));
    }
    return Optional.empty();
  }

  /** Applies the conjuncts that need no outer row, and carries the others upwards. */
  private Lifted where(Lifted in, RexNode condition) {
    List<RexNode> conjuncts = over(in.columns(), RelOptUtil.conjunctions(condition));
    RelNode rows =
        builder
            .push(in.rows())
            .filter(conjuncts.stream().filter(c -> !readsOuter(c)).toList())
            .build();
    return new Lifted(
        rows,
        in.columns(),
        Sql.concat(in.conditions(), conjuncts.stream().filter(this::readsOuter).toList()));
  }

  private Optional<Lifted> liftJoin(LogicalJoin join, Lifted left) {
    int width = left.rows().getRowType().getFieldCount();
    if (join.getJoinType() == JoinRelType.INNER) {
      return lift(join.getRight())
          .map(
              right -> {
                List<RexNode> columns =
                    Sql.concat(left.columns(), RexUtil.shift(right.columns(), width));
                List<RexNode> conditions =
                    Sql.concat(left.conditions(), RexUtil.shift(right.conditions(), width));
                RelNode rows = product(builder, left.rows(), right.rows());
                return where(new Lifted(rows, columns, conditions), join.getCondition());
              });
    }
    // A nested semi-join only filters its left side, so the left's conditions may wait until later.
    if (join.getJoinType().projectsRight()
        || !Collections.disjoint(RelOptUtil.getVariablesUsed(join.getRight()), outer)) {
      return Optional.empty();
    }
    List<RexNode> right =
        RexUtil.shift(
            List.<RexNode>copyOf(rex.identityProjects(join.getRight().getRowType())), width);
    RexNode condition =
        over(Sql.concat(left.columns(), right), List.of(join.getCondition())).get(0);
    if (readsOuter(condition)) {
      return Optional.empty();
    }
    RelNode rows =
        LogicalJoin.create(
            left.rows(), join.getRight(), List.of(), condition, Set.of(), join.getJoinType());
    return Optional.of(new Lifted(rows, left.columns(), left.conditions()));
  }

  private boolean readsOuter(RexNode expression) {
    RelOptUtil.VariableUsedVisitor used = new RelOptUtil.VariableUsedVisitor(null);
    expression.accept(used);
    return !Collections.disjoint(used.variables, outer);
  }

  private static List<RexNode> over(List<RexNode> columns, List<RexNode> expressions) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef column) {
        return columns.get(column.getIndex());
      }
    }.apply(expressions);
  }
}
