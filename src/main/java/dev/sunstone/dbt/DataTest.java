package dev.sunstone.dbt;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
   * A test on a whole row may find fault with any cell that it reads, unless its {@code flag}
   * chooses one. Where the columns are not known, its check names none.
   */
  public List<Map<String, Object>> checksOn(Reading reading, List<String> columns) {
    List<Map<String, Object>> all = new ArrayList<>();
    for (Map<String, Object> fields : reading.checks) {
      Map<String, Object> check = new LinkedHashMap<>(fields);
      if (check.get("condition") instanceof String condition && !check.containsKey("column")) {
        nameCells(check, condition, columns);
      }
      if (port().isEmpty()) {
        check.remove("flag");
      }
      all.add(check);
    }
    return all;
  }

  private static void nameCells(Map<String, Object> check, String condition, List<String> columns) {
    // A `flag` that the condition does not name is a source column behind the tested ones.
    if (check.get("flag") instanceof String flag
        && SqlText.spelledNames(condition).anyMatch(flag::equalsIgnoreCase)) {
      check.put("column", check.remove("flag"));
      return;
    }
    Map<Integer, String> spellings = new LinkedHashMap<>();
    SqlText.spelledNames(condition)
        .forEach(
            word -> Names.matches(word, columns).forEach(at -> spellings.putIfAbsent(at, word)));
    List<String> read = List.copyOf(spellings.values());
    if (read.isEmpty() && !columns.isEmpty()) {
      throw refusing("its condition names no column");
    } else if (read.size() != 1 && check.containsKey("shouldBe")) {
      throw refusing("its `shouldBe` gives the value of one cell. Name that column in `flag`");
    } else if (!read.isEmpty()) {
      check.put("column", read.size() == 1 ? read.get(0) : read);
    }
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
