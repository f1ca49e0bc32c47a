package dev.sunstone.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import com.google.common.math.IntMath;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * An operator of the tracked plan. A node may have several readers, so a plan is a graph. Only a
 * Calcite planner changes a node, and only its own copy.
 */
public abstract sealed class TrackedRel extends AbstractRelNode
    permits Scan,
        Constants,
        Named,
        Opaque,
        OwnFlags,
        AddAttribute,
        AddBoolean,
        FilterBoolean,
        DropAttribute,
        CrossProduct,
        Collapse,
        OuterJoin,
        Aggregation,
        UnionAll,
        SetOperation,
        Windowing,
        Unnest,
        Limit,
        Port {
  private final List<RelNode> inputs;
  private final List<Attribute> attributes;
  private final boolean isReached;
  private final int treeSize;
  private @Nullable List<TrackedRel> nodes;

  TrackedRel(
      RelOptCluster cluster,
      List<TrackedRel> children,
      List<Attribute> attributes,
      boolean hasOwnFlags) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.inputs = new ArrayList<>(children);
    this.attributes = List.copyOf(attributes);
    this.isReached = hasOwnFlags || children.stream().anyMatch(TrackedRel::isReached);
    this.treeSize =
        children.stream().mapToInt(TrackedRel::treeSize).reduce(1, IntMath::saturatedAdd);
  }

  TrackedRel(List<TrackedRel> children, List<Attribute> attributes) {
    this(children.get(0).getCluster(), children, attributes, false);
  }

  /** For an operator that adds attributes to those of its one input. */
  TrackedRel(TrackedRel input, Stream<Attribute> added) {
    this(List.of(input), Sql.concat(input.attributes(), added.toList()));
  }

  public abstract <R> R accept(TrackedVisitor<R> visitor);

  /** The same operator over other inputs, which have the same attributes. */
  abstract TrackedRel over(List<TrackedRel> others);

  /** What tells it from another operator of its class over the same inputs. */
  Map<String, ?> terms() {
    return Map.of();
  }

  /** The operator's name in reports. */
  public String operator() {
    return getClass().getSimpleName();
  }

  /** What the operator does here, in the user's names. */
  public abstract String detail();

  /** The attributes that decide which rows the operator keeps, pairs or groups. */
  public List<Attribute> decidingAttributes() {
    return List.of();
  }

  /** The expressions that the operator evaluates. */
  public List<? extends RexNode> expressions() {
    return List.of();
  }

  public final List<TrackedRel> children() {
    return tracked(inputs);
  }

  /** The first input, which for most operators is the only one. */
  public final TrackedRel input() {
    return (TrackedRel) inputs.get(0).stripped();
  }

  public final List<Attribute> attributes() {
    return attributes;
  }

  public final int width() {
    return attributes.size();
  }

  /** The positions of the attributes that can be wrong. */
  public final List<Integer> flagged() {
    return Util.range(width()).stream().filter(i -> attributes.get(i).flagged()).toList();
  }

  /** The rows of the largest table that it reads. */
  public final long mostInputRows() {
    return nodes(Scan.class).stream().mapToLong(scan -> scan.table().rowCount()).max().orElse(0);
  }

  /** Whether any flag reaches this operator. */
  public final boolean isReached() {
    return isReached;
  }

  /** How many nodes it would have if each reader had a copy of its own. */
  public final int treeSize() {
    return treeSize;
  }

  /** This node and all below it, each once, and the first reader of each before it. */
  public final Stream<TrackedRel> nodes() {
    if (nodes == null) {
      nodes =
          ImmutableList.copyOf(Traverser.forGraph(TrackedRel::children).depthFirstPreOrder(this));
    }
    return nodes.stream();
  }

  public final <T extends TrackedRel> List<T> nodes(Class<T> kind) {
    return nodes().filter(kind::isInstance).map(kind::cast).toList();
  }

  final List<Attribute> attributes(Collection<Integer> positions) {
    return positions.stream().map(attributes::get).toList();
  }

  /** An attribute that is computed from those of this node that an expression reads. */
  final Attribute computed(String name, RexNode expression) {
    return Attribute.computed(name, attributes(ExpressionSql.columnsOf(expression)), false);
  }

  /** An expression over its attributes, for people. */
  final String show(RexNode expression) {
    return ExpressionSql.show(expression, Attribute.distinctNames(attributes));
  }

  final String names(Collection<Integer> positions) {
    return Sql.list(positions, Attribute.distinctNames(attributes)::get);
  }

  @Override
  public final List<RelNode> getInputs() {
    return List.copyOf(inputs);
  }

  /** A planner passes wrappers of its own, which the copy keeps. */
  @Override
  public final RelNode copy(RelTraitSet traits, List<RelNode> others) {
    TrackedRel copy = over(tracked(others));
    Collections.copy(copy.inputs, others);
    return copy;
  }

  @Override
  public final void replaceInput(int ordinal, RelNode input) {
    inputs.set(ordinal, input);
    nodes = null;
    recomputeDigest();
  }

  @Override
  protected final RelDataType deriveRowType() {
    RelDataTypeFactory types = getCluster().getTypeFactory();
    return types.createStructType(
        Collections.nCopies(width(), SourceOperator.nullable(types, SqlTypeName.ANY)),
        SqlValidatorUtil.uniquify(Sql.map(attributes, Attribute::name), true));
  }

  @Override
  public final RelWriter explainTerms(RelWriter writer) {
    Ord.forEach(inputs, (input, i) -> writer.input("input#" + i, input));
    new TreeMap<String, Object>(terms()).forEach(writer::item);
    return writer;
  }

  private static List<TrackedRel> tracked(List<RelNode> nodes) {
    return nodes.stream().map(node -> (TrackedRel) node.stripped()).toList();
  }
}
