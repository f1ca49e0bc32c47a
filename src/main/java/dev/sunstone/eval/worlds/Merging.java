package dev.sunstone.eval.worlds;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;

/**
 * An aggregate function in two stages.
 *
 * @param partials what to compute over some of a group's rows
 * @param merge the aggregate function that makes a total of each of those
 * @param finish given the totals, the result
 */
record Merging(List<String> partials, String merge, Function<List<String>, String> finish) {
  /** The stages of every call, or nothing if one cannot merge. */
  static Optional<List<Merging>> ofAll(
      List<AggregateCall> calls, QueryBuilder query, Masked input) {
    Dialect dialect = query.dialect();
    AggregateSql sql = new AggregateSql(dialect);
    if (!calls.stream().allMatch(Merging::mayMerge)) {
      return Optional.empty();
    }
    boolean wide = dialect.has(Dialect.Capability.WIDE_AGGREGATES);
    List<String> typed = wide ? List.of("*") : Sql.map(calls, call -> sql.call(call, List.of()));
    Supplier<List<ColumnType>> types = Suppliers.memoize(() -> query.types(typed, input));
    List<Merging> all = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      String function = SourceAggregate.functionName(call.getAggregation());
      List<String> itself = List.of(sql.call(call, List.of()));
      if (function.equals("count")) {
        all.add(
            new Merging(
                itself,
                "sum",
                totals -> ColumnType.BIGINT.cast("coalesce(" + totals.get(0) + ", 0)")));
      } else if (!function.equals("avg") && (wide || !function.equals("sum"))) {
        all.add(new Merging(itself, function, totals -> totals.get(0)));
      } else {
        ColumnType type = types.get().get(wide ? call.getArgList().get(0) : i);
        if (!type.isNumeric()) {
          return Optional.empty();
        }
        all.add(
            wide
                ? wideAverage(sql, call, type)
                : inOwnType(sql, call, type, function.equals("avg")));
      }
    }
    return Optional.of(all);
  }

  private static boolean mayMerge(AggregateCall call) {
    String function = SourceAggregate.functionName(call.getAggregation());
    // MIN and MAX can take a second argument, and then give a list.

    return !call.isDistinct()
        && !AggregateSql.arguments(call).contains(",")
        && (function.matches("count|sum|min|max|bool_and|bool_or")
            || (function.equals("avg") && !call.getArgList().isEmpty()));
  }

  /**
   * A decimal's digits are divided as a whole number, so that it is rounded once, as AVG rounds it.
   */
  private static Merging wideAverage(AggregateSql sql, AggregateCall call, ColumnType argument) {
    String scale = BigDecimal.ONE.movePointRight(argument.scale()).toPlainString();
    return new Merging(
        List.of(sql.partial("sum", call, false), sql.partial("count", call, false)),
        "sum",
        totals ->
            "("
                + String.join(
                    " / ", Sql.map(totals, total -> ColumnType.DOUBLE.cast(total + " * " + scale)))
                + ")");
  }

  /** A sum of sums has a wider type than the sum, and would divide or round otherwise. */
  private static Merging inOwnType(
      AggregateSql sql, AggregateCall call, ColumnType result, boolean isAverage) {
    String sum = sql.partial("sum", call, result.isFloat());
    return new Merging(
        isAverage ? List.of(sum, sql.partial("count", call, false)) : List.of(sum),
        "sum",
        totals -> result.cast(String.join(" / ", totals)));
  }
}
