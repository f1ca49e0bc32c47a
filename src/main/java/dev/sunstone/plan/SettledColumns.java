package dev.sunstone.plan;

import dev.sunstone.parse.SourceAggregate;
import java.util.List;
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
 * whatever its volatile functions give.
 */
public final class SettledColumns {
  /**
   * A tie under ROW_NUMBER can be seen in two ways: the rows stay and swap their numbers, or the
   * numbers stay and swap their rows. Only the second survives a filter on the number.
   */
  private final boolean numbersStay;

  private SettledColumns(boolean numbersStay) {
    this.numbersStay = numbersStay;
  }

  /**
   * Lists of attributes, each of which holds the same bag of values in every evaluation. An empty
   * one settles the number of rows alone. There is none if even that is open.
   */
  public static List<List<Integer>> of(TrackedRel plan) {
    return Stream.of(false, true)
        .flatMap(numbersStay -> new SettledColumns(numbersStay).open(plan).stream())
        .map(open -> ImmutableBitSet.range(plan.width()).except(open).asList())
        .distinct()
        .toList();
  }

  /** The attributes that a choice can change, or nothing if it can change the number of rows. */
  private Optional<ImmutableBitSet> open(TrackedRel node) {
    ImmutableBitSet in = ImmutableBitSet.of();
    int offset = 0;
    for (TrackedRel child : node.children()) {
      Optional<ImmutableBitSet> own = open(child);
      if (own.isEmpty()) {
        return own;
      }
      in = in.union(own.get().shift(offset));
      offset += node instanceof UnionAll ? 0 : child.width();
    }
    return decidesRows(node, in) ? Optional.empty() : Optional.of(cells(node, in));
  }

  private static boolean decidesRows(TrackedRel node, ImmutableBitSet in) {
    return (node instanceof FilterBoolean && in.get(node.width() - 1))
        || (node instanceof OuterJoin join && varies(join.condition(), in))
        || (node instanceof Aggregation grouped && reads(grouped.groups(), in))
        || (node instanceof SetOperation && !in.isEmpty());
  }

  /** Takes the open attributes of the node's inputs, side by side. */
  private ImmutableBitSet cells(TrackedRel node, ImmutableBitSet in) {
    if (node instanceof AddAttribute add) {
      return in.setIf(node.width() - 1, varies(add.function(), in));
    } else if (node instanceof AddBoolean add) {
      return in.setIf(node.width() - 1, reads(add.operands(), in));
    } else if (node instanceof DropAttribute drop) {
      return where(node, at -> in.get(drop.kept().get(at)));
    } else if (node instanceof Aggregation grouped) {
      int keys = grouped.groups().size();
      return where(node, at -> at >= keys && varies(grouped, grouped.calls().get(at - keys), in));
    } else if (node instanceof Windowing window) {
      return window(window, in);
    } else if (node instanceof Limit limit) {
      List<Integer> sorted = RelCollations.ordinals(limit.order());
      if (reads(sorted, in)) {
        return ImmutableBitSet.range(node.width());
      }
      return OpenChoices.isOpen(limit) ? where(node, at -> !sorted.contains(at)) : in;
    }
    return where(node, in::get);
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
