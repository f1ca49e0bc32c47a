package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.util.Util;

/**
 * Window functions, with the mask added to the partition of rows that {@link QueryBuilder#spread}
 * has readied.
 */
final class WindowLowering {
  private static final Set<String> BY_PEERS =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  private WindowLowering() {}

  /** Whether a result depends on the order of rows that the SQL leaves tied. */
  static boolean breaksTies(Windowing window) {
    return window.calls().stream()
        .anyMatch(
            call -> call.getWindow().isRows() || OrderDependence.mattersTo(call.getOperator()));
  }

  static Block lower(QueryBuilder query, Windowing window, Block input) {
    int width = input.fields().size();
    Masked keyed =
        query.name(input.plus(window.partitionKeys().stream().map(input::compute).toList()));
    List<Integer> keys = Util.range(width, keyed.width());
    Block rows = query.open(query.spread(keyed, keys));
    List<String> partition =
        Sql.concat(Sql.map(keys, rows::field), Stream.ofNullable(rows.mask()).toList());
    List<Block.Field> results =
        window.calls().stream().map(call -> new Block.Field(call(call, rows, partition))).toList();
    return query.open(query.name(rows.keep(Util.range(width)).plus(results)));
  }

  private static String call(RexOver call, Block rows, List<String> partition) {
    ExpressionSql sql = rows.expressions();
    RexWindow window = call.getWindow();
    String function = SourceAggregate.functionName(call.getOperator());
    List<String> operands = Sql.map(call.getOperands(), sql::of);
    List<String> order =
        Sql.map(
            window.orderKeys,
            key -> Ordering.key(sql.of(key.left), key.getDirection(), key.getNullDirection()));
    boolean framed =
        !BY_PEERS.contains(function) && !OrderDependence.readsPlace(call.getOperator());
    List<String> argumentOrder = List.of();
    if (OrderDependence.readsPlace(call.getOperator())
        || (framed
            && window.isRows()
            && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER)) {
      order = Sql.concat(order, rows.identity());
    } else if (framed && OrderDependence.mattersTo(call.getOperator())) {
      // One more sort key would change which rows are peers, and so the frame.
      if (rows.dialect().has(Dialect.Capability.ORDERS_WINDOW_ARGUMENTS)) {
        argumentOrder =
            call.isDistinct() ? operands.subList(0, 1) : Sql.concat(order, rows.identity());
      } else if (ignoresPeers(function, call)) {
        order = Sql.concat(order, rows.identity());
      } else {
        throw new Unplannable("the database cannot settle ties for " + function + " over a RANGE");
      }
    }
    return "%s(%s%s%s%s)%s OVER (%s%s%s)"
        .formatted(
            function,
            call.isDistinct() ? "DISTINCT " : "",
            SourceAggregate.arguments(call.getOperator(), operands),
            Sql.clause("ORDER BY", argumentOrder),
            call.ignoreNulls() ? " IGNORE NULLS" : "",
            SourceAggregate.windowFilter(call.getOperator(), operands)
                .map(filter -> rows.dialect().filter(List.of(filter)))
                .orElse(""),
            Sql.clause("PARTITION BY", partition),
            Sql.clause("ORDER BY", order),
            framed ? frame(window, sql) : "");
  }

  private static boolean ignoresPeers(String function, RexOver call) {
    RexWindow window = call.getWindow();
    return window.getLowerBound().isUnbounded()
        && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER
        && (window.getUpperBound().isUnbounded()
            || (function.equals("first_value")
                && window.getUpperBound().isCurrentRow()
                && !call.ignoreNulls()));
  }

  private static String frame(RexWindow window, ExpressionSql sql) {
    Function<RexWindowBound, String> bound =
        end ->
            end.getOffset() == null
                ? end.toString()
                : sql.of(end.getOffset()) + (end.isPreceding() ? " PRECEDING" : " FOLLOWING");
    String exclusion =
        switch (window.getExclude()) {
          case EXCLUDE_NO_OTHER -> "";
          case EXCLUDE_CURRENT_ROW -> " EXCLUDE CURRENT ROW";
          case EXCLUDE_GROUP -> " EXCLUDE GROUP";
          case EXCLUDE_TIES -> " EXCLUDE TIES";
        };
    return " %s BETWEEN %s AND %s%s"
        .formatted(
            window.isRows() ? "ROWS" : "RANGE",
            bound.apply(window.getLowerBound()),
            bound.apply(window.getUpperBound()),
            exclusion);
  }
}
