package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Op;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** An aggregate call over columns that are named by position. */
final class AggregateSql {

  private AggregateSql() {}

  /** Whether the call's value depends on its grouping set alone. */
  static boolean isConstant(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  static Expr constant(AggregateCall call, ImmutableBitSet groupingSet) {
    return lit(SourceAggregate.grouping(call, groupingSet)).asBigint();
  }

  static Expr of(AggregateCall call, Items... alsoWhere) {
    return of(
        SourceAggregate.functionName(call.getAggregation()),
        arguments(call),
        call,
        list(alsoWhere));
  }

  private static Expr of(String function, Expr arguments, AggregateCall call, Exprs alsoWhere) {
    Exprs conditions = call.hasFilter() ? alsoWhere.plus(col(call.filterArg)) : alsoWhere;
    if (call.getAggregation().equals(SourceAggregate.SINGLE_VALUE)) {
      return Op.SINGLE_VALUE.of(arguments, and(conditions), lit(EngineFault.SEVERAL_ROWS));
    }
    if (call.getAggregation().getKind() == SqlKind.ANY_VALUE) {
      return Op.ANY_VALUE.of(arguments).filter(conditions);
    }
    Exprs order = Ordering.keys(call.getCollation().getFieldCollations());
    if (OrderDependence.isOrderedSet(call.getAggregation()) && !order.isEmpty()) {
      return Op.WITHIN_GROUP
          .of(SourceAggregate.call(function, arguments), orderBy(order))
          .filter(conditions);
    }
    if (OrderDependence.mattersTo(call.getAggregation())) {
      // With DISTINCT, only the argument itself may give the order.
      order = order.plus(call.isDistinct() ? cols(call.getArgList()) : LabelledTable.ID);
    }
    return SourceAggregate.call(
            function, call.isDistinct() ? Op.DISTINCT.of(arguments) : arguments, orderBy(order))
        .filter(conditions);
  }

  /** Another function, on the call's argument and with its filter. */
  static Expr partial(String function, AggregateCall call, boolean inDoubles) {
    return of(function, inDoubles ? arguments(call).asDouble() : arguments(call), call, Exprs.NONE);
  }

  /** The user's constant arguments are no operands of the call, and count too. */
  static boolean hasSeveralArguments(AggregateCall call) {
    return SourceOperator.scalar(call.getAggregation())
            .map(own -> own.operands().size())
            .orElseGet(() -> arguments(call).operands().size())
        > 1;
  }

  private static Expr arguments(AggregateCall call) {
    return SourceAggregate.arguments(call.getAggregation(), cols(call.getArgList()));
  }
}
