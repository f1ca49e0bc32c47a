package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Limit;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.SetOperation;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.TrackedVisitor;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.plan.Unnest;
import dev.sunstone.plan.Windowing;
import java.util.Collections;

/** Sends each operator to its rule. With {@code identified}, the rows get their identity. */
record OperatorLowering(Lowering lowering, QueryBuilder query, boolean identified)
    implements TrackedVisitor<Block> {
  @Override
  public Block visit(Scan node) {
    return lowering.scan(node, identified);
  }

  @Override
  public Block visit(Constants node) {
    return RowLowering.constants(query, node);
  }

  @Override
  public Block visit(Named node) {
    return lowering.named(node, identified);
  }

  @Override
  public Block visit(Opaque node) {
    return lowering.opaque(node, identified);
  }

  @Override
  public Block visit(OwnFlags node) {
    return lowering.ownFlags(node, input(node));
  }

  @Override
  public Block visit(AddAttribute node) {
    return RowLowering.add(query, input(node), node);
  }

  @Override
  public Block visit(AddBoolean node) {
    return RowLowering.add(input(node), node);
  }

  /** The condition is taken whole, and nothing above reads the attributes of its steps. */
  @Override
  public Block visit(FilterBoolean node) {
    lowering.expect(node);
    Block base = lower(node.base());
    return RowLowering.filter(base, node.condition())
        .plus(Collections.nCopies(node.width() - base.fields().size(), new Block.Field(TRUE)));
  }

  @Override
  public Block visit(DropAttribute node) {
    return input(node).keep(node.kept());
  }

  @Override
  public Block visit(CrossProduct node) {
    return lowering.pairs(node.input(), input(node), node.right(), lower(node.right()));
  }

  @Override
  public Block visit(Collapse node) {
    return new Matches(query, lowering.lower(node.inner(), false), node.condition())
        .keep(lower(node.outer()), !node.negated());
  }

  @Override
  public Block visit(OuterJoin node) {
    return OuterJoinLowering.lower(lowering, node, input(node), lower(node.right()));
  }

  @Override
  public Block visit(Aggregation node) {
    return lowering.aggregation(node, identified);
  }

  @Override
  public Block visit(UnionAll node) {
    return SetLowering.unionAll(query, node.children().stream().map(this::lower).toList());
  }

  @Override
  public Block visit(SetOperation node) {
    return SetLowering.lower(
        query,
        node,
        lowering.lower(node.input(), false),
        lowering.lower(node.children().get(1), false));
  }

  @Override
  public Block visit(Windowing node) {
    WindowGroup group = WindowGroup.endingIn(node);
    boolean breaksTies = group.calls().stream().anyMatch(OrderDependence::seesTies);
    return WindowLowering.lower(
        query, group, lowering.lower(group.input(), identified || breaksTies));
  }

  @Override
  public Block visit(Unnest node) {
    return RowLowering.unnest(query, input(node), node);
  }

  @Override
  public Block visit(Limit node) {
    return LimitLowering.lower(query, node, lowering.lower(node.input(), true));
  }

  @Override
  public Block visit(Port node) {
    return input(node);
  }

  private Block input(TrackedRel node) {
    return lower(node.input());
  }

  private Block lower(TrackedRel node) {
    return lowering.lower(node, identified);
  }
}
