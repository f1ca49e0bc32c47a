package dev.sunstone.frontend.passes;

import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Rewrites an ASOF join.
 *
 * <p>Before: {@code l ASOF JOIN r ON l.k = r.k AND l.t >= r.t}. After: {@code l JOIN (r, with the
 * next t of its k) ON l.k = r.k AND l.t >= r.t AND (l.t >= next) IS NOT TRUE}. The nearest row is
 * the one that qualifies while the next does not. It stops at any other conjunct than equalities
 * and one inequality between the two sides.
 */
public final class AsofJoins {
  /** Stands around the condition of such a join. */
  public static final SourceOperator MARK =
      new SourceOperator(Scalar.unary("", "/* ASOF */ "), SqlTypeName.BOOLEAN);

  private static final SourceAggregate LEAD = new SourceAggregate(Scalar.unary("lead", ""), false);

  private AsofJoins() {}

  public static RelNode rewrite(RelNode node, RelBuilder builder) {
    if (!(node instanceof LogicalJoin join
        && join.getCondition() instanceof RexCall marked
        && marked.getOperator().equals(MARK))) {
      return node;
    }
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(marked.getOperands().get(0));
    List<RexNode> others = conjuncts.stream().filter(test -> !test.isA(SqlKind.EQUALS)).toList();
    if (!(others.size() == 1
        && others.get(0) instanceof RexCall inequality
        && inequality.operandCount() == 2)) {
      throw unknown();
    }
    SqlKind kind =
        SourceOperator.scalar(inequality.getOperator()).map(Scalar::kind).orElse(SqlKind.OTHER);
    boolean isAbove = kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    boolean isBelow = kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
    if (!(isAbove || isBelow) || join.getJoinType().generatesNullsOnLeft()) {
      throw unknown();
    }
    int side = rightSide(inequality, width);
    List<RexNode> keys =
        conjuncts.stream()
            .filter(test -> test.isA(SqlKind.EQUALS))
            .map(RexCall.class::cast)
            .map(test -> RexUtil.shift(test.getOperands().get(rightSide(test, width)), -width))
            .toList();
    RexNode time = RexUtil.shift(inequality.getOperands().get(side), -width);
    boolean looksBack = isAbove == (side == 1);
    builder.push(join.getLeft()).push(join.getRight());
    builder.projectPlus(
        builder
            .aggregateCall(LEAD, time)
            .over()
            .partitionBy(keys)
            .orderBy(builder.nullsLast(looksBack ? time : builder.desc(time)))
            .rowsBetween(RexWindowBounds.UNBOUNDED_PRECEDING, RexWindowBounds.CURRENT_ROW)
            .as("next"));
    int columns = join.getRowType().getFieldCount();
    List<RexNode> withNext = new ArrayList<>(inequality.getOperands());
    withNext.set(side, builder.field(2, 1, columns - width));
    RexNode nextQualifies = inequality.clone(inequality.getType(), withNext);
    RexNode isNearest =
        builder.getRexBuilder().makeCall(SqlStdOperatorTable.IS_NOT_TRUE, nextQualifies);
    builder.join(join.getJoinType(), Sql.concat(conjuncts, List.of(isNearest)));
    return builder
        .project(builder.fields(Util.range(columns)), join.getRowType().getFieldNames())
        .build();
  }

  private static int rightSide(RexCall comparison, int width) {
    List<ImmutableBitSet> read =
        comparison.getOperands().stream().map(RelOptUtil.InputFinder::bits).toList();
    return IntStream.of(0, 1)
        .filter(
            side -> read.get(side).nextSetBit(0) >= width && read.get(1 - side).length() <= width)
        .findFirst()
        .orElseThrow(AsofJoins::unknown);
  }

  private static Unplannable unknown() {
    return new Unplannable("the plan has no operator for this form of ASOF JOIN");
  }
}
