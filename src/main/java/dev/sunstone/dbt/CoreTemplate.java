package dev.sunstone.dbt;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.frontend.text.SqlText;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The SQL that dbt's own four tests compile to. A test that has just this SQL means what its
 * arguments say, so most tests of a project need not be run to show it.
 */
final class CoreTemplate {
  private static final String MODEL = "sunstone_model";
  private static final String RELATION = "[^ ()]+(?: \\. [^ ()]+)*";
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

  private CoreTemplate() {}

  static boolean has(String kind) {
    return TEMPLATES.containsKey(kind);
  }

  /** Takes the SQL of the test's values, or its {@code field}. */
  static boolean matches(
      String compiled, String kind, String column, String argument, String where) {
    String model =
        where.isEmpty()
            ? MODEL
            : "(select * from " + MODEL + " where " + where + "\n) dbt_subquery";
    return has(kind)
        && SqlText.spaced(compiled)
            .matches(
                Splitter.on(MODEL)
                    .splitToStream(
                        SqlText.spaced(
                            requireNonNull(TEMPLATES.get(kind)).formatted(model, column, argument)))
                    .map(Pattern::quote)
                    .collect(joining(RELATION)));
  }
}
