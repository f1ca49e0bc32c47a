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
 * @param unjudged those that have gone or changed, and that caught none of the errors tried
 * @param silenced those that fail today in the base, with how many of their rows nothing flags now
 * @param shifts where an uncaught loss rose or fell, with the largest rise first
 * @param doubts why it cannot be told whether a port or a check has lost something, by its name
 * @param failingInBase the ports that could not be compared for that reason, each with its error
 * @param failures the ports that the change reaches, and that fail now
 */
public record Change(
    String product,
    Terms terms,
    Checks checks,
    List<String> blinded,
    List<String> unjudged,
    Map<String, Long> silenced,
    Ports ports,
    List<RowChange> rows,
    int trials,
    List<Shift> shifts,
    Map<String, String> doubts,
    Map<String, String> failingInBase,
    List<Problem> failures) {
  /**
   * The chance of a strike, and the largest rise of an uncaught loss that passes.
   *
   * @param accepted the columns, tables, checks and ports whose findings fail nothing
   */
  public record Terms(double rate, double maxRise, List<String> accepted) {
    boolean accepts(String name) {
      return accepted.stream().anyMatch(name::equalsIgnoreCase);
    }

    boolean isBreachedBy(Shift shift) {
      return shift.ports().get(0).exceeds(maxRise) && !accepts(shift.trial().place());
    }
  }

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
    return shifts.stream().filter(terms::isBreachedBy).toList();
  }

  /** The silenced checks that fail the gate. */
  public List<String> hushed() {
    return silenced.keySet().stream().filter(name -> !terms.accepts(name)).toList();
  }

  public boolean passes() {
    return breaches().isEmpty()
        && hushed().isEmpty()
        && doubts.keySet().stream().allMatch(terms::accepts)
        && failures.isEmpty();
  }
}
