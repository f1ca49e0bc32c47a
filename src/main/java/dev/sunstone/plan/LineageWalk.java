package dev.sunstone.plan;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.ColumnLineage.Origin;
import dev.sunstone.plan.ColumnLineage.Use;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Finds the {@link ColumnLineage} of each operator from that of its inputs, side by side. */
final class LineageWalk implements TrackedVisitor<ColumnLineage> {
  private final @Nullable Function<LabelledTable, List<InputColumn>> choosing;
  private final Map<TrackedRel, ColumnLineage> known = new HashMap<>();

  LineageWalk(@Nullable Function<LabelledTable, List<InputColumn>> choosing) {
    this.choosing = choosing;
  }

  @Override
  public ColumnLineage visit(Scan node) {
    LabelledTable table = node.table();
    List<InputColumn> chosenBy = choosing == null ? List.of() : choosing.apply(table);
    return new ColumnLineage(
        Sql.map(node.columns(), at -> Set.of(new Origin(new InputColumn(table, at), Use.IDENTITY))),
        ImmutableSet.copyOf(Sql.map(chosenBy, column -> new Origin(column, Use.FILTER))));
  }

  @Override
  public ColumnLineage visit(Constants node) {
    return new ColumnLineage(Collections.nCopies(node.width(), Set.of()), Set.of());
  }

  @Override
  public ColumnLineage visit(Named node) {
    return choosing == null ? node.lineage() : carried(node, Set.of());
  }

  @Override
  public ColumnLineage visit(Opaque node) {
    List<Integer> all = Util.range(given(node).attributes().size());
    return of(node, at -> used(node, all, Use.TRANSFORMATION), used(node, all, Use.FILTER));
  }

  @Override
  public ColumnLineage visit(OwnFlags node) {
    return carried(node, Set.of());
  }

  @Override
  public ColumnLineage visit(AddAttribute node) {
    return adding(node, at -> used(node, node.arguments(), Use.TRANSFORMATION));
  }

  @Override
  public ColumnLineage visit(AddBoolean node) {
    return adding(node, at -> used(node, node.operands(), Use.TRANSFORMATION));
  }

  @Override
  public ColumnLineage visit(FilterBoolean node) {
    Use use = node.base() instanceof CrossProduct ? Use.JOIN : Use.FILTER;
    return carried(node, used(node, List.of(node.width() - 1), use));
  }

  @Override
  public ColumnLineage visit(DropAttribute node) {
    return of(node, at -> given(node).attributes().get(node.kept().get(at)), Set.of());
  }

  @Override
  public ColumnLineage visit(CrossProduct node) {
    return carried(node, Set.of());
  }

  @Override
  public ColumnLineage visit(Collapse node) {
    return carried(node, Set.of());
  }

  @Override
  public ColumnLineage visit(OuterJoin node) {
    return carried(node, used(node, ExpressionSql.columnsOf(node.condition()), Use.JOIN));
  }

  @Override
  public ColumnLineage visit(Aggregation node) {
    int keys = node.groups().size();
    return of(
        node,
        at ->
            at < keys
                ? given(node).attributes().get(node.groups().get(at))
                : result(node, node.calls().get(at - keys)),
        used(node, node.groups(), Use.GROUP_BY));
  }

  @Override
  public ColumnLineage visit(UnionAll node) {
    return of(node, at -> inEachBranch(node, at), Set.of());
  }

  @Override
  public ColumnLineage visit(SetOperation node) {
    return of(
        node,
        at -> node.isIntersect() ? inEachBranch(node, at) : given(node).attributes().get(at),
        used(node, Util.range(2 * node.width()), Use.FILTER));
  }

  @Override
  public ColumnLineage visit(Windowing node) {
    return adding(node, at -> result(node, node.calls().get(at)));
  }

  @Override
  public ColumnLineage visit(Unnest node) {
    Function<Integer, List<Integer>> read =
        at -> ExpressionSql.columnsOf(node.expressions().get(at));
    ColumnLineage added = adding(node, at -> used(node, read.apply(at), Use.TRANSFORMATION));
    return of(node, added.attributes()::get, used(node, node.arguments(), Use.FILTER));
  }

  @Override
  public ColumnLineage visit(Limit node) {
    return carried(node, used(node, RelCollations.ordinals(node.order()), Use.SORT));
  }

  @Override
  public ColumnLineage visit(Port node) {
    return carried(node, Set.of());
  }

  /** A count of rows, which is also how EXISTS is planned, comes from what chose those rows. */
  private Set<Origin> result(Aggregation node, AggregateCall call) {
    Set<Origin> read =
        union(
            used(node, call.getArgList(), Use.AGGREGATION),
            union(
                used(node, call.hasFilter() ? List.of(call.filterArg) : List.of(), Use.FILTER),
                used(node, call.getCollation().getKeys(), Use.SORT)));
    return read.isEmpty() ? given(node).rows() : read;
  }

  private Set<Origin> result(Windowing node, RexOver call) {
    return union(
        used(node, RelOptUtil.InputFinder.bits(call.getOperands(), null).asList(), Use.AGGREGATION),
        used(node, RelOptUtil.InputFinder.bits(Windowing.keys(call), null).asList(), Use.WINDOW));
  }

  private Set<Origin> inEachBranch(TrackedRel node, int at) {
    List<Integer> branches = Util.range(node.children().size());
    return used(node, Sql.map(branches, branch -> branch * node.width() + at), Use.IDENTITY);
  }

  private ColumnLineage carried(TrackedRel node, Set<Origin> deciding) {
    return of(node, given(node).attributes()::get, deciding);
  }

  private ColumnLineage adding(TrackedRel node, Function<Integer, Set<Origin>> added) {
    List<Set<Origin>> carried = given(node).attributes();
    return of(
        node,
        at -> at < carried.size() ? carried.get(at) : added.apply(at - carried.size()),
        Set.of());
  }

  private ColumnLineage of(
      TrackedRel node, Function<Integer, Set<Origin>> attribute, Set<Origin> deciding) {
    return new ColumnLineage(
        Util.range(node.width()).stream().map(attribute).toList(),
        union(given(node).rows(), deciding));
  }

  private ColumnLineage given(TrackedRel node) {
    ColumnLineage in = known.get(node);
    if (in == null) {
      List<ColumnLineage> inputs = Sql.map(node.children(), child -> child.accept(this));
      in =
          new ColumnLineage(
              inputs.stream().flatMap(input -> input.attributes().stream()).toList(),
              inputs.stream().map(ColumnLineage::rows).reduce(Set.of(), LineageWalk::union));
      known.put(node, in);
    }
    return in;
  }

  private Set<Origin> used(TrackedRel node, List<Integer> positions, Use use) {
    return ImmutableSet.copyOf(
        positions.stream()
            .flatMap(at -> given(node).attributes().get(at).stream())
            .map(origin -> new Origin(origin.column(), Comparators.max(origin.use(), use)))
            .toList());
  }

  private static Set<Origin> union(Set<Origin> one, Set<Origin> other) {
    return Sets.union(one, other).immutableCopy();
  }
}
