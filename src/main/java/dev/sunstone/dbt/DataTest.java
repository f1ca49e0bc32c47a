package dev.sunstone.dbt;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One of dbt's tests or constraints, as the checks that stand for it.
 *
 * @param subject the schema and name of the table or the port that it is on
 * @param checks the fields of each, as in a product file. A consistency check has no column unless
 *     the test names one.
 * @param refusal why it has no checks
 */
public record DataTest(
    String name,
    Place place,
    List<String> subject,
    List<Map<String, Object>> checks,
    @Nullable String refusal) {
  public Optional<String> port() {
    return Optional.of(subject)
        .filter(parts -> parts.get(0).equals(TableNames.PORTS))
        .map(Util::last);
  }

  /**
   * A test on a whole row does not say which cell is wrong, so the first of the columns that it
   * names is flagged.
   */
  public List<Map<String, Object>> checksOn(List<String> columns) {
    return checks.stream()
        .map(
            check -> {
              Map<String, Object> fields = new LinkedHashMap<>(check);
              if (check.get("condition") instanceof String condition) {
                fields.computeIfAbsent(
                    "column",
                    absent ->
                        (columns.isEmpty()
                                ? SqlText.firstColumn(condition)
                                : SqlText.spelledNames(condition)
                                    .filter(word -> !Names.matches(word, columns).isEmpty())
                                    .findFirst())
                            .orElseThrow(() -> refusing("its condition names no column")));
              }
              return fields;
            })
        .toList();
  }

  static Problem refusing(String reason) {
    return Problem.of(Problem.Kind.INPUT, reason, null);
  }

  /** Takes names and values in turn. */
  static Map<String, Object> check(String type, Object... more) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("type", type));
    for (int i = 0; i < more.length; i += 2) {
      fields.put((String) more[i], more[i + 1]);
    }
    return fields;
  }
}
