package dev.sunstone.connector;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** How an engine spells the tree. A default is the standard's spelling, or that of most engines. */
public interface Dialect {
  /** For SQL that goes where the user's own does, and so to any database. */
  static Dialect standard() {
    return EmbeddedEngine.provider().dialect();
  }

  /** The engine's name, as its makers spell it. */
  String engineName();

  /**
   * An operation's spelling, in the notation of {@link Op}.
   *
   * @param operands how many the call has
   */
  String spelling(Op op, int operands, ColumnType type);

  /** The name that a CAST takes. */
  default String typeName(ColumnType type) {
    return type.sql();
  }

  /** A name, which needs no quotes if no keyword looks like it and letter case cannot matter. */
  default String name(String name) {
    return SqlPrinter.PLAIN_NAME.matcher(name).matches() ? name : Sql.name(name);
  }

  /** The space before an item of a select list, or before a clause. */
  default String gap(boolean isIndented) {
    return " ";
  }

  /** A literal. */
  default String string(String value) {
    return Sql.string(value);
  }

  /** An RE2 pattern, as {@link Op#MATCHES_WHOLE} takes it here. */
  String wholePattern(String pattern);

  /** A query of the whole numbers of a short range. */
  default String series(int first, int last, String column) {
    return values(Sql.map(Util.range(first, last + 1), Object::toString), List.of(column));
  }

  /** A query of some rows, each a list of cells. */
  default String values(List<String> rows, List<String> columns) {
    return "SELECT * FROM (VALUES %s) AS listed(%s)"
        .formatted(Sql.list(rows, row -> "(" + row + ")"), Sql.list(columns));
  }

  /**
   * Where a select list cannot hold an {@link Op#EACH_OF}, the join that gives its numbers under
   * this alias, which is the name of their column too.
   */
  default Optional<String> joinEachOf(String first, String last, String alias) {
    return Optional.empty();
  }

  /** What ends a query of some of its rows. */
  default String range(@Nullable Long limit, @Nullable Long offset) {
    return (limit == null ? "" : " LIMIT " + limit) + (offset == null ? "" : " OFFSET " + offset);
  }

  /** A query, which may have a WITH clause of its own, under these entries. */
  default String with(List<String> items, String select) {
    return items.isEmpty()
        ? select
        : "WITH " + Sql.list(items) + " SELECT * FROM " + Sql.enclose(select) + " AS shown";
  }

  /** A query as an operand of UNION or EXCEPT. */
  default String branch(String select) {
    return "(" + select + ")";
  }

  /** As {@link Relation.ByName}, with quoted names. */
  default String byName(String select, List<String> names) {
    return "SELECT %s FROM (%s) AS named".formatted(Sql.list(names), select);
  }

  default String emptyArray() {
    return "'{}'";
  }

  default boolean mayBeNan(ColumnType type) {
    return type.isFloat();
  }

  /** The most items that a select list may have, those of its GROUP BY included. */
  default int mostColumns() {
    return Integer.MAX_VALUE;
  }

  /** The most reads, joins and groupings that one statement may have. The rest is stored first. */
  default int mostSteps() {
    return Integer.MAX_VALUE;
  }

  default boolean has(Capability capability) {
    return false;
  }

  /** A value as text, for people or for a place where the user could have written it. */
  default String print(Expr value) {
    return new SqlPrinter(this, Storage.NONE).value(value);
  }

  /** A query as text, for the same uses. Nothing in it is stored or shared. */
  default String print(Relation rows) {
    return new SqlPrinter(this, Storage.NONE).statement(rows);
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
    /** An entry of a WITH clause can be computed once for all its readers. */
    SHARES_WITH_ENTRIES,
    /** A bare NULL in two branches of a union is text, whatever the third has. */
    TYPES_NULL_EARLY,
    /** A correlated scalar sub-query runs once for each outer row, and never as a join. */
    REPEATS_SUB_QUERIES,
    /** The planner knows the sizes and values of tables, and can only guess those of a union. */
    PLANS_BY_TABLES,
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
