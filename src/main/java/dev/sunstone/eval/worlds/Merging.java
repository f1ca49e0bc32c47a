package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;

/**
 * An aggregate function in two stages.
 *
 * @param partials what to compute over some of a group's rows
 * @param merge the aggregate function that makes a total of each of those
 * @param finish given the totals, the result
 */
record Merging(Exprs partials, String merge, Function<Exprs, Expr> finish) {
  /** The stages of every call, or nothing if one cannot merge. */
  static Optional<List<Merging>> ofAll(
      List<AggregateCall> calls, QueryBuilder query, Masked input) {
    if (!calls.stream().allMatch(Merging::mayMerge)) {
      return Optional.empty();
    }
    boolean wide = query.dialect().has(Dialect.Capability.WIDE_AGGREGATES);
    Exprs typed = wide ? cols(input.width()) : each(calls, AggregateSql::of);
    Supplier<List<ColumnType>> types = Suppliers.memoize(() -> query.types(typed, input));
    List<Merging> all = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      String function = SourceAggregate.functionName(call.getAggregation());
      // The distinct values of a group's parts overlap, so they are counted apart.
      Exprs itself = list(countsDistinct(call) ? lit(0).asBigint() : AggregateSql.of(call));
      if (function.equals("count")) {
        all.add(new Merging(itself, "sum", totals -> coalesce(totals.get(0), lit(0)).asBigint()));
      } else if (!function.equals("avg") && (wide || !function.equals("sum"))) {
        all.add(new Merging(itself, function, totals -> totals.get(0)));
      } else {
        ColumnType type = types.get().get(wide ? call.getArgList().get(0) : i);
        if (!type.isNumeric()) {
          return Optional.empty();
        }
        all.add(wide ? wideAverage(call, type) : inOwnType(call, type, function.equals("avg")));
      }
    }
    return Optional.of(all);
  }

  /** Whether it is COUNT(DISTINCT) of one column. */
  static boolean countsDistinct(AggregateCall call) {
    return call.isDistinct()
        && call.getArgList().size() == 1
        && call.getAggregation().getKind() == SqlKind.COUNT;
  }

  private static boolean mayMerge(AggregateCall call) {
    String function = SourceAggregate.functionName(call.getAggregation());
    // MIN and MAX can take a second argument, and then give a list.
    return (!call.isDistinct() || countsDistinct(call))
        && !AggregateSql.hasSeveralArguments(call)
        && (function.matches("count|sum|min|max|bool_and|bool_or")
            || (function.equals("avg") && !call.getArgList().isEmpty()));
  }

  /**
   * A decimal's digits are divided as a whole number, so that it is rounded once, as AVG rounds it.
   */
  private static Merging wideAverage(AggregateCall call, ColumnType argument) {
    Expr scale = lit(BigDecimal.ONE.movePointRight(argument.scale()));
    return new Merging(
        list(AggregateSql.partial("sum", call, false), AggregateSql.partial("count", call, false)),
        "sum",
        totals -> Op.DIVIDE.of(totals.map(total -> total.times(scale).asDouble())));
  }

  /** A sum of sums has a wider type than the sum, and would divide or round otherwise. */
  private static Merging inOwnType(AggregateCall call, ColumnType result, boolean isAverage) {
    return new Merging(
        list(
            AggregateSql.partial("sum", call, result.isFloat()),
            onlyIf(isAverage, AggregateSql.partial("count", call, false))),
        "sum",
        totals -> (isAverage ? Op.DIVIDE.of(totals) : totals.get(0)).cast(result));
  }
}
