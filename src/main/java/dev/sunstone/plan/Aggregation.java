package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/** Groups rows. Its attributes are the group's, then one for each call. DISTINCT has no calls. */
public final class Aggregation extends TrackedRel {
  private final List<Integer> groups;
  private final List<ImmutableBitSet> groupingSets;
  private final List<AggregateCall> calls;
  private final boolean isGroupBy;

  Aggregation(
      TrackedRel input,
      ImmutableBitSet groups,
      List<ImmutableBitSet> groupingSets,
      List<AggregateCall> calls,
      boolean isGroupBy) {
    super(
        List.of(input),
        Sql.concat(
            input.attributes(groups.asList()),
            calls.stream().map(call -> result(input, call)).toList()));
    this.groups = groups.asList();
    this.groupingSets = List.copyOf(groupingSets);
    this.calls = List.copyOf(calls);
    this.isGroupBy = isGroupBy;
  }

  static Aggregation distinct(TrackedRel input) {
    ImmutableBitSet all = ImmutableBitSet.range(input.width());
    return new Aggregation(input, all, List.of(all), List.of(), false);
  }

  private static Attribute result(TrackedRel input, AggregateCall call) {
    return Attribute.computed(
        Aliases.of(call.getName()).orElse(show(input, call)),
        input.attributes(call.getArgList()),
        input.isReached());
  }

  private static String show(TrackedRel input, AggregateCall call) {
    List<String> names = Attribute.distinctNames(input.attributes());
    return "%s(%s%s)%s%s"
        .formatted(
            SourceAggregate.functionName(call.getAggregation()).toUpperCase(Locale.ROOT),
            call.isDistinct() ? "DISTINCT " : "",
            ExpressionSql.showArguments(
                call.getAggregation(), Sql.map(call.getArgList(), names::get)),
            Sql.clause("ORDER BY", Sql.map(call.getCollation().getKeys(), names::get)),
            call.hasFilter() ? " FILTER " + names.get(call.filterArg) : "");
  }

  public List<Integer> groups() {
    return groups;
  }

  public List<ImmutableBitSet> groupingSets() {
    return groupingSets;
  }

  public List<AggregateCall> calls() {
    return calls;
  }

  /** Whether it is more than a DISTINCT, even with no call. */
  boolean isGroupBy() {
    return isGroupBy;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return input()
        .attributes(
            Stream.concat(
                    groups.stream(),
                    calls.stream().filter(AggregateCall::hasFilter).map(call -> call.filterArg))
                .toList());
  }

  @Override
  public String operator() {
    return "Aggregate";
  }

  @Override
  public String detail() {
    if (calls.isEmpty() && groupingSets.size() == 1) {
      return "DISTINCT " + input().names(groups);
    }
    String by =
        groupingSets.size() == 1
            ? input().names(groups)
            : Sql.list(groupingSets, set -> "(" + input().names(set.asList()) + ")");
    String shown =
        Sql.list(
            calls,
            call ->
                Aliases.of(call.getName()).map(name -> name + " := ").orElse("")
                    + show(input(), call));
    return shown + (groups.isEmpty() ? " over all rows" : " by " + by);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Aggregation(
        others.get(0), ImmutableBitSet.of(groups), groupingSets, calls, isGroupBy);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("groups", groupingSets, "calls", calls);
  }
}
