package dev.sunstone.connector;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * What generated SQL needs and the engines spell differently. A default is the standard's spelling,
 * or that of two engines out of three.
 */
public interface Dialect {
  /** The engine's name, as its makers spell it. */
  String engineName();

  /** A well-mixed, non-negative BIGINT below 2^61 that depends on the values alone. */
  String hash(List<String> values);

  default String hash(String... values) {
    return hash(List.of(values));
  }

  /** Fifty well-mixed bits, from a hash and a small BIGINT. */
  String fiftyBits(String hash, String number);

  /** A double from 0 up to, but never reaching, 1. */
  default String uniform(String hash, String number) {
    return "(" + real(fiftyBits(hash, number)) + " / " + (1L << 50) + ")";
  }

  /** The value in a form whose hash is the same for all values that equal it. */
  default String canonical(String value, ColumnType type) {
    return value;
  }

  /** The worlds that are in both masks. */
  default String bitAnd(String mask, String other) {
    return "(" + mask + " & " + other + ")";
  }

  /** The worlds of a mask that are not in the other. */
  default String bitAndNot(String mask, String other) {
    return bitAnd(mask, "~" + other);
  }

  /** An aggregate for the worlds that are in any mask of the rows that meet the conditions. */
  default String bitOr(String mask, List<String> conditions) {
    return "coalesce(bit_or(" + mask + ")" + filter(conditions) + ", 0)";
  }

  /** What follows an aggregate that is to see only the rows which meet the conditions. */
  default String filter(List<String> conditions) {
    return conditions.isEmpty() ? "" : " FILTER (WHERE " + Sql.and(conditions) + ")";
  }

  default String bitCount(String mask) {
    return "bit_count(" + mask + ")";
  }

  String wholeDivision(String dividend, String divisor);

  /** In a select list, repeats the row for each whole number of a range that is not empty. */
  String eachOf(String first, String last);

  /**
   * An item of a FROM clause, with the whole numbers of a short range in the column {@code world}.
   */
  default String worlds(int first, int last) {
    return "(VALUES "
        + Sql.list(Util.range(first, last + 1), world -> "(" + world + ")")
        + ") AS listed(world)";
  }

  /** Whether the text matches an RE2 pattern as a whole. */
  String matchesWhole(String text, String pattern);

  /**
   * The first group of a pattern that every engine reads alike. With no match it is NULL or empty.
   */
  default String firstGroup(String text, String pattern) {
    return "regexp_extract(" + text + ", " + string(pattern) + ", 1)";
  }

  /** A literal double. */
  default String number(double value) {
    return real(Sql.string(Double.toString(value)));
  }

  /** The length of a text in bytes. */
  default String bytes(String text) {
    return "octet_length(" + text + ")";
  }

  default String emptyArray() {
    return "'{}'";
  }

  /** A literal. */
  default String string(String value) {
    return Sql.string(value);
  }

  default String text(String value) {
    return ColumnType.TEXT.cast(value);
  }

  /** The value as a double. */
  default String real(String value) {
    return ColumnType.DOUBLE.cast(value);
  }

  default boolean mayBeNan(ColumnType type) {
    return type.isFloat();
  }

  default String isNan(String number) {
    return "isnan(" + number + ")";
  }

  /** In every engine, NaN lies above infinity. */
  default String isFinite(String number) {
    return "(abs(" + number + ") < " + real("'Infinity'") + ")";
  }

  default String isFiniteMoment(String moment) {
    return "isfinite(" + moment + ")";
  }

  /** The value, or its text if its type has no equality. */
  default String comparable(String value, ColumnType type) {
    return type.isComparable() ? value : text(value);
  }

  /** Undoes {@link #comparable}. */
  default String restored(String value, ColumnType type) {
    return type.isComparable() ? value : type.cast(value);
  }

  /** Whether two values of one type are equal or both NULL, in a form that a join can hash. */
  default String agree(String left, String right) {
    return "(" + left + " IS NOT DISTINCT FROM " + right + ")";
  }

  /** Whether two aliases agree on every one of these columns. */
  default String agree(String left, String right, List<String> columns) {
    return Sql.and(Sql.map(columns, column -> agree(left + "." + column, right + "." + column)));
  }

  /** A NULL that a union can unite with this column of a relation. */
  default String nullLike(String column, String relation) {
    return "NULL";
  }

  /** NULL where the expression fails, if the engine can catch that. */
  default String orNull(String expression) {
    return expression;
  }

  /** An entry of a WITH clause, computed once if it is shared and else open to the optimiser. */
  default String withItem(String name, String select, boolean shared) {
    return name + (shared ? " AS MATERIALIZED (" : " AS NOT MATERIALIZED (") + select + ")";
  }

  /** A query, which may have a WITH clause of its own, under these entries. */
  default String with(List<String> items, String select) {
    return items.isEmpty()
        ? select
        : "WITH " + Sql.list(items) + " SELECT * FROM " + Sql.enclose(select) + " AS shown";
  }

  /** An aggregate that gives the value of one row, to be followed by any FILTER clause. */
  default String anyValue(String value, ColumnType type) {
    return "any_value(" + value + ")";
  }

  /** An aggregate that gives the value of the one row that meets a condition, or NULL. */
  default String valueWhere(String value, ColumnType type, String condition) {
    return anyValue(value, type) + filter(List.of(condition));
  }

  /** The value of a scalar sub-query, as an aggregate with this FILTER clause. */
  String singleValue(String value, String filter);

  /** The most items that a select list may have, those of its GROUP BY included. */
  default int mostColumns() {
    return Integer.MAX_VALUE;
  }

  default boolean has(Capability capability) {
    return false;
  }

  /**
   * A query's rows in these columns, matched by name. Where a query's columns can change with the
   * data, one that it lacks is NULL.
   */
  default String inColumns(String select, List<String> names) {
    return "SELECT %s FROM %s AS named".formatted(Sql.list(names, Sql::name), Sql.enclose(select));
  }

  /** How Calcite is to print a caller's expressions for this database. */
  default SqlDialect forCalcite(NullCollation nulls) {
    return new PostgresqlSqlDialect(PostgresqlSqlDialect.DEFAULT_CONTEXT.withNullCollation(nulls)) {
      @Override
      public void quoteStringLiteral(StringBuilder sql, @Nullable String charset, String value) {
        sql.append(Sql.string(value));
      }
    };
  }

  /** Where one engine departs from the others in more than spelling. */
  enum Capability {
    /** A division by zero need not fail. */
    DIVIDES_BY_ZERO,
    /** An average is always a double, and a sum of sums has the type of a sum. */
    WIDE_AGGREGATES,
    /** A window function takes an ORDER BY among its arguments. */
    ORDERS_WINDOW_ARGUMENTS,
    /** Under a *, the columns of a USING stay where the left table has them. */
    KEEPS_USING_IN_PLACE,
    /** A GROUP BY on a table's primary key lets the table's other columns be selected. */
    GROUPS_BY_KEY,
    /** Operators such as {@code ->>} rank with {@code ||}. */
    RANKS_OPERATORS_ALIKE,
    /** The one column of a function in a FROM clause is called as that function's alias is. */
    NAMES_COLUMN_BY_ALIAS,
    /** PIVOT compares its values as text, and its cells are filtered aggregates. */
    PIVOTS_AS_TEXT
  }
}
