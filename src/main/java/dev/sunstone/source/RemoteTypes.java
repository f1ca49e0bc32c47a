package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The engine's types for the columns of another database. What has none is carried as text. */
final class RemoteTypes {
  private static final int WIDEST_DECIMAL = 38;

  private RemoteTypes() {}

  static List<Column> columns(ResultSetMetaData result) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(new Column(result.getColumnLabel(i), new ColumnType(type(result, i))));
    }
    return columns;
  }

  /** For each column, the SQL that turns the driver's text into its value. */
  static List<String> conversions(ResultSetMetaData result) throws SQLException {
    List<String> conversions = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      String text = Sql.column(i - 1);
      // CHAR(n) compares without its padding.
      boolean padded =
          result.getColumnType(i) == Types.CHAR || result.getColumnType(i) == Types.NCHAR;
      conversions.add(padded ? "rtrim(" + text + ", ' ')" : Sql.cast(text, type(result, i)));
    }
    return conversions;
  }

  private static String type(ResultSetMetaData result, int column) throws SQLException {
    String name = String.valueOf(result.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN -> "BOOLEAN";
      case Types.BIT -> precision <= 1 ? "BOOLEAN" : "VARCHAR";
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
          result.isSigned(column) ? "INTEGER" : "BIGINT";
      case Types.BIGINT -> result.isSigned(column) ? "BIGINT" : "HUGEINT";
      case Types.REAL -> name.equals("float4") ? "FLOAT" : "DOUBLE";
      case Types.FLOAT, Types.DOUBLE -> name.equals("money") ? "VARCHAR" : "DOUBLE";
      case Types.NUMERIC, Types.DECIMAL ->
          precision <= 0 || scale < 0 || scale > WIDEST_DECIMAL / 2
              ? "DOUBLE"
              : "DECIMAL("
                  + Math.min(Math.max(precision, scale), WIDEST_DECIMAL)
                  + ","
                  + scale
                  + ")";
      case Types.DATE -> "DATE";
      case Types.TIME -> name.equals("timetz") ? "VARCHAR" : "TIME";
      case Types.TIMESTAMP -> name.equals("timestamptz") ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP";
      case Types.TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMP WITH TIME ZONE";
      default -> name.equals("uuid") ? "UUID" : "VARCHAR";
    };
  }
}
