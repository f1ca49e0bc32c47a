package dev.sunstone.connector.duckdb;

import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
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
  public String spelling(Op op, int operands, ColumnType type) {
    return switch (op) {
      // DuckDB joins the arguments' hashes by XOR, so a second round is needed to mix them.
      case HASH -> operands == 0 ? "CAST(0 AS BIGINT)" : "CAST(hash(hash(%*)) >> 3 AS BIGINT)";
      case FIFTY_BITS -> "CAST(hash(hash(%s, %s)) >> 14 AS BIGINT)";
      case WHOLE_DIVISION -> "(%s // %s)";
      case EACH_OF -> "unnest(generate_series(%s, %s))";
      case MATCHES_WHOLE -> "regexp_full_match(%s, %s)";
      case BYTES -> "strlen(%s)";
      case OR_NULL -> "TRY(%s)";
      case EXACT_SUM -> "fsum(%s)";
      // For each FILTER, DuckDB copies the arguments of all the aggregates. CASE lacks some types.
      case VALUE_WHERE ->
          type.family() == ColumnType.Family.OTHER
              ? op.spelling()
              : "any_value(CASE WHEN %2$s THEN %1$s END)";
      default -> op.spelling();
    };
  }

  @Override
  public String wholePattern(String pattern) {
    return pattern;
  }

  /** On small tables, binding a list of values takes longer than the rest of the statement. */
  @Override
  public String series(int first, int last, String column) {
    return "SELECT * FROM generate_series(" + first + ", " + last + ") AS listed(" + column + ")";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case TYPES_NULL_EARLY,
          PLANS_BY_TABLES,
          GROUPS_BY_KEY,
          RANKS_OPERATORS_ALIKE,
          NAMES_COLUMN_BY_ALIAS ->
          false;
      default -> true;
    };
  }

  @Override
  public String emptyArray() {
    return "list_value()";
  }

  @Override
  public String byName(String select, List<String> names) {
    return "SELECT %s FROM (SELECT * FROM (%s) UNION ALL BY NAME SELECT %s WHERE FALSE)"
        .formatted(Sql.list(names), select, Sql.list(names, name -> "NULL AS " + name));
  }
}
