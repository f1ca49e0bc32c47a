package dev.sunstone.sql;

import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A type of an engine, by the name that a CAST there takes.
 *
 * @param isComparable whether its values can be grouped and sorted
 */
public record ColumnType(String sql, boolean isComparable) {
  /** The type of a bare NULL. */
  public static final ColumnType NULL = new ColumnType("\"NULL\"");

  public static final ColumnType TEXT = new ColumnType("VARCHAR");
  public static final ColumnType BOOLEAN = new ColumnType("BOOLEAN");
  public static final ColumnType BIGINT = new ColumnType("BIGINT");
  public static final ColumnType DOUBLE = new ColumnType("DOUBLE");
  public static final ColumnType DATE = new ColumnType("DATE");
  public static final ColumnType TIMESTAMP = new ColumnType("TIMESTAMP");

  private static final Pattern INTEGER =
      Pattern.compile("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)");
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(\\d+, ?(\\d+)\\)");
  private static final Pattern ANY_TIMESTAMP = Pattern.compile("TIMESTAMP(\\(\\d+\\))?[A-Z_ ]*");

  /** The types that behave alike in checks, draws and comparisons. */
  public enum Family {
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    OTHER
  }

  public ColumnType(String sql) {
    this(sql, true);
  }

  public Family family() {
    return switch (sql) {
      case "DOUBLE", "DOUBLE PRECISION", "FLOAT", "REAL" -> Family.FLOAT;
      case "NUMERIC" -> Family.DECIMAL;
      case "VARCHAR", "STRING", "BPCHAR" -> Family.TEXT;
      case "BOOLEAN" -> Family.BOOLEAN;
      case "DATE" -> Family.DATE;
      default -> {
        if (INTEGER.matcher(sql).matches()) {
          yield Family.INTEGER;
        }
        if (DECIMAL.matcher(sql).matches()) {
          yield Family.DECIMAL;
        }
        if (sql.startsWith("CHAR(")) {
          yield Family.TEXT;
        }
        yield ANY_TIMESTAMP.matcher(sql).matches() ? Family.TIMESTAMP : Family.OTHER;
      }
    };
  }

  /** The digits after the point of a DECIMAL, and 0 for any other type. */
  public int scale() {
    Matcher decimal = DECIMAL.matcher(sql);
    return decimal.matches() ? Integer.parseInt(decimal.group(1)) : 0;
  }

  /** The least size that a number of this type cannot have, if it is an exact one with a bound. */
  public OptionalDouble limit() {
    if (DECIMAL.matcher(sql).matches()) {
      return OptionalDouble.of(
          Math.pow(10, Integer.parseInt(StringUtils.substringBetween(sql, "(", ",")) - scale()));
    }
    int size =
        List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
            .indexOf(StringUtils.removeStart(sql, "U"));
    return size < 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.pow(2, (8 << size) - (sql.startsWith("U") ? 0 : 1)) - 0.5);
  }

  public boolean isFloat() {
    return family() == Family.FLOAT;
  }

  /** Whether it is a float of four bytes. */
  public boolean isSingle() {
    return sql.equals("FLOAT") || sql.equals("REAL");
  }

  public boolean isText() {
    return family() == Family.TEXT;
  }

  /** Whether it is PostgreSQL's citext, which compares as its text in lower case does. */
  public boolean isCaseless() {
    return sql.endsWith("\"citext\"");
  }

  /** Whether values that lie near each other are alike. */
  public boolean isOrdered() {
    return isNumeric()
        || family() == Family.DATE
        || family() == Family.TIMESTAMP
        || sql.equals("TIME");
  }

  public boolean isNumeric() {
    return isFloat() || family() == Family.INTEGER || family() == Family.DECIMAL;
  }

  /** Whether the paper treats the column as continuous. */
  public boolean isReal() {
    return isFloat() || scale() > 0 || sql.equals("NUMERIC");
  }

  public String cast(String value) {
    return Sql.cast(value, sql);
  }
}
