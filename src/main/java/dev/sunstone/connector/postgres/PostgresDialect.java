package dev.sunstone.connector.postgres;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;

/** The spellings of PostgreSQL 14 and later. */
enum PostgresDialect implements Dialect {
  POSTGRESQL;

  /** Before version 16 there is no any_value, and this alone takes every type that sorts. */
  private static final String MOST_FREQUENT = "mode() WITHIN GROUP (ORDER BY %1$s)";

  @Override
  public String engineName() {
    return "PostgreSQL";
  }

  @Override
  public String spelling(Op op, int operands, ColumnType type) {
    return switch (op) {
      // PostgreSQL hashes a BIGINT by 32 of its bits, and a NUMERIC without its sign. Text is safe.
      case HASH ->
          "(hashtextextended(CAST(ROW(%*) AS text) COLLATE \"C\", 0) & " + ((1L << 61) - 1) + ")";
      case FIFTY_BITS -> "(hashint8extended(%s, %s) & " + ((1L << 50) - 1) + ")";
      case CANONICAL -> canonical(type);
      case BIT_COUNT -> "bit_count(CAST(%s AS bit(64)))";
      // A collation that ignores case takes no patterns.
      case MATCHES_WHOLE -> "(%s COLLATE \"C\" ~ %s)";
      case FIRST_GROUP -> "substring(%s FROM %s)";
      case IS_NAN -> "(%s = 'NaN')";
      // NaN lies above infinity.
      case IS_FINITE -> "(abs(%s) < CAST('Infinity' AS float8))";
      // IS NOT DISTINCT FROM would compare every pair. Arrays hash, and their NULLs are equal. The
      // second test tells a NULL array from an empty one. Arrays need the very same type, so NULLIF
      // gives each value the one that its equality takes, such as text for a varchar.
      case AGREE ->
          "(ARRAY[NULLIF(%1$s, NULL)] = ARRAY[NULLIF(%2$s, NULL)] AND (%1$s IS NULL) = (%2$s IS"
              + " NULL))";
      case ANY_VALUE -> anyValue(type);
      case VALUE_WHERE -> anyValue(type) + " FILTER (WHERE %2$s)";
      // No function raises an error, but a cast that cannot succeed does.
      case SINGLE_VALUE ->
          "CASE WHEN CAST(CASE WHEN count(*) FILTER (WHERE %2$s) > 1 THEN %3$s END AS integer) IS"
              + " NULL THEN "
              + MOST_FREQUENT
              + " FILTER (WHERE %2$s) END";
      default -> op.spelling();
    };
  }

  @Override
  public String typeName(ColumnType type) {
    return type.equals(ColumnType.DOUBLE) ? "float8" : type.sql();
  }

  @Override
  public String wholePattern(String pattern) {
    return PortablePattern.whole(pattern, new PortablePattern.Syntax("\\U%08X", "\\Z"));
  }

  @Override
  public boolean mayBeNan(ColumnType type) {
    return type.isFloat() || type.family() == ColumnType.Family.DECIMAL;
  }

  @Override
  public int mostColumns() {
    return 1664;
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case SHARES_WITH_ENTRIES,
          TYPES_NULL_EARLY,
          REPEATS_SUB_QUERIES,
          PLANS_BY_TABLES,
          GROUPS_BY_KEY,
          RANKS_OPERATORS_ALIKE,
          NAMES_COLUMN_BY_ALIAS ->
          true;
      default -> false;
    };
  }

  private static String canonical(ColumnType type) {
    return switch (type.family()) {
      case DECIMAL -> "trim_scale(%s)";
      case FLOAT -> "(%s + 0)";
      case TEXT -> "CAST(%s AS VARCHAR)";
      default -> type.isCaseless() ? "lower(CAST(%s AS VARCHAR))" : "%s";
    };
  }

  private static String anyValue(ColumnType type) {
    return switch (type.family()) {
      case BOOLEAN -> "bool_or(%1$s)";
      case OTHER -> MOST_FREQUENT;
      default -> "min(%1$s)";
    };
  }
}
