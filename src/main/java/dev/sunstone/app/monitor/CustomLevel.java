package dev.sunstone.app.monitor;

import dev.sunstone.analysis.Inspection;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.ServiceLevels;
import dev.sunstone.product.Tolerance;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares one SQL value with constants, or with other SQL values. */
final class CustomLevel {
  private CustomLevel() {}

  static List<Text> queries(ServiceLevels.Custom level) {
    return Stream.concat(
            Stream.of(level.sql()), level.bounds().values().stream().filter(CustomLevel::isQuery))
        .toList();
  }

  /** NULL meets no bound. */
  static Finding.Result test(ServiceLevels.Custom level, Inspection inspection) {
    Optional<String> value = inspection.value(level.sql());
    boolean passed = true;
    List<String> demands = new ArrayList<>();
    for (Map.Entry<ServiceLevels.Relation, Text> bound : level.bounds().entrySet()) {
      Optional<String> other =
          isQuery(bound.getValue())
              ? inspection.value(bound.getValue())
              : Optional.of(bound.getValue().value().strip());
      passed &=
          value.isPresent()
              && other.isPresent()
              && bound.getKey().holds(compare(value.get(), other.get(), bound.getValue().place()));
      demands.add(bound.getKey() + " " + other.orElse("NULL"));
    }
    return new Finding.Result(
        passed,
        value.flatMap(CustomLevel::number).map(BigDecimal::doubleValue).orElse(null),
        "it is %s, and must be %s".formatted(value.orElse("NULL"), String.join(" and ", demands)));
  }

  private static boolean isQuery(Text bound) {
    return bound.value().matches("(?is)[\\s(]*(select|with)\\b.*");
  }

  /** Two sums of floats may differ in their last digits alone. */
  private static int compare(String value, String bound, Place place) {
    Optional<BigDecimal> one = number(value);
    Optional<BigDecimal> other = number(bound);
    if (one.isPresent() != other.isPresent()) {
      throw Problem.input(
          place, "`%s` cannot be compared with `%s`. Make both numbers.".formatted(value, bound));
    }
    if (one.isEmpty() || other.isEmpty()) {
      return moment(value).compareTo(moment(bound));
    }
    boolean isNoise =
        Math.max(one.get().scale(), other.get().scale()) > 6
            && one.get().subtract(other.get()).abs().doubleValue()
                <= Tolerance.FLOAT_NOISE * other.get().abs().doubleValue();
    return isNoise ? 0 : one.get().compareTo(other.get());
  }

  /** Dates and times get one spelling, in which they sort as text. Other text stays. */
  private static String moment(String text) {
    Object typed = typed(text);
    return typed instanceof LocalDate day ? day.atStartOfDay().toString() : typed.toString();
  }

  /** A cell's text as a value. The engine ends a timestamp that has a zone in +00. */
  static Object typed(String cell) {
    return Parameters.typed(cell.replaceFirst("\\+00$", ""));
  }

  private static Optional<BigDecimal> number(String text) {
    return text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?")
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }
}
