package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceAggregate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * What two right evaluations of a plan must agree on, however they settle its open choices and
 * whatever its volatile functions give. For each node it finds the attributes that a choice can
 * change, or nothing if it can change the number of rows.
 */
public final class SettledColumns implements TrackedVisitor<Optional<ImmutableBitSet>> {
  /**
   * A tie under ROW_NUMBER can be seen in two ways: the rows stay and swap their numbers, or the
   * numbers stay and swap their rows. Only the second survives a filter on the number.
   */
  private final boolean numbersStay;

  private final Map<TrackedRel, Optional<ImmutableBitSet>> known = new HashMap<>();

  private SettledColumns(boolean numbersStay) {
    this.numbersStay = numbersStay;
  }

  /**
   * Lists of attributes, each of which holds the same bag of values in every evaluation. An empty
   * one settles the number of rows alone. There is none if even that is open.
   */
  public static List<List<Integer>> of(TrackedRel plan) {
    return Stream.of(false, true)
        .flatMap(numbersStay -> plan.accept(new SettledColumns(numbersStay)).stream())
        .map(open -> ImmutableBitSet.range(plan.width()).except(open).asList())
        .distinct()
        .toList();
  }

  @Override
  public Optional<ImmutableBitSet> visit(Scan node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Constants node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Named node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Opaque node) {
    return given(node)
        .filter(
            in ->
                in.isEmpty()
                    && OpenChoices.at(node).isEmpty()
                    && node.sql().mentions().volatileFunction().isEmpty());
  }

  @Override
  public Optional<ImmutableBitSet> visit(OwnFlags node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(AddAttribute node) {
    return given(node).map(in -> in.setIf(node.width() - 1, varies(node.function(), in)));
  }

  @Override
  public Optional<ImmutableBitSet> visit(AddBoolean node) {
    return given(node).map(in -> in.setIf(node.width() - 1, reads(node.operands(), in)));
  }

  @Override
  public Optional<ImmutableBitSet> visit(FilterBoolean node) {
    return given(node).filter(in -> !in.get(node.width() - 1));
  }

  @Override
  public Optional<ImmutableBitSet> visit(DropAttribute node) {
    return given(node).map(in -> where(node, at -> in.get(node.kept().get(at))));
  }

  @Override
  public Optional<ImmutableBitSet> visit(CrossProduct node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Collapse node) {
    return given(node).map(in -> where(node, in::get));
  }

  @Override
  public Optional<ImmutableBitSet> visit(OuterJoin node) {
    return given(node).filter(in -> !varies(node.condition(), in));
  }

  @Override
  public Optional<ImmutableBitSet> visit(Aggregation node) {
    int keys = node.groups().size();
    return given(node)
        .filter(in -> !reads(node.groups(), in))
        .map(in -> where(node, at -> at >= keys && varies(node, node.calls().get(at - keys), in)));
  }

  @Override
  public Optional<ImmutableBitSet> visit(UnionAll node) {
    return given(node);
  }

  @Override
  public Optional<ImmutableBitSet> visit(SetOperation node) {
    return given(node).filter(ImmutableBitSet::isEmpty);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Windowing node) {
    return given(node).map(in -> window(node, in));
  }

  @Override
  public Optional<ImmutableBitSet> visit(Unnest node) {
    return given(node)
        .filter(in -> node.expressions().stream().noneMatch(call -> varies(call, in)));
  }

  @Override
  public Optional<ImmutableBitSet> visit(Limit node) {
    List<Integer> sorted = RelCollations.ordinals(node.order());
    return given(node)
        .map(
            in ->
                reads(sorted, in)
                    ? ImmutableBitSet.range(node.width())
                    : OpenChoices.isOpen(node) ? where(node, at -> !sorted.contains(at)) : in);
  }

  @Override
  public Optional<ImmutableBitSet> visit(Port node) {
    return given(node);
  }

  /** The open attributes of the node's inputs: side by side, or on top of each other in a union. */
  private Optional<ImmutableBitSet> given(TrackedRel node) {
    ImmutableBitSet in = ImmutableBitSet.of();
    int offset = 0;
    for (TrackedRel child : node.children()) {
      Optional<ImmutableBitSet> own =
          known.containsKey(child) ? known.get(child) : child.accept(this);
      known.put(child, own);
      if (own.isEmpty()) {
        return own;
      }
      in = in.union(own.get().shift(offset));
      offset += node instanceof UnionAll ? 0 : child.width();
    }
    return Optional.of(in);
  }

  private ImmutableBitSet window(Windowing window, ImmutableBitSet in) {
    int first = window.input().width();
    for (Ord<RexOver> call : Ord.zip(window.calls())) {
      if (numbersStay
          && SourceAggregate.functionName(call.e.getOperator()).equals("row_number")
          && !varies(call.e, in)
          && OpenChoices.isOpen(window, call.e)) {
        List<Integer> sorted = OpenChoices.sortedColumns(call.e);
        return where(window, at -> at != first + call.i && !sorted.contains(at));
      }
    }
    return where(
        window,
        at ->
            at < first
                ? in.get(at)
                : varies(window.calls().get(at - first), in)
                    || OpenChoices.isOpen(window, window.calls().get(at - first)));
  }

  private static boolean varies(Aggregation node, AggregateCall call, ImmutableBitSet in) {
    return reads(call.getArgList(), in)
        || reads(call.getCollation().getKeys(), in)
        || (call.hasFilter() && in.get(call.filterArg))
        || OpenChoices.isOpen(node, call);
  }

  private static boolean varies(RexNode expression, ImmutableBitSet in) {
    return !RexUtil.isDeterministic(expression) || reads(ExpressionSql.columnsOf(expression), in);
  }

  private static boolean reads(List<Integer> attributes, ImmutableBitSet in) {
    return attributes.stream().anyMatch(in::get);
  }

  private static ImmutableBitSet where(TrackedRel node, Predicate<Integer> isOpen) {
    return ImmutableBitSet.of(Util.range(node.width()).stream().filter(isOpen).toList());
  }
}
