package dev.sunstone.connector;

import com.google.common.collect.ImmutableList;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * How people spell numbers and dates, and SQL that reads a cell of text as a given type. That gives
 * NULL unless the cell is exactly of the type.
 */
public record TextCells(boolean decimalComma, @Nullable String dateFormat) {
  public static final TextCells PLAIN = new TextCells(false, null);

  public static final String NOT_FINITE = "[+-]?(?i:nan|inf|infinity)";
  public static final String NUMBER =
      "([+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?|" + NOT_FINITE + ")";
  public static final String ISO_DATE = "\\d{4}-\\d\\d?-\\d\\d?";
  public static final String ISO_TIME = "[T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?";

  /** A moment with a digit that a TIMESTAMP would cut. */
  public static final String NANOSECONDS = ".*:\\d\\d\\.\\d{6}0*[1-9].*";

  /** The spellings of a date beside ISO's, in the notation of strptime. */
  public static final ImmutableList<String> DATE_FORMATS =
      ImmutableList.of(
          "%d/%m/%Y",
          "%m/%d/%Y",
          "%d.%m.%Y",
          "%d-%m-%Y",
          "%m-%d-%Y",
          "%Y/%m/%d",
          "%Y.%m.%d",
          "%d %b %Y",
          "%d %B %Y",
          "%d-%b-%Y",
          "%b %d, %Y",
          "%B %d, %Y",
          "%b %d %Y");

  public static final ImmutableList<String> TIME_FORMATS =
      ImmutableList.of("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p");

  /** The pattern of digits in groups of three. 0.125 has no thousands. */
  public static String grouped(char thousands) {
    return "[1-9]\\d{0,2}([" + thousands + "]\\d{3})+";
  }

  /** The pattern of a number with this decimal mark, and perhaps a separator of thousands. */
  public static String numeral(char point, char thousands) {
    return "[+-]?((\\d+|%s)([%s]\\d*)?|[%2$s]\\d+)([eE][+-]?\\d{1,3})?"
        .formatted(grouped(thousands), point);
  }

  /** The cell with a decimal point, whatever the file uses. */
  private String number(String cell) {
    String text = "trim(" + cell + ")";
    return decimalComma
        ? "CASE WHEN %s THEN replace(replace(%s, '.', ''), ',', '.') ELSE replace(%2$s, '.', '?') END"
            .formatted(matchesWhole(text, numeral(',', '.')), text)
        : text;
  }

  /**
   * The guards are there because DuckDB's own cast rounds 1.5 to 2, and takes 01-02-24 for a date.
   */
  public String parse(String cell, ColumnType type) {
    String text = "trim(" + cell + ")";
    return switch (type.family()) {
      case TEXT -> cell;
      case INTEGER -> guarded(number(cell), "[+-]?\\d+(\\.0*)?", type);
      case DECIMAL -> guarded(number(cell), "[+-]?\\d*(\\.\\d{0," + type.scale() + "}0*)?", type);
      case FLOAT -> guarded(number(cell), NUMBER, type);
      case DATE, TIMESTAMP -> {
        String iso =
            type.equals(ColumnType.DATE)
                ? guarded(text, ISO_DATE + "([T ]00:00(:00(\\.0+)?)?)?", type)
                : moment(text, type);
        yield dateFormat == null
            ? iso
            : "coalesce(%s, %s)".formatted(type.cast(formatted(text, dateFormat)), iso);
      }
      case BOOLEAN, OTHER ->
          type.sql().equals("TIME") ? guarded(text, "[\\d:.]+", type) : tryCast(text, type);
    };
  }

  /** DuckDB's %Y would take 26 for a year of the first century. */
  private static String formatted(String text, String format) {
    return "CASE WHEN %s THEN try_strptime(%s, %s) END"
        .formatted(
            format.contains("%Y") ? matchesWhole(text, ".*\\d{4}.*") : "TRUE",
            text,
            Sql.string(format));
  }

  /** A cast to a type with no zone would drop an offset, so such a moment is taken in UTC. */
  private static String moment(String text, ColumnType type) {
    // DuckDB takes an offset only after the seconds, and with no space before it.
    String spelled =
        "regexp_replace(regexp_replace(%s, ' ([+-][\\d:]+)$', '\\1'), '([T ]\\d\\d?:\\d\\d)([Z+-])', '\\1:00\\2')"
            .formatted(text);
    return "CASE WHEN %s THEN TRY_CAST(%s AS %s) WHEN %s THEN TRY_CAST(TRY_CAST(%s AS %s) AS %3$s) END"
        .formatted(
            matchesWhole(text, ISO_DATE + "([T ][\\d:.]*)?"),
            text,
            type.sql(),
            matchesWhole(text, ISO_DATE + "[T ].*"),
            spelled,
            type.sql().endsWith("_NS") ? "TIMESTAMPTZ_NS" : "TIMESTAMPTZ");
  }

  private static String guarded(String text, String pattern, ColumnType type) {
    return "CASE WHEN %s THEN %s END".formatted(matchesWhole(text, pattern), tryCast(text, type));
  }

  public static String tryCast(String text, ColumnType type) {
    return "TRY_CAST(" + text + " AS " + type.sql() + ")";
  }

  public static String matchesWhole(String text, String pattern) {
    return "regexp_full_match(" + text + ", " + Sql.string(pattern) + ")";
  }
}
