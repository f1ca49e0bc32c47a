package dev.sunstone.frontend.passes;

import java.util.List;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Decorrelates a query, by the method of Neumann and Kemper's "Unnesting Arbitrary Queries".
 *
 * <p>Before: for each outer row, a query that reads some of its columns. After: the query is
 * computed once, for the domain of those columns, which is their distinct values, and joined back
 * on them. The domain is pushed down each operator until nothing below reads the outer row.
 */
record DependentJoin(RelBuilder builder, RelNode outer, Set<CorrelationId> variables) {
  /** The outer columns, followed by the query's. */
  RelNode join(RelNode query, JoinRelType type) {
    ImmutableBitSet read =
        ImmutableBitSet.union(
            variables.stream().map(id -> RelOptUtil.correlationColumns(id, query)).toList());
    if (read.isEmpty()) {
      return builder.push(outer).push(query).join(type, builder.literal(true)).build();
    }
    RelNode domain = builder.push(outer).aggregate(builder.groupKey(read)).build();
    builder.push(outer).push(new Domain(builder, domain, read, variables).push(query));
    builder.join(type, agree(builder, read.asList()));
    int width = outer.getRowType().getFieldCount();
    ImmutableBitSet all = ImmutableBitSet.range(builder.fields().size());
    return builder
        .project(
            builder.fields(all.except(ImmutableBitSet.range(width, width + read.cardinality()))))
        .build();
  }

  /** That these columns of the builder's second relation equal the first ones of its top one. */
  static List<RexNode> agree(RelBuilder builder, List<Integer> columns) {
    SqlOperator same = SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
    RexBuilder rex = builder.getRexBuilder();
    return Ord.zip(columns).stream()
        .map(at -> rex.makeCall(same, builder.field(2, 0, at.e), builder.field(2, 1, at.i)))
        .toList();
  }
}
