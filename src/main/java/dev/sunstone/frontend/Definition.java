package dev.sunstone.frontend;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.math.IntMath;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.passes.Generate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A port, a view, a CTE or a sub-query, planned once for all its readers. Their plans hold a {@link
 * Read} of it, so the plans of a product make one graph.
 */
public final class Definition {
  private static final AtomicLong ORDINALS = new AtomicLong();
  private static final int MOST_UNFOLDED = 1000;

  /** Rises from what is read to its readers, since a definition is made once its plan is. */
  private final long ordinal = ORDINALS.incrementAndGet();

  private final Title title;
  private final RelOptCluster cluster;
  private final RelDataType rowType;
  private final @Nullable Plan plan;
  private final @Nullable OpaqueSql opaque;
  private final Sorting sorting;
  private final int copies;
  private final Map<ImmutableBitSet, RelNode> narrowed = new HashMap<>();

  /** What the user calls it. */
  public record Title(Kind kind, String name) {
    public static final Title SUB_QUERY = new Title(Kind.SUB_QUERY, "");

    @Override
    public String toString() {
      return switch (kind) {
        case PORT -> "port " + name;
        case VIEW -> "view " + name;
        case CTE -> "CTE " + name;
        case SUB_QUERY -> "a sub-query";
      };
    }
  }

  /** Where it was written. */
  public enum Kind {
    PORT,
    VIEW,
    CTE,
    SUB_QUERY
  }

  /** The same rows, with the keys of their order after their own columns. */
  record InOrder(Optional<Definition> wider, List<RelFieldCollation> keys, boolean isLost) {
    static final InOrder LOST = new InOrder(Optional.empty(), List.of(), true);
  }

  /** Its logical plan with no sub-query left, and the same once it is optimised. */
  record Plan(
      RelNode flat,
      RelNode optimised,
      Optimiser optimiser,
      Supplier<InOrder> inOrder,
      boolean sortsInside) {
    Stream<Definition> reads() {
      return Read.in(flat).flatMap(read -> read.definition().stream());
    }
  }

  Definition(Title title, RelDataType rowType, Plan plan, Sorting own) {
    this.title = title;
    this.rowType = rowType;
    this.cluster = plan.flat.getCluster();
    this.plan = plan;
    this.opaque = null;
    List<Definition> reads = plan.reads().toList();
    this.sorting =
        reads.stream()
            .map(Definition::sorting)
            .reduce(Generate.isIn(plan.flat) ? Sorting.PLAIN : own, Comparators::max);
    this.copies = reads.stream().mapToInt(read -> read.copies).reduce(1, IntMath::saturatedAdd);
  }

  Definition(Title title, RelOptCluster cluster, RelDataType rowType, OpaqueSql opaque) {
    this.cluster = cluster;
    this.title = title;
    this.rowType = rowType;
    this.plan = null;
    this.opaque = opaque;
    this.sorting = opaque.mentions().has("order") ? Sorting.PLAIN : Sorting.NONE;
    this.copies = 1;
  }

  /** Orders definitions so that each comes after those that it reads. */
  public static Comparator<Definition> bottomUp() {
    return Comparator.comparingLong(definition -> definition.ordinal);
  }

  public RelOptCluster cluster() {
    return cluster;
  }

  public Title title() {
    return title;
  }

  public RelDataType rowType() {
    return rowType;
  }

  public ImmutableBitSet allColumns() {
    return ImmutableBitSet.range(rowType.getFieldCount());
  }

  /** Its SQL, if it has no plan. */
  public Optional<OpaqueSql> opaque() {
    return Optional.ofNullable(opaque);
  }

  /** Its plan for these columns alone, which reads no more than they need. */
  public RelNode narrowed(ImmutableBitSet columns) {
    Plan own = requireNonNull(plan);
    return narrowed.computeIfAbsent(columns, absent -> own.optimiser.trim(own.optimised, columns));
  }

  /**
   * The same rows as one tree, in which filters and expressions merge across the definitions below.
   * There is none if that tree would be huge.
   *
   * @param entersUnions whether a filter may move into the branches of a union
   */
  public Optional<Definition> unfolded(boolean entersUnions) {
    if (plan == null || copies > MOST_UNFOLDED) {
      return Optional.empty();
    }
    RelNode flat = unfold(plan.flat);
    RelNode optimised = plan.optimiser.optimise(flat, entersUnions);
    Plan merged = new Plan(flat, optimised, plan.optimiser, plan.inOrder, plan.sortsInside);
    Definition whole = new Definition(Title.SUB_QUERY, rowType, merged, sorting);
    PlanCheck.require(whole.narrowed(allColumns()), plan.optimiser.dialect());
    return Optional.of(whole);
  }

  /** Whether it reads rows that a sub-query, a view or a port has sorted, or those of a list. */
  public boolean readsSortedRows() {
    return plan != null
        && (plan.sortsInside
            || Generate.isIn(plan.flat)
            || plan.reads().anyMatch(below -> below.sorting != Sorting.NONE));
  }

  Sorting sorting() {
    return sorting;
  }

  InOrder inOrder() {
    return plan == null ? InOrder.LOST : plan.inOrder.get();
  }

  @Override
  public String toString() {
    return title + " #" + ordinal;
  }

  private static RelNode unfold(RelNode node) {
    Plan below =
        node instanceof Read read ? read.definition().map(own -> own.plan).orElse(null) : null;
    if (below == null) {
      return Optimiser.withInputs(node, Definition::unfold);
    }
    RelNode rows = unfold(below.flat);
    RexBuilder rex = node.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RelDataTypeField field : node.getRowType().getFieldList()) {
      RexNode column = rex.makeInputRef(rows, ((Read) node).columns().get(field.getIndex()));
      columns.add(rex.ensureType(field.getType(), column, false));
    }
    return LogicalProject.create(
        rows, List.of(), columns, node.getRowType().getFieldNames(), Set.of());
  }
}
