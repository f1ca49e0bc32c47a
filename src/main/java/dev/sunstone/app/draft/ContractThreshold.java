package dev.sunstone.app.draft;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Doubles;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Decides from a rule's operators, such as {@code mustBeLessThan}, whether it names bad rows. */
final class ContractThreshold {
  private static final double ALL = 100;

  /** The results with which the rule passes. */
  private final RangeSet<Double> passing = TreeRangeSet.create();

  private final String unit;

  private ContractThreshold(Yaml rule) {
    unit = rule.value("unit").orElse("rows").toLowerCase(Locale.ROOT);
    passing.add(isPercent() ? Range.closed(0.0, ALL) : Range.atLeast(0.0));
  }

  /** Why the rule cannot be a check, or nothing if it can. */
  static Optional<String> objection(Yaml rule, String metric) {
    List<String> operators =
        rule.entries().keySet().stream()
            .map(Text::value)
            .filter(field -> field.matches("(?i)must.*"))
            .toList();
    if (operators.isEmpty() && !metric.equals("sql")) {
      return Optional.empty();
    }
    ContractThreshold threshold = new ContractThreshold(rule);
    for (String operator : operators) {
      Optional<RangeSet<Double>> allowed = allowedBy(operator, rule.list(operator));
      if (allowed.isEmpty()) {
        return Optional.of("its `" + operator + "` cannot be read as a bound on a count");
      }
      threshold.passing.removeAll(allowed.get().complement());
    }
    return threshold.objection(metric);
  }

  private Optional<String> objection(String metric) {
    if (metric.equals("validValues")) {
      return isPercent() && passing.contains(ALL) && passing.span().lowerEndpoint() > 0
          ? Optional.empty()
          : Optional.of("it counts the good values, and does not ask for a share up to 100%");
    }
    if (!wantsFew()) {
      return Optional.of("it does not say that what it counts is bad");
    }
    // A query may count anything. A metric's name says that the few it puts up with are bad.
    return metric.equals("sql") && !wantsNone()
        ? Optional.of("an upper bound alone does not say that the counted rows are bad")
        : Optional.empty();
  }

  private boolean wantsFew() {
    return passing.contains(0.0)
        && passing.span().hasUpperBound()
        && !(isPercent() && passing.span().upperEndpoint() >= ALL);
  }

  /** In any other unit than rows, less than 1 may be many rows. */
  private boolean wantsNone() {
    return !passing.intersects(unit.equals("rows") ? Range.atLeast(1.0) : Range.greaterThan(0.0));
  }

  private boolean isPercent() {
    return unit.matches("percent(age)?|%");
  }

  /** A range is read with both its ends, which the standard leaves open to doubt. */
  private static Optional<RangeSet<Double>> allowedBy(String operator, List<Yaml> operands) {
    String name = operator.toLowerCase(Locale.ROOT);
    List<Double> numbers =
        operands.stream()
            .filter(operand -> !operand.isNull())
            .map(operand -> Doubles.tryParse(operand.text().value()))
            .filter(Objects::nonNull)
            .filter(Double::isFinite)
            .toList();
    if (numbers.size() != operands.size() || numbers.size() != (name.endsWith("between") ? 2 : 1)) {
      return Optional.empty();
    }
    double first = numbers.get(0);
    double last = numbers.get(numbers.size() - 1);
    if (first > last) {
      return Optional.empty();
    }
    Optional<Range<Double>> range =
        switch (name) {
          case "mustbe", "mustnotbe", "mustbebetween", "mustnotbebetween" ->
              Optional.of(Range.closed(first, last));
          case "mustbelessthan" -> Optional.of(Range.lessThan(first));
          case "mustbelessorequalto" -> Optional.of(Range.atMost(first));
          case "mustbegreaterthan" -> Optional.of(Range.greaterThan(first));
          case "mustbegreaterorequalto" -> Optional.of(Range.atLeast(first));
          default -> Optional.empty();
        };
    return range
        .map(ImmutableRangeSet::of)
        .map(named -> name.startsWith("mustnot") ? named.complement() : named);
  }
}
