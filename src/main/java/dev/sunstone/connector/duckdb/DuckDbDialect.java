package dev.sunstone.connector.duckdb;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;

/** DuckDB's spellings. */
public enum DuckDbDialect implements Dialect {
  DUCKDB;

  @Override
  public String engineName() {
    return "DuckDB";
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
  public String bytes(String text) {
    return "strlen(" + text + ")";
  }

  @Override
  public String isFinite(String number) {
    return "isfinite(" + number + ")";
  }

  @Override
  public String orNull(String expression) {
    return "TRY(" + expression + ")";
  }

  /** For each FILTER, DuckDB copies the arguments of all the aggregates. CASE lacks some types. */
  @Override
  public String valueWhere(String value, ColumnType type, String condition) {
    return type.family() == ColumnType.Family.OTHER
        ? Dialect.super.valueWhere(value, type, condition)
        : "any_value(CASE WHEN " + condition + " THEN " + value + " END)";
  }

  @Override
  public String singleValue(String value, String filter) {
    return "CASE WHEN count(*)%2$s > 1 THEN error(%3$s) ELSE any_value(%1$s)%2$s END"
        .formatted(value, filter, string(EngineFault.SEVERAL_ROWS));
  }

  @Override
  public boolean has(Capability capability) {
    return capability != Capability.GROUPS_BY_KEY
        && capability != Capability.RANKS_OPERATORS_ALIKE
        && capability != Capability.NAMES_COLUMN_BY_ALIAS;
  }

  @Override
  public String emptyArray() {
    return "list_value()";
  }

  @Override
  public String inColumns(String select, List<String> names) {
    return "SELECT %s FROM (SELECT * FROM %s UNION ALL BY NAME SELECT %s WHERE FALSE)"
        .formatted(
            Sql.list(names, Sql::name),
            Sql.enclose(select),
            Sql.list(names, name -> "NULL AS " + Sql.name(name)));
  }
}
