package dev.sunstone.frontend;

import com.google.common.collect.ImmutableList;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.passes.Generate;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Hands a sub-query's ORDER BY to the operators above it that take their rows as they come.
 *
 * <p>Before: {@code Limit(5, Project(id, Sort(amount, c)))}. After: {@code Project(id, Limit(5 by
 * amount, c))}, and likewise for a window or an aggregate such as {@code string_agg}. SQL does not
 * promise that order, but the databases keep it and people rely on it, so a flag on {@code amount}
 * changes the rows. No sort without a limit is left.
 *
 * <p>The order is carried through projections, filters and joins. Where it is lost before an
 * operator that would see it, the query has no plan, since the plan would not read the sort keys.
 */
final class InheritedOrder {
  private final RelBuilder builder;
  private final RexBuilder rex;

  /**
   * A node's rows, with the sort keys that it does not show after its own columns.
   *
   * @param isLost whether an ORDER BY below may still show in the rows, and is not in {@code keys}
   */
  record Ordered(RelNode rows, List<RelFieldCollation> keys, boolean isLost) {
    /** An operator that sorts by something else leaves its ties open, as it does on a table. */
    List<RelFieldCollation> after(Collection<Integer> ownKeys) {
      return RelCollations.ordinals(keys).containsAll(ownKeys)
          ? keys.stream().filter(key -> !ownKeys.contains(key.getFieldIndex())).toList()
          : List.of();
    }

    boolean isUnordered() {
      return keys.isEmpty() && !isLost;
    }
  }

  InheritedOrder(RelBuilder builder) {
    this.builder = builder;
    this.rex = builder.getRexBuilder();
  }

  /** Whether any operator of the plan, or of its sub-queries, may see the order of its input. */
  static boolean hasReader(RelNode node) {
    boolean[] found = {
      (node instanceof Sort sort && isLimit(sort))
          || (node instanceof Aggregate aggregate && seesOrder(aggregate))
    };
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            found[0] |= seesOrder(over);
            return super.visitOver(over);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            found[0] |= hasReader(subQuery.rel);
            return super.visitSubQuery(subQuery);
          }
        });
    return found[0] || node.getInputs().stream().anyMatch(InheritedOrder::hasReader);
  }

  RelNode apply(RelNode node) {
    return rewrite(node, false).rows();
  }

  /** Hidden keys are added only if {@code isWanted}, which says that something above sees them. */
  Ordered rewrite(RelNode original, boolean isWanted) {
    RelNode node = Optimiser.withSubQueries(original, this::apply);
    if (node instanceof Sort sort) {
      return sort(sort, isWanted);
    } else if (node instanceof Project project) {
      return project(project, isWanted);
    } else if (node instanceof Filter filter) {
      Ordered in = rewrite(filter.getInput(), isWanted);
      return new Ordered(filter.copy(filter.getTraitSet(), List.of(in.rows)), in.keys, in.isLost);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate, isWanted);
    } else if (isWanted && node instanceof LogicalJoin join && join.getVariablesSet().isEmpty()) {
      return join(join);
    } else if (isWanted && node instanceof Read read && sorting(read) != Sorting.NONE) {
      Definition.InOrder order = read.definition().orElseThrow().inOrder();
      Read rows = order.wider().map(read::widened).orElse(read);
      List<RelFieldCollation> keys =
          order.keys().stream()
              .map(key -> key.withFieldIndex(rows.columns().indexOf(key.getFieldIndex())))
              .toList();
      return keys.stream().allMatch(key -> key.getFieldIndex() >= 0)
          ? new Ordered(rows, keys, order.isLost())
          : new Ordered(read, List.of(), true);
    }
    RelNode rows = Optimiser.withInputs(node, this::apply);
    return new Ordered(rows, List.of(), isWanted && hasPlainSort(node));
  }

  private Ordered sort(Sort sort, boolean isWanted) {
    List<RelFieldCollation> own = sort.getCollation().getFieldCollations();
    if (!isLimit(sort)) {
      return new Ordered(apply(sort.getInput()), isWanted ? own : List.of(), false);
    }
    Ordered in = rewrite(sort.getInput(), true);
    if (own.isEmpty()) {
      requireKept(in, "LIMIT");
    }
    List<RelFieldCollation> keys = Sql.concat(own, in.after(RelCollations.ordinals(own)));
    RelNode limit = LogicalSort.create(in.rows, RelCollations.of(keys), sort.offset, sort.fetch);
    if (isWanted) {
      return new Ordered(limit, keys, false);
    }
    builder
        .push(limit)
        .project(builder.fields(Util.range(width(sort))), sort.getRowType().getFieldNames());
    return new Ordered(builder.build(), List.of(), false);
  }

  private Ordered project(Project project, boolean isWanted) {
    Ordered in = rewrite(project.getInput(), isWanted || project.containsOver());
    List<RexNode> items =
        new ArrayList<>(
            new RexShuttle() {
              @Override
              public RexNode visitOver(RexOver over) {
                return seesOrder(over) && !in.isUnordered() ? window(over, in) : over;
              }
            }.apply(project.getProjects()));
    List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : isWanted ? in.keys : List.<RelFieldCollation>of()) {
      RexNode column = rex.makeInputRef(in.rows, key.getFieldIndex());
      if (!items.contains(column)) {
        items.add(column);
        names.add(in.rows.getRowType().getFieldNames().get(key.getFieldIndex()));
      }
      keys.add(key.withFieldIndex(items.indexOf(column)));
    }
    List<String> apart = SqlValidatorUtil.uniquify(names, true);
    RelNode rows =
        LogicalProject.create(in.rows, List.of(), items, apart, project.getVariablesSet());
    return new Ordered(rows, keys, isWanted && in.isLost);
  }

  private RexNode window(RexOver call, Ordered in) {
    RexWindow window = call.getWindow();
    boolean isByRows = window.isRows() || OrderDependence.readsPlace(call.getOperator());
    List<RexFieldCollation> keys = new ArrayList<>(window.orderKeys);
    keys.removeIf(key -> isConstant(key.left));
    if (keys.isEmpty()) {
      String function = SourceAggregate.functionName(call.getOperator());
      requireKept(in, function);
      if (call.isDistinct()
          || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER
          || !(isByRows || OrderDependence.mattersTo(call.getOperator()))) {
        throw lost(function);
      }
    } else if (!isByRows
        || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER
        || !keys.stream().allMatch(key -> key.left instanceof RexInputRef)) {
      // One more sort key would change which rows are peers, and so the frame.
      return call;
    }
    in.after(keys.stream().map(key -> ((RexInputRef) key.left).getIndex()).toList())
        .forEach(key -> keys.add(windowKey(in.rows, key)));
    // With no ORDER BY all rows are peers, so a RANGE is the whole partition.
    return rex.makeOver(
        call.getType(),
        call.getAggOperator(),
        call.getOperands(),
        window.partitionKeys,
        ImmutableList.copyOf(keys),
        isByRows ? window.getLowerBound() : RexWindowBounds.UNBOUNDED_PRECEDING,
        isByRows ? window.getUpperBound() : RexWindowBounds.UNBOUNDED_FOLLOWING,
        window.getExclude(),
        true,
        true,
        false,
        false,
        call.ignoreNulls());
  }

  /** {@code ORDER BY (SELECT NULL)} is how people say that the rows are to stay as they come. */
  private static boolean isConstant(RexNode key) {
    if (key instanceof RexSubQuery query) {
      return query.rel instanceof Project project
          && project.getInput() instanceof Values
          && project.getProjects().stream().allMatch(InheritedOrder::isConstant);
    }
    return SourceOperator.constant(key).isPresent() && RexUtil.isDeterministic(key);
  }

  private RexFieldCollation windowKey(RelNode rows, RelFieldCollation key) {
    Set<SqlKind> flags =
        EnumSet.of(
            key.nullDirection == RelFieldCollation.NullDirection.FIRST
                ? SqlKind.NULLS_FIRST
                : SqlKind.NULLS_LAST);
    if (key.getDirection().isDescending()) {
      flags.add(SqlKind.DESCENDING);
    }
    return new RexFieldCollation(rex.makeInputRef(rows, key.getFieldIndex()), flags);
  }

  private Ordered aggregate(Aggregate aggregate, boolean isWanted) {
    Ordered in = rewrite(aggregate.getInput(), seesOrder(aggregate));
    List<AggregateCall> calls = Sql.map(aggregate.getAggCallList(), call -> ordered(call, in));
    ImmutableBitSet groups = aggregate.getGroupSet();
    RelNode rows =
        aggregate.copy(aggregate.getTraitSet(), in.rows, groups, aggregate.getGroupSets(), calls);
    return new Ordered(rows, List.of(), isWanted && !groups.isEmpty() && hasPlainSort(aggregate));
  }

  private static boolean seesOrder(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .anyMatch(call -> OrderDependence.mayMatterTo(call.getAggregation()));
  }

  private static AggregateCall ordered(AggregateCall call, Ordered in) {
    if (in.isUnordered() || !OrderDependence.mayMatterTo(call.getAggregation())) {
      return call;
    }
    String function = SourceAggregate.functionName(call.getAggregation());
    List<RelFieldCollation> own = call.getCollation().getFieldCollations();
    boolean takesOrder =
        OrderDependence.mattersTo(call.getAggregation())
            && !call.isDistinct()
            && !function.equals("mode");
    // Whoever writes ANY_VALUE has said that any row will do.
    if (own.isEmpty() && (!takesOrder || (in.isLost && !function.equals("any_value")))) {
      throw lost(function);
    }
    return takesOrder
        ? call.withCollation(
            RelCollations.of(Sql.concat(own, in.after(RelCollations.ordinals(own)))))
        : call;
  }

  /** A join keeps the order of the side that it streams. The result shows if that is the left. */
  private Ordered join(LogicalJoin join) {
    Ordered left = rewrite(join.getLeft(), true);
    Ordered right = rewrite(join.getRight(), true);
    int shown = width(join.getLeft());
    int hidden = width(left.rows) - shown;
    RexNode on = RexUtil.shift(join.getCondition(), shown, hidden);
    builder.push(
        join.copy(join.getTraitSet(), on, left.rows, right.rows, join.getJoinType(), false));
    List<Integer> columns =
        Stream.of(
                Util.range(shown),
                Util.range(shown + hidden, builder.fields().size()),
                Util.range(shown, shown + hidden))
            .flatMap(List::stream)
            .toList();
    List<RelFieldCollation> keys =
        Stream.concat(
                left.keys.stream(),
                right.keys.stream()
                    .map(key -> key.withFieldIndex(shown + hidden + key.getFieldIndex())))
            .map(key -> key.withFieldIndex(columns.indexOf(key.getFieldIndex())))
            .toList();
    return new Ordered(
        builder.project(builder.fields(columns)).build(), keys, left.isLost || right.isLost);
  }

  private static void requireKept(Ordered in, String reader) {
    if (in.isLost) {
      throw lost(reader);
    }
  }

  private static Unplannable lost(String reader) {
    return new Unplannable(
        "the plan cannot carry a sub-query's ORDER BY, or the order of a list, to the "
            + reader.toUpperCase(Locale.ROOT)
            + " above it, which an ORDER BY of its own would settle");
  }

  private static boolean seesOrder(RexOver call) {
    RexWindow window = call.getWindow();
    return OrderDependence.mayMatterTo(call.getOperator())
        || (window.isRows()
            && !(window.getLowerBound().isUnbounded() && window.getUpperBound().isUnbounded()));
  }

  /**
   * A list's elements count as sorted. A sort with a limit does not: the plan reads its keys
   * anyway.
   */
  private static boolean hasPlainSort(RelNode node) {
    if (node instanceof Read read) {
      return sorting(read) == Sorting.PLAIN;
    }
    return node instanceof Sort sort
        ? !isLimit(sort)
        : node instanceof Generate
            || node.getInputs().stream().anyMatch(InheritedOrder::hasPlainSort);
  }

  private static Sorting sorting(Read read) {
    return read.definition().map(Definition::sorting).orElse(Sorting.NONE);
  }

  private static boolean isLimit(Sort sort) {
    return sort.fetch != null || sort.offset != null;
  }

  private static int width(RelNode node) {
    return node.getRowType().getFieldCount();
  }
}
