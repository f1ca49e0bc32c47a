package dev.sunstone.frontend;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.sunstone.frontend.passes.Generate;
import java.util.Set;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.MappingType;
import org.apache.calcite.util.mapping.Mappings;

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

  /**
   * Calcite finds this by reflection. It has no row without a field, so that is given a constant.
   */
  public TrimResult trimFields(Read read, ImmutableBitSet used, Set<RelDataTypeField> extra) {
    int width = read.getRowType().getFieldCount();
    Read narrowed = read.narrowed(used.asList());
    return used.isEmpty()
        ? dummyProject(width, narrowed)
        : result(narrowed, createMapping(used, width));
  }

  /** Every call stays, since it decides how many rows there are. */
  public TrimResult trimFields(
      Generate generate, ImmutableBitSet used, Set<RelDataTypeField> extra) {
    int width = generate.getInput().getRowType().getFieldCount();
    TrimResult input =
        trimChild(
            generate,
            generate.getInput(),
            used.intersect(ImmutableBitSet.range(width))
                .union(RelOptUtil.InputFinder.bits(generate.generators(), null)),
            extra);
    Generate trimmed =
        new Generate(
            input.left, ImmutableList.copyOf(RexUtil.apply(input.right, generate.generators())));
    Mapping mapping =
        Mappings.create(
            MappingType.INVERSE_SURJECTION,
            generate.getRowType().getFieldCount(),
            trimmed.getRowType().getFieldCount());
    input.right.forEach(pair -> mapping.set(pair.source, pair.target));
    Util.range(generate.generators().size())
        .forEach(i -> mapping.set(width + i, input.left.getRowType().getFieldCount() + i));
    return result(trimmed, mapping);
  }

  private void count(RelNode node) {
    if (node instanceof Aggregate) {
      aggregates.add(node.getRelDigest());
    }
    node.getInputs().forEach(this::count);
  }
}
