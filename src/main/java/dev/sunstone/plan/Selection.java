package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * Rewrites a condition into the paper's steps: an {@link AddAttribute} for each leaf, an {@link
 * AddBoolean} for each AND and OR, and a {@link FilterBoolean}.
 */
final class Selection {
  private final TrackedRel base;
  private final RexBuilder rex;
  private TrackedRel top;

  private Selection(TrackedRel base) {
    this.base = base;
    this.rex = base.getCluster().getRexBuilder();
    this.top = base;
  }

  /** The rows that pass, with the steps' attributes dropped again. */
  static TrackedRel of(TrackedRel input, RexNode condition) {
    return DropAttribute.keep(
        filter(input, condition), Util.range(input.width()), input.attributes());
  }

  static TrackedRel filter(TrackedRel input, RexNode condition) {
    if (condition.isAlwaysTrue()) {
      return input;
    }
    Selection steps = new Selection(input);
    RexNode positive = steps.pushNot(condition, false);
    steps.add(positive);
    return new FilterBoolean(steps.top, input.width(), positive);
  }

  /** Reading UNKNOWN as FALSE is safe only below every NOT. */
  private RexNode pushNot(RexNode condition, boolean negated) {
    if (condition.isA(SqlKind.NOT)) {
      return pushNot(((RexCall) condition).getOperands().get(0), !negated);
    }
    if (condition.isA(SqlKind.AND) || condition.isA(SqlKind.OR)) {
      List<RexNode> operands =
          ((RexCall) condition)
              .getOperands().stream().map(operand -> pushNot(operand, negated)).toList();
      return join(condition.isA(SqlKind.AND) != negated, operands);
    }
    return negated ? rex.makeCall(SqlStdOperatorTable.NOT, condition) : condition;
  }

  /** Adds the steps of a condition, and gives the position of its attribute. */
  private int add(RexNode condition) {
    boolean isAnd = condition.isA(SqlKind.AND);
    List<RexNode> parts =
        isAnd || condition.isA(SqlKind.OR) ? parts((RexCall) condition) : List.of(condition);
    if (parts.size() == 1) {
      top = AddAttribute.test(top, condition);
    } else {
      List<Integer> operands = new ArrayList<>();
      parts.forEach(part -> operands.add(add(part)));
      top = new AddBoolean(top, isAnd, operands);
    }
    return top.width() - 1;
  }

  /**
   * Operands that read the same one flagged cell stay together, so that the cell splits only once.
   * So do those that read none, except an equality, on which a join can hash.
   */
  private List<RexNode> parts(RexCall condition) {
    Map<Object, List<RexNode>> parts = new LinkedHashMap<>();
    for (RexNode operand : condition.getOperands()) {
      List<Integer> flagged =
          ExpressionSql.columnsOf(operand).stream().filter(base.flagged()::contains).toList();
      boolean standsAlone =
          flagged.size() > 1 || (flagged.isEmpty() && Equality.of(operand).isPresent());
      parts
          .computeIfAbsent(standsAlone ? operand : flagged, absent -> new ArrayList<>())
          .add(operand);
    }
    return parts.values().stream()
        .map(operands -> join(condition.isA(SqlKind.AND), operands))
        .toList();
  }

  private RexNode join(boolean isAnd, List<RexNode> operands) {
    return isAnd
        ? RexUtil.composeConjunction(rex, operands)
        : RexUtil.composeDisjunction(rex, operands);
  }
}
