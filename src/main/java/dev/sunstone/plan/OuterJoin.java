package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A join that pads the unmatched rows of one side, or of both, with NULLs. */
public final class OuterJoin extends TrackedRel {
  private final JoinRelType type;
  private final RexNode condition;

  OuterJoin(TrackedRel left, TrackedRel right, JoinRelType type, RexNode condition) {
    super(List.of(left, right), Sql.concat(left.attributes(), right.attributes()));
    this.type = type;
    this.condition = condition;
  }

  public TrackedRel right() {
    return children().get(1);
  }

  public JoinRelType type() {
    return type;
  }

  public RexNode condition() {
    return condition;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return attributes(ExpressionSql.columnsOf(condition));
  }

  @Override
  public String detail() {
    return type + " JOIN ON " + show(condition);
  }

  @Override
  public List<? extends RexNode> expressions() {
    return List.of(condition);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new OuterJoin(others.get(0), others.get(1), type, condition);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("type", type, "condition", condition);
  }
}
