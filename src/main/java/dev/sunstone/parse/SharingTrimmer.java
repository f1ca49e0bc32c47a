package dev.sunstone.parse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Set;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Drops the columns that nothing reads, but keeps the copies of a repeated aggregate alike. They
 * can then be computed once, which matters when a floating-point sum is compared with its own
 * maximum.
 */
public final class SharingTrimmer extends RelFieldTrimmer {
  private final Multiset<RelDigest> aggregates = HashMultiset.create();

  SharingTrimmer(RelBuilder builder, RelNode plan) {
    super(null, builder);
    count(plan);
  }

  @Override
  public TrimResult trimFields(
      Aggregate aggregate, ImmutableBitSet used, Set<RelDataTypeField> extra) {
    boolean repeated = aggregates.count(aggregate.getRelDigest()) > 1;
    return super.trimFields(
        aggregate,
        repeated ? ImmutableBitSet.range(aggregate.getRowType().getFieldCount()) : used,
        extra);
  }

  private void count(RelNode node) {
    if (node instanceof Aggregate) {
      aggregates.add(node.getRelDigest());
    }
    node.getInputs().forEach(this::count);
  }
}
