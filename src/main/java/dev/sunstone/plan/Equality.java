package dev.sunstone.plan;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** A test that two different attributes are equal, the one with the lower position first. */
public record Equality(int first, int second, boolean nullsMatch) {
  public static Optional<Equality> of(RexNode test) {
    boolean nullsMatch = test.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    if ((nullsMatch || test.isA(SqlKind.EQUALS))
        && RexUtil.removeCast(((RexCall) test).getOperands().get(0)) instanceof RexInputRef left
        && RexUtil.removeCast(((RexCall) test).getOperands().get(1)) instanceof RexInputRef right
        && left.getIndex() != right.getIndex()) {
      return Optional.of(
          new Equality(
              Math.min(left.getIndex(), right.getIndex()),
              Math.max(left.getIndex(), right.getIndex()),
              nullsMatch));
    }
    return Optional.empty();
  }

  /** The conjuncts that equate one of the first {@code leftWidth} attributes with a later one. */
  public static List<Equality> across(RexNode condition, int leftWidth) {
    return RelOptUtil.conjunctions(condition).stream()
        .flatMap(conjunct -> of(conjunct).stream())
        .filter(equality -> equality.first < leftWidth && equality.second >= leftWidth)
        .toList();
  }
}
