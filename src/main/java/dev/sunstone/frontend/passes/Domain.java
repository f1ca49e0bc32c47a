package dev.sunstone.frontend.passes;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Pushes a {@link DependentJoin}'s domain down a query. Each result has the domain's columns first.
 */
final class Domain extends RexShuttle {
  private final RelBuilder builder;
  private final RexBuilder rex;
  private final RelNode values;
  private final ImmutableBitSet outerColumns;
  private final Set<CorrelationId> variables;
  private final int width;

  Domain(
      RelBuilder builder,
      RelNode values,
      ImmutableBitSet outerColumns,
      Set<CorrelationId> variables) {
    this.builder = builder;
    this.rex = builder.getRexBuilder();
    this.values = values;
    this.outerColumns = outerColumns;
    this.variables = variables;
    this.width = outerColumns.cardinality();
  }

  RelNode push(RelNode node) {
    if (!readsOuter(node)) {
      return SemiJoins.product(builder, values, node);
    } else if (node instanceof Filter filter) {
      return builder
          .push(push(filter.getInput()))
          .filter(filter.getCondition().accept(this))
          .build();
    } else if (node instanceof Project project) {
      builder.push(push(project.getInput()));
      List<String> names =
          Sql.concat(values.getRowType().getFieldNames(), project.getRowType().getFieldNames());
      return builder.project(Iterables.concat(own(), apply(project.getProjects())), names).build();
    } else if (node instanceof Generate generate) {
      return new Generate(push(generate.getInput()), apply(generate.generators()));
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof Sort sort) {
      return limit(sort);
    } else if (node instanceof LogicalJoin join) {
      return join(join);
    } else if (node instanceof SetOp operation) {
      return operation.copy(
          operation.getTraitSet(), operation.getInputs().stream().map(this::push).toList());
    }
    throw new Unplannable("the plan cannot decorrelate " + node.getRelTypeName());
  }

  @Override
  public RexNode visitInputRef(RexInputRef column) {
    return new RexInputRef(width + column.getIndex(), column.getType());
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    return access.getReferenceExpr() instanceof RexCorrelVariable variable
            && variables.contains(variable.id)
        ? rex.makeInputRef(values, outerColumns.indexOf(access.getField().getIndex()))
        : access;
  }

  @Override
  public RexWindow visitWindow(RexWindow original) {
    RexWindow window = super.visitWindow(original);
    return rex.makeWindow(
        ImmutableList.copyOf(Iterables.concat(own(), window.partitionKeys)),
        window.orderKeys,
        window.getLowerBound(),
        window.getUpperBound(),
        window.isRows(),
        window.getExclude());
  }

  private boolean readsOuter(RelNode node) {
    return !Collections.disjoint(RelOptUtil.getVariablesUsed(node), variables);
  }

  private List<RexNode> own() {
    return List.copyOf(rex.identityProjects(values.getRowType()));
  }

  /**
   * A whole-table aggregate has a row even for a value with no input. So each value gets a row of
   * NULLs, which every call filters out.
   */
  private RelNode aggregate(Aggregate aggregate) {
    if (aggregate.hasEmptyGroup() && aggregate.getGroupSets().size() > 1) {
      return push(apart(aggregate));
    }
    builder.push(push(aggregate.getInput()));
    int inputWidth = aggregate.getInput().getRowType().getFieldCount();
    Mappings.TargetMapping shift = Mappings.target(i -> i + width, inputWidth, inputWidth + width);
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream().map(call -> call.transform(shift)).toList();
    if (aggregate.hasEmptyGroup()) {
      builder.projectPlus(builder.alias(builder.literal(true), "(has a match)"));
      List<RexNode> blanks = new ArrayList<>(own());
      for (RexNode column : Util.skip(builder.fields(), width)) {
        boolean isFilter = column.getType().getSqlTypeName() == SqlTypeName.BOOLEAN;
        blanks.add(isFilter ? builder.literal(false) : rex.makeNullLiteral(column.getType()));
      }
      builder.push(values).project(blanks).union(true);
      calls =
          calls.stream()
              .map(call -> call.hasFilter() ? call : call.withFilter(width + inputWidth))
              .toList();
    }
    UnaryOperator<ImmutableBitSet> withDomain =
        set -> set.shift(width).union(ImmutableBitSet.range(width));
    RelNode input = builder.build();
    ImmutableBitSet groups = withDomain.apply(aggregate.getGroupSet());
    return LogicalAggregate.create(
        input,
        List.of(),
        groups,
        aggregate.getGroupSets().stream().map(withDomain).toList(),
        calls.stream().map(call -> retyped(call, input, groups)).toList());
  }

  /** Grouping sets as a union, so that the grand total is an aggregate of its own. */
  private RelNode apart(Aggregate aggregate) {
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      List<AggregateCall> calls =
          aggregate.getAggCallList().stream()
              .filter(call -> call.getAggregation().getKind() != SqlKind.GROUPING)
              .map(call -> retyped(call, aggregate.getInput(), set))
              .toList();
      builder.push(LogicalAggregate.create(aggregate.getInput(), List.of(), set, null, calls));
      List<RexNode> columns = new ArrayList<>();
      for (int key : aggregate.getGroupSet()) {
        columns.add(
            set.get(key)
                ? builder.field(set.indexOf(key))
                : rex.makeNullLiteral(
                    aggregate.getRowType().getFieldList().get(columns.size()).getType()));
      }
      int result = set.cardinality();
      for (AggregateCall call : aggregate.getAggCallList()) {
        boolean isGrouping = call.getAggregation().getKind() == SqlKind.GROUPING;
        columns.add(
            isGrouping
                ? rex.makeBigintLiteral(BigDecimal.valueOf(SourceAggregate.grouping(call, set)))
                : builder.field(result++));
      }
      builder.project(columns, aggregate.getRowType().getFieldNames());
    }
    return builder.union(true, aggregate.getGroupSets().size()).build();
  }

  private static AggregateCall retyped(AggregateCall call, RelNode input, ImmutableBitSet groups) {
    // Calcite derives the type anew only if it is told that something has changed.
    return call.adaptTo(
        input, call.getArgList(), call.filterArg, !groups.isEmpty(), groups.isEmpty());
  }

  /** A limit applies to each value's rows, so it becomes a filter on their numbers. */
  private RelNode limit(Sort sort) {
    builder.push(push(sort.getInput()));
    List<RexNode> columns = builder.fields();
    RexNode place =
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .partitionBy(own())
            .orderBy(builder.fields(RelCollations.shift(sort.getCollation(), width)))
            .rowsBetween(RexWindowBounds.UNBOUNDED_PRECEDING, RexWindowBounds.CURRENT_ROW)
            .as("place");
    builder.projectPlus(place);
    long offset = sort.offset == null ? 0 : RexLiteral.longValue(sort.offset);
    RexNode number = builder.field(columns.size());
    if (offset > 0) {
      builder.filter(builder.greaterThan(number, builder.literal(offset)));
    }
    if (sort.fetch != null) {
      builder.filter(
          builder.lessThanOrEqual(
              number, builder.literal(offset + RexLiteral.longValue(sort.fetch))));
    }
    return builder.project(columns).build();
  }

  /**
   * The right side needs the domain too if it reads the outer row, or if its unmatched rows are
   * kept.
   */
  private RelNode join(LogicalJoin join) {
    JoinRelType type = join.getJoinType();
    builder.push(push(join.getLeft()));
    if (!readsOuter(join.getRight()) && !type.generatesNullsOnLeft()) {
      return builder.push(join.getRight()).join(type, join.getCondition().accept(this)).build();
    }
    int left = builder.fields().size();
    builder.push(push(join.getRight()));
    List<RexNode> conditions = new ArrayList<>(DependentJoin.agree(builder, Util.range(width)));
    conditions.add(RexUtil.shift(join.getCondition().accept(this), left, width));
    builder.join(type, conditions);
    if (!type.projectsRight()) {
      return builder.build();
    }
    List<RexNode> columns = new ArrayList<>(builder.fields());
    for (int i = 0; i < width; i++) {
      RexNode ofRight = columns.remove(left);
      if (type.generatesNullsOnLeft()) {
        List<RexNode> either = List.of(columns.get(i), ofRight);
        columns.set(i, rex.makeCall(ofRight.getType(), SqlStdOperatorTable.COALESCE, either));
      }
    }
    return builder.project(columns).build();
  }
}
