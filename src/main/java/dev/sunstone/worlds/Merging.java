package dev.sunstone.worlds;

import com.google.common.base.Suppliers;
import dev.sunstone.parse.SourceAggregate;
import dev.sunstone.source.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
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
      List<AggregateCall> calls, Supplier<List<ColumnType>> inputTypes) {
    Supplier<List<ColumnType>> types = Suppliers.memoize(inputTypes::get);
    List<Merging> all = calls.stream().flatMap(call -> of(call, types).stream()).toList();
    return all.size() == calls.size() ? Optional.of(all) : Optional.empty();
  }

  private static Optional<Merging> of(AggregateCall call, Supplier<List<ColumnType>> types) {
    String function = SourceAggregate.functionName(call.getAggregation());
    // MIN and MAX can take a second argument, and then give a list.
    boolean plain =
        !SourceAggregate.arguments(call.getAggregation(), Sql.map(call.getArgList(), Sql::column))
            .contains(",");
    if (call.isDistinct() || !plain) {
      return Optional.empty();
    }
    List<String> itself = List.of(AggregateSql.call(call, List.of()));
    return switch (function) {
      case "count" ->
          Optional.of(
              new Merging(
                  itself,
                  "sum",
                  totals -> ColumnType.BIGINT.cast("coalesce(" + totals.get(0) + ", 0)")));
      case "sum", "min", "max", "bool_and", "bool_or" ->
          Optional.of(new Merging(itself, function, totals -> totals.get(0)));
      case "avg" ->
          call.getArgList().stream()
              .findFirst()
              .map(types.get()::get)
              .filter(ColumnType::isNumeric)
              .map(type -> average(call, type));
      default -> Optional.empty();
    };
  }

  /**
   * A decimal's digits are divided as a whole number, so that it is rounded once, as AVG rounds it.
   */
  private static Merging average(AggregateCall call, ColumnType type) {
    String scale = BigDecimal.ONE.movePointRight(type.scale()).toPlainString();
    return new Merging(
        List.of(
            AggregateSql.call("sum", call, List.of()), AggregateSql.call("count", call, List.of())),
        "sum",
        totals ->
            "("
                + ColumnType.DOUBLE.cast(totals.get(0) + " * " + scale)
                + " / "
                + ColumnType.DOUBLE.cast(totals.get(1) + " * " + scale)
                + ")");
  }
}
