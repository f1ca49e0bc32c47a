package dev.sunstone.plan;

import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/** INTERSECT or EXCEPT of two inputs, as sets or as bags. */
public final class SetOperation extends TrackedRel {
  private final boolean isIntersect;
  private final boolean all;

  SetOperation(TrackedRel left, TrackedRel right, boolean isIntersect, boolean all) {
    super(List.of(left, right), UnionAll.merged(List.of(left, right)));
    this.isIntersect = isIntersect;
    this.all = all;
  }

  public boolean isIntersect() {
    return isIntersect;
  }

  public boolean all() {
    return all;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return attributes();
  }

  @Override
  public String operator() {
    return isIntersect ? "Intersect" : "Except";
  }

  @Override
  public String detail() {
    return (all ? "ALL " : "DISTINCT ") + names(Util.range(width()));
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new SetOperation(others.get(0), others.get(1), isIntersect, all);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("operation", operator(), "all", all);
  }
}
