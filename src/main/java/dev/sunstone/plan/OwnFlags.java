package dev.sunstone.plan;

import dev.sunstone.check.Retest;
import dev.sunstone.check.TableCheck;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * The checks that stay on a port. They look at its rows in each world, and repair what fails there.
 * Its second input is the port's rows of today, whose unflagged cells are the prior.
 */
public final class OwnFlags extends TrackedRel {
  OwnFlags(TrackedRel input, Scan today) {
    super(
        List.of(input, today),
        Util.range(input.width()).stream()
            .map(
                i -> {
                  Attribute below = input.attributes().get(i);
                  List<Integer> read =
                      today.table().tableChecks().stream()
                          .filter(check -> check.columns().contains(i))
                          .flatMap(check -> check.columnsTested().stream())
                          .filter(
                              other -> !other.equals(i) && input.attributes().get(other).flagged())
                          .toList();
                  return Attribute.computed(
                          below.name(),
                          Sql.concat(
                              List.of(below, today.attributes().get(i)), input.attributes(read)),
                          false)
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
    return Sql.list(Retest.checksOf(today().table()), TableCheck::name);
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
