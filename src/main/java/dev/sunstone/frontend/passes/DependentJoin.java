package dev.sunstone.frontend.passes;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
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
final class DependentJoin {
  private final RelBuilder builder;

  private final RelNode outer;
  private final Set<CorrelationId> variables;

  DependentJoin(RelBuilder builder, RelNode outer, Set<CorrelationId> variables) {
    this.builder = builder;

    this.outer = outer;
    this.variables = variables;
  }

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
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                builder
                    .getRexBuilder()
                    .makeCall(
                        SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                        builder.field(2, 0, columns.get(i)),
                        builder.field(2, 1, i)))
        .toList();
  }
}
