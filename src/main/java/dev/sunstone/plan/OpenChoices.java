package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;

/** Finds the places where SQL lets the database choose, so that two runs may differ. */
public final class OpenChoices {
  private OpenChoices() {}

  /** The first open choice in a plan. An order by a verified key leaves none. */
  public static Optional<String> in(TrackedRel plan) {
    return plan.nodes().flatMap(node -> at(node).stream()).findFirst();
  }

  static boolean isOpen(Limit limit) {
    List<Integer> sorted = RelCollations.ordinals(limit.order());
    boolean takesNoneOrAll =
        limit.fetch().isPresent() ? limit.fetch().getAsLong() == 0 : limit.offset() == 0;
    // Rows that tie on every column are the same row to any reader.
    return !takesNoneOrAll
        && !sorted.containsAll(Util.range(limit.width()))
        && !Dependencies.identify(sorted, limit.input());
  }

  static boolean isOpen(Windowing window, RexOver call) {
    return OrderDependence.seesTies(call)
        && !Dependencies.identify(sortedColumns(call), window.input());
  }

  static boolean isOpen(Aggregation aggregation, AggregateCall call) {
    List<Integer> sorted = call.getCollation().getKeys();
    return OrderDependence.mattersTo(call.getAggregation())
        && (call.getArgList().isEmpty() || !sorted.containsAll(call.getArgList()))
        && !Dependencies.identify(Sql.concat(aggregation.groups(), sorted), aggregation.input());
  }

  /** The attributes on which the rows that tie in a window agree. */
  static List<Integer> sortedColumns(RexOver call) {
    return Windowing.keys(call).stream()
        .filter(RexInputRef.class::isInstance)
        .map(key -> ((RexInputRef) key).getIndex())
        .toList();
  }

  static Optional<String> at(TrackedRel node) {
    if (node instanceof Opaque opaque) {
      return opaque.sql().mentions().openChoice();
    }
    if (node instanceof Limit limit && isOpen(limit)) {
      return Optional.of("LIMIT");
    }
    Stream<SqlOperator> functions = Stream.of();
    if (node instanceof Windowing window) {
      functions =
          window.calls().stream().filter(call -> isOpen(window, call)).map(RexOver::getOperator);
    } else if (node instanceof Aggregation aggregation) {
      functions =
          aggregation.calls().stream()
              .filter(call -> isOpen(aggregation, call))
              .map(AggregateCall::getAggregation);
    }
    return functions
        .findFirst()
        .map(function -> SourceAggregate.functionName(function).toUpperCase(Locale.ROOT));
  }
}
