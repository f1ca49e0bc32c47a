package dev.sunstone.dbt;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One of dbt's tests or constraints, and the checks that may stand for it.
 *
 * @param subjects the schema and name of each table or port that it is on. Its checks are on the
 *     first.
 * @param readings the likeliest first
 * @param refusal why it has no reading
 * @param sql what dbt would run, if it is a test and is compiled
 * @param isBinding whether a port may pass only if this is carried or passes. A constraint is the
 *     database's to enforce, and a test can be ignored.
 */
public record DataTest(
    String name,
    Place place,
    List<List<String>> subjects,
    List<Reading> readings,
    @Nullable String refusal,
    @Nullable TestSql sql,
    boolean isBinding) {
  /**
   * One way to carry a test.
   *
   * @param checks the fields of each, as in a product file. A consistency check has no column
   *     unless the test names one.
   */
  public record Reading(List<Map<String, Object>> checks, Trust trust) {}

  /** How far a reading is known to mean what the test's SQL does. */
  public enum Trust {
    EXACT,
    /** It is what the standard macro is meant to ask, and serves if the SQL cannot be run. */
    LIKELY,
    /** It serves only where it is seen to agree with the SQL. */
    POSSIBLE
  }

  public List<String> subject() {
    return subjects.get(0);
  }

  public Optional<String> port() {
    return Optional.of(subject())
        .filter(parts -> parts.get(0).equals(TableNames.PORTS))
        .map(Util::last);
  }

  /**
   * A test on a whole row does not say which cell is wrong. If it looks for NULLs, it flags those
   * cells that are NULL, and else the column that its {@code flag} chooses, or the first that it
   * names.
   */
  public List<Map<String, Object>> checksOn(Reading reading, List<String> columns) {
    List<Map<String, Object>> all = new ArrayList<>();
    for (Map<String, Object> check : reading.checks) {
      all.addAll(
          rowCondition(check)
              .map(condition -> onCells(check, condition, columns))
              .orElse(List.of(new LinkedHashMap<>(check))));
    }
    if (port().isEmpty()) {
      all.forEach(check -> check.remove("flag"));
    }
    return all;
  }

  /** The condition of a check that names no column. */
  private static Optional<String> rowCondition(Map<String, Object> check) {
    return check.get("condition") instanceof String condition && !check.containsKey("column")
        ? Optional.of(condition)
        : Optional.empty();
  }

  private List<Map<String, Object>> onCells(
      Map<String, Object> check, String condition, List<String> columns) {
    Predicate<String> isColumn = word -> !Names.matches(word, columns).isEmpty();
    UnaryOperator<String> spelled = word -> columns.get(Names.matches(word, columns).get(0));
    Map<String, Object> main = new LinkedHashMap<>(check);
    // A `flag` that the condition does not name is a source column behind the tested one.
    Optional<String> chosen =
        SqlText.spelledNames(condition)
            .filter(word -> check.get("flag") instanceof String flag && word.equalsIgnoreCase(flag))
            .findFirst();
    chosen.ifPresent(any -> main.remove("flag"));
    Optional<String> named =
        columns.isEmpty()
            ? SqlText.firstColumn(condition)
            : SqlText.spelledNames(condition).filter(isColumn).findFirst();
    String first =
        chosen.or(() -> named).orElseThrow(() -> refusing("its condition names no column"));
    main.put("column", first);
    List<String> others =
        SqlText.testedForNull(condition)
            .filter(isColumn)
            .map(spelled)
            .filter(other -> !check.containsKey("flag") && !other.equalsIgnoreCase(first))
            .distinct()
            .toList();
    List<Map<String, Object>> all = new ArrayList<>(List.of(main));
    for (String other : others) {
      Map<String, Object> own = new LinkedHashMap<>(check);
      own.putAll(Map.of("column", other, "name", name + "." + other));
      narrow(own, Sql.name(other) + " IS NULL");
      all.add(own);
    }
    if (!others.isEmpty()) {
      String arePresent = Sql.and(Sql.map(others, other -> Sql.name(other) + " IS NOT NULL"));
      narrow(main, Sql.name(spelled.apply(first)) + " IS NULL OR " + arePresent);
    }
    return all;
  }

  /** Whether a reading tests several cells for more than NULLs, and none of them is chosen. */
  public static boolean guesses(Reading reading, List<String> columns) {
    return reading.checks.stream()
        .filter(check -> !check.containsKey("flag"))
        .flatMap(check -> rowCondition(check).stream())
        .anyMatch(condition -> testsSeveral(condition, columns));
  }

  /** Whether a column after its first is tested for more than NULLs. */
  private static boolean testsSeveral(String condition, List<String> columns) {
    return SqlText.spelledNames(condition)
        .filter(word -> !Names.matches(word, columns).isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .distinct()
        .skip(1)
        .anyMatch(word -> SqlText.testedForNull(condition).noneMatch(word::equalsIgnoreCase));
  }

  static void narrow(Map<String, Object> check, String where) {
    check.merge("where", where, (own, more) -> "(" + own + ") AND (" + more + ")");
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
