package dev.sunstone.plan;

import dev.sunstone.check.TableCheck;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * The flags of the checks that stay on a port. Its second input is the port's rows of today, on
 * which they were found. A flagged cell is drawn anew, unless the repairs below have changed it
 * already.
 */
public final class OwnFlags extends TrackedRel {
  OwnFlags(TrackedRel input, Scan today) {
    super(
        List.of(input, today),
        Util.range(input.width()).stream()
            .map(
                i -> {
                  Attribute below = input.attributes().get(i);
                  return Attribute.computed(
                          below.name(), List.of(below, today.attributes().get(i)), false)
                      .in(below.table());
                })
            .toList());
  }

  public Scan today() {
    return (Scan) children().get(1);
  }

  @Override
  public String operator() {
    return "Checks";
  }

  @Override
  public String detail() {
    return Sql.list(
        today().table().tableChecks().stream().filter(TableCheck::hasErrors).toList(),
        TableCheck::name);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new OwnFlags(others.get(0), (Scan) others.get(1));
  }
}
