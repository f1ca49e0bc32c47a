package dev.sunstone.dbt;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The SQL text that stands for dbt's own. Like a user's SQL, it is text that the front end reads.
 */
final class DbtSql {
  private static final String MODEL = "sunstone_model";
  private static final String RELATION = "[^ ()]+(?: \\. [^ ()]+)*";

  /** What dbt's four core tests compile to. */
  private static final Map<String, String> TEMPLATES =
      Map.of(
          "not_null", "select %2$s from %1$s where %2$s is null",
          "unique",
              "select %2$s as unique_field, count(*) as n_records from %1$s where %2$s is not null"
                  + " group by %2$s having count(*) > 1",
          "accepted_values",
              "with all_values as (select %2$s as value_field, count(*) as n_records from %1$s"
                  + " group by %2$s) select * from all_values where value_field not in %3$s",
          "relationships",
              "with child as (select %2$s as from_field from %1$s where %2$s is not null), parent"
                  + " as (select %3$s as to_field from "
                  + MODEL
                  + ") select from_field from child left join parent on child.from_field ="
                  + " parent.to_field where parent.to_field is null");

  private DbtSql() {}

  static String allOf(List<String> relation) {
    return "SELECT * FROM " + Relations.sql(relation);
  }

  /** The condition of a {@code relationships} test, whose {@code where} may be empty. */
  static String occursIn(String column, String field, List<String> parent, String where) {
    return "%s IS NULL OR %1$s IN (SELECT %s FROM %s WHERE %2$s IS NOT NULL AND (%s))"
        .formatted(column, field, Relations.sql(parent), where.isEmpty() ? "TRUE" : where);
  }

  static String verdict(String fails, String rows) {
    return "SELECT CASE WHEN %s THEN 1 ELSE 0 END AS fails FROM %s AS dbt_internal_test"
        .formatted(fails, Sql.enclose(rows));
  }

  static boolean isCoreTest(String kind) {
    return TEMPLATES.containsKey(kind);
  }

  /**
   * Whether a test has just its template's SQL. It then means what its arguments say, and need not
   * be run to show it. The {@code argument} is the SQL of its values, or its {@code field}.
   */
  static boolean isAsCompiled(
      String compiled, String kind, String column, String argument, String where) {
    String model =
        where.isEmpty()
            ? MODEL
            : "(select * from " + MODEL + " where " + where + "\n) dbt_subquery";
    if (!isCoreTest(kind)) {
      return false;
    }
    String usual = requireNonNull(TEMPLATES.get(kind)).formatted(model, column, argument);
    Stream<String> parts = Splitter.on(MODEL).splitToStream(SqlText.spaced(usual));
    return SqlText.spaced(compiled).matches(parts.map(Pattern::quote).collect(joining(RELATION)));
  }
}
