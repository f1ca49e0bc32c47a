package dev.sunstone.plan;

import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;

/** All the rows of all its inputs. UNION is this with a DISTINCT above it. */
public final class UnionAll extends TrackedRel {
  UnionAll(List<TrackedRel> inputs) {
    super(inputs, merged(inputs));
  }

  static List<Attribute> merged(List<TrackedRel> inputs) {
    List<Attribute> merged = new ArrayList<>();
    for (int at : Util.range(inputs.get(0).width())) {
      List<Attribute> branches = Sql.map(inputs, input -> input.attributes().get(at));
      merged.add(Attribute.computed(branches.get(0).name(), branches, false));
    }
    return merged;
  }

  @Override
  public String operator() {
    return "Union";
  }

  @Override
  public String detail() {
    return "all rows of " + children().size() + " inputs";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new UnionAll(others);
  }
}
