package dev.sunstone.connector;

import dev.sunstone.product.CsvOptions;
import dev.sunstone.syntax.Sql;
import org.jspecify.annotations.Nullable;

/**
 * SQL that reads a cell of text as a given type, and gives NULL unless it is exactly of that type.
 */
public record TextCells(boolean decimalComma, @Nullable String dateFormat) {
  public static final String NUMBER =
      "[+-]?((\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?|(?i:nan|inf|infinity))";
  public static final String ISO_DATE = "\\d{4}-\\d\\d?-\\d\\d?";
  public static final String ISO_TIME = "[T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?";

  public TextCells(CsvOptions options) {
    this(options.decimalComma(), options.dateFormat());
  }

  /** The cell with a decimal point, whatever the file uses. */
  String number(String cell) {
    String text = "trim(" + cell + ")";
    return decimalComma
        ? "CASE WHEN %s THEN replace(replace(%s, '.', ''), ',', '.') ELSE replace(%2$s, '.', '?') END"
            .formatted(
                EmbeddedEngine.provider()
                    .dialect()
                    .matchesWhole(text, "[+-]?(\\d*|\\d{1,3}(\\.\\d{3})+)(,\\d+)?([eE][+-]?\\d+)?"),
                text)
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
            guarded(
                text,
                ISO_DATE
                    + (type.equals(ColumnType.DATE) ? "([T ]00:00(:00(\\.0+)?)?)?" : "([T ].*)?"),
                type);
        yield dateFormat == null
            ? iso
            : "coalesce(%s, %s)"
                .formatted(
                    type.cast("try_strptime(" + text + ", " + Sql.string(dateFormat) + ")"), iso);
      }
      case BOOLEAN, OTHER -> "TRY_CAST(" + text + " AS " + type.sql() + ")";
    };
  }

  private static String guarded(String text, String pattern, ColumnType type) {
    return "CASE WHEN %s THEN TRY_CAST(%s AS %s) END"
        .formatted(
            EmbeddedEngine.provider().dialect().matchesWhole(text, pattern), text, type.sql());
  }
}
