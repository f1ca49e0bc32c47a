package dev.sunstone.engine;

import dev.sunstone.sql.Sql;
import java.util.List;

/** DuckDB's spellings. */
public enum DuckDbDialect implements Dialect {
  DUCKDB;

  /** The value of a session variable, which a view reads anew each time that it is used. */
  public static String variable(String name) {
    return "getvariable(" + Sql.string(name) + ")";
  }

  public static String setVariable(String name, String value) {
    return "SET VARIABLE " + Sql.name(name) + " = " + value;
  }

  @Override
  public String hash(List<String> values) {
    // DuckDB joins the arguments' hashes by XOR, so a second round is needed to mix them.
    return ColumnType.BIGINT.cast(
        values.isEmpty() ? "0" : "hash(hash(" + Sql.list(values) + ")) >> 3");
  }

  @Override
  public String fiftyBits(String hash, String number) {
    return ColumnType.BIGINT.cast("hash(hash(" + hash + ", " + number + ")) >> 14");
  }

  @Override
  public String wholeDivision(String dividend, String divisor) {
    return "(" + dividend + " // " + divisor + ")";
  }

  @Override
  public String eachOf(String first, String last) {
    return "unnest(generate_series(" + first + ", " + last + "))";
  }

  /** On small tables, binding a list of values takes longer than the rest of the statement. */
  @Override
  public String worlds(int first, int last) {
    return "generate_series(" + first + ", " + last + ") AS listed(world)";
  }

  @Override
  public String matchesWhole(String text, String pattern) {
    return "regexp_full_match(" + text + ", " + string(pattern) + ")";
  }

  @Override
  public String isFinite(String number) {
    return "isfinite(" + number + ")";
  }

  @Override
  public String orNull(String expression) {
    return "TRY(" + expression + ")";
  }

  @Override
  public String singleValue(String value, String filter) {
    return "CASE WHEN count(*)%2$s > 1 THEN error(%3$s) ELSE any_value(%1$s)%2$s END"
        .formatted(value, filter, string(EngineFault.SEVERAL_ROWS));
  }

  @Override
  public boolean has(Habit habit) {
    return habit != Habit.GROUPS_BY_KEY
        && habit != Habit.RANKS_OPERATORS_ALIKE
        && habit != Habit.NAMES_COLUMN_BY_ALIAS;
  }

  @Override
  public String emptyArray() {
    return "list_value()";
  }
}
