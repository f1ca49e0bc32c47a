package dev.sunstone.plan;

import dev.sunstone.sql.Sql;
import java.util.List;

/** The paper's Cartesian product. With a filter above it, it is an inner join. */
public final class CrossProduct extends TrackedRel {
  CrossProduct(TrackedRel left, TrackedRel right) {
    super(List.of(left, right), Sql.concat(left.attributes(), right.attributes()));
  }

  public TrackedRel right() {
    return children().get(1);
  }

  @Override
  public String detail() {
    return "every pair of rows";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new CrossProduct(others.get(0), others.get(1));
  }
}
