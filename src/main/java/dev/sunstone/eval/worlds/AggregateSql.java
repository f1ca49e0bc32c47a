package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Prints an aggregate call over columns that are named by position. */
record AggregateSql(Dialect dialect) {
  private static final Set<String> ORDERED_SET =
      Set.of("percentile_cont", "percentile_disc", "mode");

  /** Whether the call's value depends on its grouping set alone. */
  static boolean isConstant(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  static String constant(AggregateCall call, ImmutableBitSet groupingSet) {
    return ColumnType.BIGINT.cast(Long.toString(SourceAggregate.grouping(call, groupingSet)));
  }

  String call(AggregateCall call, List<String> alsoWhere) {
    return call(
        SourceAggregate.functionName(call.getAggregation()), arguments(call), call, alsoWhere);
  }

  /** Another function, on the call's argument and with its filter. */
  String partial(String function, AggregateCall call, boolean inDoubles) {
    return call(
        function, inDoubles ? dialect.real(arguments(call)) : arguments(call), call, List.of());
  }

  static String arguments(AggregateCall call) {
    return SourceAggregate.arguments(
        call.getAggregation(), Sql.map(call.getArgList(), Sql::column));
  }

  private String call(
      String function, String arguments, AggregateCall call, List<String> alsoWhere) {
    List<String> conditions =
        call.hasFilter() ? Sql.concat(alsoWhere, Sql.column(call.filterArg)) : alsoWhere;
    String filter = dialect.filter(conditions);
    if (call.getAggregation().equals(SourceAggregate.SINGLE_VALUE)) {
      return dialect.singleValue(arguments, filter);
    }
    if (call.getAggregation().getKind() == SqlKind.ANY_VALUE) {
      return dialect.anyValue(arguments, ColumnType.NULL) + filter;
    }
    List<String> order =
        Sql.map(
            call.getCollation().getFieldCollations(),
            key -> Ordering.key(Sql.column(key.getFieldIndex()), key));
    if (ORDERED_SET.contains(function) && !order.isEmpty()) {
      return "%s(%s) WITHIN GROUP (ORDER BY %s)%s"
          .formatted(function, arguments, Sql.list(order), filter);
    }
    if (OrderDependence.mattersTo(call.getAggregation())) {
      // With DISTINCT, only the argument itself may give the order.
      order =
          Sql.concat(
              order, call.isDistinct() ? Sql.map(call.getArgList(), Sql::column) : List.of("id"));
    }
    return "%s(%s%s%s)%s"
        .formatted(
            function,
            call.isDistinct() ? "DISTINCT " : "",
            arguments,
            Sql.clause("ORDER BY", order),
            filter);
  }
}
