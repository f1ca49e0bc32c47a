package dev.sunstone.connector.postgres;

import dev.sunstone.connector.Session;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Names the types of a result of PostgreSQL's, in a form that a CAST there takes without loss. */
final class PostgresTypes {
  private final Session session;
  private final Map<String, ColumnType> others = new HashMap<>();

  PostgresTypes(Session session) {
    this.session = session;
  }

  List<Column> of(ResultSetMetaData result) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(new Column(result.getColumnLabel(i), type(result, i)));
    }
    return columns;
  }

  private ColumnType type(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column);
    return switch (name) {
      case "int2", "smallserial" -> new ColumnType("SMALLINT");
      case "int4", "serial" -> new ColumnType("INTEGER");
      case "int8", "bigserial" -> ColumnType.BIGINT;
      case "float4" -> new ColumnType("REAL");
      case "float8" -> new ColumnType("DOUBLE PRECISION");
      case "numeric" -> decimal(result.getPrecision(column), result.getScale(column));
      case "text", "varchar" -> ColumnType.TEXT;
      case "bool" -> ColumnType.BOOLEAN;
      case "bpchar", "date", "time", "timestamp", "timestamptz", "uuid", "jsonb" ->
          new ColumnType(name.toUpperCase(Locale.ROOT));
      case "json" -> new ColumnType("JSON", false);
      default -> others.computeIfAbsent(name, this::other);
    };
  }

  private static ColumnType decimal(int precision, int scale) {
    return new ColumnType(
        precision > 0 && scale >= 0 && scale <= precision
            ? "DECIMAL(" + precision + "," + scale + ")"
            : "NUMERIC");
  }

  /** The driver has already quoted a type that lies off the search path. */
  private ColumnType other(String name) {
    String sql = name.startsWith("\"") ? name : Sql.name(name);
    try {
      session.first("SELECT " + Sql.cast("NULL", sql) + " ORDER BY 1");
      return new ColumnType(sql);
    } catch (Problem noOrder) {
      noOrder.rethrowIfOfSource();
      return new ColumnType(sql, false);
    }
  }
}
