package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.Pair;

/** Adds one attribute for each of some window functions that share their partitions. */
public final class Windowing extends TrackedRel {
  private final Map<RexOver, Optional<String>> aliased;
  private final List<RexOver> calls;

  /** Takes each call with its alias, if it has one. */
  Windowing(TrackedRel input, Map<RexOver, Optional<String>> calls) {
    super(input, calls.entrySet().stream().map(own -> result(input, own.getKey(), own.getValue())));
    this.aliased = calls;
    this.calls = List.copyOf(calls.keySet());
  }

  private static Attribute result(TrackedRel input, RexOver call, Optional<String> alias) {
    Attribute result =
        Attribute.computed(
            alias.orElse(function(input, call)),
            input.attributes(ExpressionSql.columnsOf(call)),
            input.isReached());
    String function = SourceAggregate.functionName(call.getOperator());
    return function.matches("(?i)(dense_)?rank|row_number") ? result.asRank() : result;
  }

  private static String function(TrackedRel input, RexOver call) {
    List<String> operands = Sql.map(call.getOperands(), input::show);
    return SourceAggregate.functionName(call.getOperator()).toUpperCase(Locale.ROOT)
        + "("
        + ExpressionSql.showArguments(call.getOperator(), operands)
        + ")";
  }

  /** What a call's window is partitioned and sorted by. */
  static List<RexNode> keys(RexOver call) {
    return Sql.concat(call.getWindow().partitionKeys, Pair.left(call.getWindow().orderKeys));
  }

  public List<RexOver> calls() {
    return calls;
  }

  public List<RexNode> partitionKeys() {
    return calls.get(0).getWindow().partitionKeys;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    List<RexNode> keys = calls.stream().flatMap(call -> keys(call).stream()).toList();
    return attributes(RelOptUtil.InputFinder.bits(keys, null).asList());
  }

  @Override
  public String operator() {
    return "Window";
  }

  @Override
  public String detail() {
    String partition = Sql.clause("PARTITION BY", Sql.map(partitionKeys(), input()::show));
    List<String> shown = new ArrayList<>();
    for (RexOver call : calls) {
      String name = attributes().get(input().width() + shown.size()).name();
      String function = function(input(), call);
      List<String> order =
          Sql.map(
              call.getWindow().orderKeys,
              key -> input().show(key.left) + (key.getDirection().isDescending() ? " DESC" : ""));
      String window = (partition + Sql.clause("ORDER BY", order)).strip();
      shown.add((name.equals(function) ? "" : name + " := ") + function + " OVER (" + window + ")");
    }
    return Sql.list(shown);
  }

  @Override
  public List<? extends RexNode> expressions() {
    return calls;
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Windowing(others.get(0), aliased);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("calls", calls);
  }
}
