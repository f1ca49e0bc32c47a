package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import java.util.List;

/** The few things that generated SQL needs beyond the standard, as DuckDB spells them. */
public final class Dialect {
  private Dialect() {}

  /** A well-mixed, non-negative BIGINT below 2^61 that depends on the values alone. */
  public static String hash(List<String> values) {
    // DuckDB joins the arguments' hashes by XOR, so a second round is needed to mix them.
    return values.isEmpty()
        ? "CAST(0 AS BIGINT)"
        : "CAST(hash(hash(" + Sql.list(values) + ")) >> 3 AS BIGINT)";
  }

  public static String hash(String... values) {
    return hash(List.of(values));
  }

  /** A DOUBLE from 0 up to, but never reaching, 1 that depends on the values alone. */
  public static String uniform(String... values) {
    return "(CAST(CAST(hash(hash("
        + String.join(", ", values)
        + ")) >> 14 AS BIGINT) AS DOUBLE) / "
        + (1L << 50)
        + ")";
  }

  public static String bitOr(String mask) {
    return "bit_or(" + mask + ")";
  }

  public static String bitCount(String mask) {
    return "bit_count(" + mask + ")";
  }

  public static String wholeDivision(String dividend, String divisor) {
    return "(" + dividend + " // " + divisor + ")";
  }

  /** In a select list, repeats the row for each whole number from {@code first} to {@code last}. */
  public static String eachOf(String first, String last) {
    return "unnest(generate_series(" + first + ", " + last + "))";
  }

  public static String matchesWhole(String text, String pattern) {
    return "regexp_full_match(" + text + ", " + Sql.string(pattern) + ")";
  }

  public static String isNan(String number) {
    return "isnan(" + number + ")";
  }

  public static String isFinite(String value) {
    return "isfinite(" + value + ")";
  }

  /** NULL where the expression fails. */
  public static String orNull(String expression) {
    return "TRY(" + expression + ")";
  }

  /** Applies a condition after window functions. */
  public static String qualify(String select, String condition) {
    return select + " QUALIFY " + condition;
  }

  /** An entry of a WITH clause, computed once if it is shared and else open to the optimiser. */
  public static String withItem(String name, String select, boolean shared) {
    return name + (shared ? " AS MATERIALIZED (" : " AS NOT MATERIALIZED (") + select + ")";
  }

  /** The value of a scalar sub-query, as an aggregate with this FILTER clause. */
  public static String singleValue(String value, String filter) {
    return "CASE WHEN count(*)%2$s > 1 THEN error('a scalar sub-query returned more than one row') ELSE any_value(%1$s)%2$s END"
        .formatted(value, filter);
  }

  /** The value of a session variable, which a view reads anew each time that it is used. */
  public static String variable(String name) {
    return "getvariable(" + Sql.string(name) + ")";
  }

  public static String setVariable(String name, String value) {
    return "SET VARIABLE " + Sql.name(name) + " = " + value;
  }
}
