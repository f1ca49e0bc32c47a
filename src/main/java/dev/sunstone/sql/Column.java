package dev.sunstone.sql;

import java.util.List;

/** A column of a table or of a result. */
public record Column(String name, ColumnType type) {
  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public static List<ColumnType> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }

  public static boolean isNamedLikeAnId(String name) {
    return name.matches("(?i:(.*_)?id)|.*[a-z]I[dD]");
  }
}
