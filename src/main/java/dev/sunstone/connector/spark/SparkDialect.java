package dev.sunstone.connector.spark;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.sql.dialect.SparkSqlDialect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The spellings of Spark 4. */
enum SparkDialect implements Dialect {
  SPARK;

  @Override
  public String engineName() {
    return "Spark";
  }

  @Override
  public String spelling(Op op, int operands, ColumnType type) {
    boolean isPlainMap = type.sql().lastIndexOf("map<") == 0;
    return switch (op) {
      // Spark's hash skips a NULL, and so would not see which value was one.
      case HASH ->
          "shiftrightunsigned(xxhash64(0"
              + Sql.clause(
                  ",",
                  Sql.map(Util.range(1, operands + 1), i -> "%" + i + "$s, isnull(%" + i + "$s)"))
              + "), 3)";
      case FIFTY_BITS -> "shiftrightunsigned(xxhash64(%s, %s), 14)";
      case WHOLE_DIVISION -> "(%s DIV %s)";
      case EACH_OF -> "explode(sequence(%s, %s))";
      case MATCHES_WHOLE -> "(%s RLIKE %s)";
      case ARRAY -> "array(%*)";
      case ELEMENT -> "element_at(%s, %s)";
      case EPOCH_SECONDS -> "(unix_micros(CAST(%s AS TIMESTAMP)) / 1e6)";
      case CALL_IGNORING_NULLS -> "%s(%s) IGNORE NULLS";
      case ANY_VALUE -> "any_value(%s, TRUE)";
      // Its own function says FALSE of a NULL.
      case IS_NAN -> "(%s = CAST('NaN' AS DOUBLE))";
      // NaN lies above infinity.
      case IS_FINITE -> "(abs(%s) < CAST('Infinity' AS DOUBLE))";
      case IS_FINITE_MOMENT -> "TRUE";
      case COMPARABLE -> isPlainMap ? "map_entries(%s)" : "to_json(%s)";
      case RESTORED ->
          isPlainMap
              ? "map_from_entries(%s)"
              : "from_json(%s, " + string(type.sql()).replace("%", "%%") + ")";
      case SINGLE_VALUE -> op.spelling().replace("error(", "raise_error(");
      default -> op.spelling();
    };
  }

  @Override
  public String typeName(ColumnType type) {
    return type.equals(ColumnType.TEXT) ? "STRING" : type.sql();
  }

  @Override
  public String wholePattern(String pattern) {
    return PortablePattern.whole(pattern, new PortablePattern.Syntax("\\x{%X}", "\\z"));
  }

  @Override
  public String string(String value) {
    return Sql.string(value.replace("\\", "\\\\"));
  }

  /** A * would fail on two columns of one name. */
  @Override
  public String with(List<String> items, String select) {
    return items.isEmpty() ? select : "WITH " + Sql.list(items) + " " + Sql.enclose(select);
  }

  @Override
  public SqlDialect forCalcite(NullCollation nulls) {
    return new SparkSqlDialect(PostgresqlSqlDialect.DEFAULT_CONTEXT.withNullCollation(nulls)) {
      @Override
      public void quoteStringLiteral(StringBuilder sql, @Nullable String charset, String value) {
        sql.append(string(value));
      }
    };
  }
}
