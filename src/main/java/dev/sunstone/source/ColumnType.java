package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type of the embedded engine, by its SQL name. */
public record ColumnType(String sql) {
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
  private static final Pattern ANY_TIMESTAMP = Pattern.compile("TIMESTAMP[A-Z_ ]*");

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

  public Family family() {
    return switch (sql) {
      case "DOUBLE", "FLOAT" -> Family.FLOAT;
      case "VARCHAR" -> Family.TEXT;
      case "BOOLEAN" -> Family.BOOLEAN;
      case "DATE" -> Family.DATE;
      default -> {
        if (INTEGER.matcher(sql).matches()) {
          yield Family.INTEGER;
        }
        if (DECIMAL.matcher(sql).matches()) {
          yield Family.DECIMAL;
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

  public boolean isFloat() {
    return family() == Family.FLOAT;
  }

  public boolean isNumeric() {
    return isFloat() || family() == Family.INTEGER || family() == Family.DECIMAL;
  }

  /** Whether the paper treats the column as continuous. */
  public boolean isReal() {
    return isFloat() || scale() > 0;
  }

  public String cast(String value) {
    return Sql.cast(value, sql);
  }
}
