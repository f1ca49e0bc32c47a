package dev.sunstone.worlds;

import dev.sunstone.parse.SourceAggregate;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Dialect;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Prints an aggregate call over columns that are named by position. */
final class AggregateSql {
  private static final Set<String> ORDERED_SET =
      Set.of("percentile_cont", "percentile_disc", "mode");

  private AggregateSql() {}

  /** Whether the call's value depends on its grouping set alone. */
  static boolean isConstant(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  static String constant(AggregateCall call, ImmutableBitSet groupingSet) {
    return ColumnType.BIGINT.cast(Long.toString(SourceAggregate.grouping(call, groupingSet)));
  }

  static String call(AggregateCall call, List<String> alsoWhere) {
    return call(SourceAggregate.functionName(call.getAggregation()), call, alsoWhere);
  }

  /** Another function, on the call's arguments and with its filter. */
  static String call(String function, AggregateCall call, List<String> alsoWhere) {
    String arguments =
        SourceAggregate.arguments(call.getAggregation(), Sql.map(call.getArgList(), Sql::column));
    List<String> conditions =
        call.hasFilter() ? Sql.concat(alsoWhere, Sql.column(call.filterArg)) : alsoWhere;
    String filter = conditions.isEmpty() ? "" : " FILTER (WHERE " + Sql.and(conditions) + ")";
    if (call.getAggregation().equals(SourceAggregate.SINGLE_VALUE)) {
      return Dialect.singleValue(arguments, filter);
    }
    List<String> order =
        Sql.map(
            call.getCollation().getFieldCollations(),
            key -> Ordering.key(Sql.column(key.getFieldIndex()), key));
    if (ORDERED_SET.contains(function) && !order.isEmpty()) {
      return "%s(%s) WITHIN GROUP (ORDER BY %s)%s"
          .formatted(function, arguments, Sql.list(order), filter);
    }
    if (OpenChoices.dependsOnOrder(call.getAggregation())) {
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
