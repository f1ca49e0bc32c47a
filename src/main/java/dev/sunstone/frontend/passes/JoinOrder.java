package dev.sunstone.frontend.passes;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Reorders inner joins so that none is a needless product.
 *
 * <p>Before: {@code (a x b) JOIN c ON a.k = c.k AND b.j = c.j}, as {@code FROM a, b, c} gives.
 * After: {@code (a JOIN c) JOIN b}, with the columns put back in order. Inner joins commute, so the
 * rows are the same. The written order is kept wherever it is already connected.
 */
public final class JoinOrder {
  private final RelBuilder builder;
  private final List<RelNode> inputs = new ArrayList<>();
  private final List<ImmutableBitSet> columns = new ArrayList<>();
  private final List<RexNode> conditions = new ArrayList<>();

  private JoinOrder(RelBuilder builder) {
    this.builder = builder;
  }

  public static RelNode connect(RelNode plan, RelBuilder builder) {
    if (!isInnerJoin(plan)) {
      return plan.getInputs().isEmpty()
          ? plan
          : plan.copy(
              plan.getTraitSet(),
              plan.getInputs().stream().map(input -> connect(input, builder)).toList());
    }
    JoinOrder joins = new JoinOrder(builder);
    joins.flatten(plan, 0);
    return joins.rebuild(plan.getRowType().getFieldNames());
  }

  private static boolean isInnerJoin(RelNode node) {
    return node instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER;
  }

  private void flatten(RelNode node, int offset) {
    if (isInnerJoin(node)) {
      Join join = (Join) node;
      flatten(join.getLeft(), offset);
      flatten(join.getRight(), offset + join.getLeft().getRowType().getFieldCount());
      // An equality that every arm of an OR repeats is still a join key.
      conditions.addAll(
          RelOptUtil.conjunctions(
              RexUtil.pullFactors(
                  builder.getRexBuilder(), RexUtil.shift(join.getCondition(), offset))));
    } else {
      inputs.add(connect(node, builder));
      columns.add(ImmutableBitSet.range(offset, offset + node.getRowType().getFieldCount()));
    }
  }

  private RelNode rebuild(List<String> names) {
    List<Integer> waiting = new ArrayList<>(Util.range(inputs.size()));
    List<Integer> order = new ArrayList<>();
    while (!waiting.isEmpty()) {
      ImmutableBitSet joined = ImmutableBitSet.of(order);
      Integer next =
          waiting.stream()
              .filter(i -> connects(joined, columns.get(i)))
              .findFirst()
              .orElse(waiting.get(0));
      waiting.remove(next);
      order.addAll(columns.get(next).asList());
      builder.push(inputs.get(next));
      if (waiting.size() < inputs.size() - 1) {
        builder.join(JoinRelType.INNER, builder.literal(true));
      }
    }
    Mappings.TargetMapping moved = Mappings.target(order::indexOf, order.size(), order.size());
    builder.filter(ImmutableList.copyOf(RexUtil.apply(moved, conditions)));
    return builder.project(builder.fields(Mappings.asListNonNull(moved)), names).build();
  }

  private boolean connects(ImmutableBitSet joined, ImmutableBitSet candidate) {
    return conditions.stream()
        .filter(test -> test.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM)))
        .map(RelOptUtil.InputFinder::bits)
        .anyMatch(
            read ->
                read.intersects(joined)
                    && read.intersects(candidate)
                    && joined.union(candidate).contains(read));
  }
}
