package dev.sunstone.connector.files;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.CsvOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the product file says of a file's table, as far as that helps to read it. */
record Declared(CsvOptions options, Map<Text, Text> types, List<Check> checks) {
  static final Declared NOTHING = new Declared(CsvOptions.DEFAULT, Map.of(), List.of());

  /** The columns and nested fields that the checks name. */
  List<String> checked() {
    return columnsOf(check -> true);
  }

  List<String> matchedByPattern() {
    return columnsOf(check -> check.rule() instanceof Check.Domain rule && rule.pattern() != null);
  }

  /** Whether a bound says that the column holds numbers. */
  boolean isBounded(String column) {
    return has(
        column,
        check ->
            check.rule() instanceof Check.Domain rule
                && (isNumber(rule.min()) || isNumber(rule.max())));
  }

  /** Whether each NULL of the column is flagged. */
  boolean mustBeFull(String column) {
    return has(column, check -> check.rule() instanceof Check.Fullness && check.where() == null);
  }

  private boolean has(String column, Predicate<Check> kind) {
    return columnsOf(kind).stream().anyMatch(column::equalsIgnoreCase);
  }

  private List<String> columnsOf(Predicate<Check> kind) {
    return checks.stream()
        .filter(kind)
        .flatMap(check -> check.columns().stream())
        .map(Text::value)
        .toList();
  }

  private static boolean isNumber(@Nullable Text bound) {
    return bound != null && Parameters.typed(bound.value()) instanceof Number;
  }
}
