package dev.sunstone.analysis.change;

import dev.sunstone.problem.Problem;
import dev.sunstone.product.DeclaredChecks;
import dev.sunstone.product.Product;
import java.util.List;
import java.util.Map;

/**
 * The result of {@code compare}.
 *
 * @param blinded the checks that both versions have, and that have stopped catching what they did
 * @param shifts where an uncaught loss rose or fell, with the largest rise first
 * @param doubts the ways, new in this version, in which errors reach a port unseen
 * @param failingInBase the ports that could not be compared for that reason, each with its error
 * @param failures the ports that the change reaches, and that fail now
 */
public record Change(
    String product,
    Terms terms,
    Checks checks,
    List<String> blinded,
    Ports ports,
    List<RowChange> rows,
    int trials,
    List<Shift> shifts,
    Map<String, String> doubts,
    Map<String, String> failingInBase,
    List<Problem> failures) {
  /** The chance of a strike, and the largest rise of an uncaught loss that passes. */
  public record Terms(double rate, double maxRise) {}

  /** The checks and tests that differ. */
  public record Checks(
      List<DeclaredChecks.Name> added,
      List<DeclaredChecks.Name> removed,
      List<DeclaredChecks.Name> changed) {
    static Checks of(Product product, Product base) {
      DeclaredChecks ours = DeclaredChecks.of(product);
      DeclaredChecks theirs = DeclaredChecks.of(base);
      return new Checks(ours.without(theirs), theirs.without(ours), ours.changedFrom(theirs));
    }
  }

  /** The ports that only one version has, and those whose own SQL or inputs differ. */
  public record Ports(List<String> added, List<String> removed, List<String> changed) {}

  /** The shifts that fail the gate. */
  public List<Shift> breaches() {
    return shifts.stream().filter(shift -> shift.exceeds(terms.maxRise)).toList();
  }

  public boolean passes() {
    return breaches().isEmpty() && doubts.isEmpty() && failures.isEmpty();
  }
}
