package dev.sunstone.connector.spark;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.sql.dialect.SparkSqlDialect;
import org.jspecify.annotations.Nullable;

/** The spellings of Spark 4. */
enum SparkDialect implements Dialect {
  SPARK;

  /** Spark's hash skips a NULL, and so would not see which value was one. */
  @Override
  public String engineName() {
    return "Spark";
  }

  @Override
  public String hash(List<String> values) {
    return "shiftrightunsigned(xxhash64(0%s), 3)"
        .formatted(Sql.clause(",", Sql.map(values, value -> value + ", isnull(" + value + ")")));
  }

  @Override
  public String fiftyBits(String hash, String number) {
    return "shiftrightunsigned(xxhash64(" + hash + ", " + number + "), 14)";
  }

  @Override
  public String wholeDivision(String dividend, String divisor) {
    return "(" + dividend + " DIV " + divisor + ")";
  }

  @Override
  public String eachOf(String first, String last) {
    return "explode(sequence(" + first + ", " + last + "))";
  }

  @Override
  public String matchesWhole(String text, String pattern) {
    return "("
        + text
        + " RLIKE "
        + string(PortablePattern.whole(pattern, new PortablePattern.Syntax("\\x{%X}", "\\z")))
        + ")";
  }

  @Override
  public String string(String value) {
    return Sql.string(value.replace("\\", "\\\\"));
  }

  @Override
  public String text(String value) {
    return Sql.cast(value, "STRING");
  }

  @Override
  public String isFiniteMoment(String moment) {
    return "TRUE";
  }

  @Override
  public String comparable(String value, ColumnType type) {
    return type.isComparable()
        ? value
        : (isPlainMap(type) ? "map_entries(" : "to_json(") + value + ")";
  }

  @Override
  public String restored(String value, ColumnType type) {
    if (type.isComparable()) {
      return value;
    }
    return isPlainMap(type)
        ? "map_from_entries(" + value + ")"
        : "from_json(" + value + ", " + string(type.sql()) + ")";
  }

  @Override
  public String withItem(String name, String select, boolean shared) {
    return name + " AS (" + select + ")";
  }

  /** A * would fail on two columns of one name. */
  @Override
  public String with(List<String> items, String select) {
    return items.isEmpty() ? select : "WITH " + Sql.list(items) + " " + Sql.enclose(select);
  }

  @Override
  public String singleValue(String value, String filter) {
    return "CASE WHEN count(*)%2$s > 1 THEN raise_error(%3$s) ELSE any_value(%1$s)%2$s END"
        .formatted(value, filter, string(EngineFault.SEVERAL_ROWS));
  }

  private static boolean isPlainMap(ColumnType type) {
    return type.sql().lastIndexOf("map<") == 0;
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
