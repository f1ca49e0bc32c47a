package dev.sunstone.connector;

import dev.sunstone.frontend.text.CaseTwins;
import java.util.List;

/** A column of a table or of a result. */
public record Column(String name, ColumnType type) {
  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public static List<ColumnType> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }

  /** The columns under the names that the user knows. */
  public static List<Column> plain(List<Column> columns) {
    return columns.stream()
        .map(column -> new Column(CaseTwins.plain(column.name), column.type))
        .toList();
  }
}
