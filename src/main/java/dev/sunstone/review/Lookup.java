package dev.sunstone.review;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Puts a few rows of the JVM's before the engine. */
final class Lookup {
  static final ColumnType INTEGER = new ColumnType("INTEGER");

  private Lookup() {}

  /** A relation with these names and types, from rows of text. */
  static String load(
      Engine engine,
      List<Map.Entry<String, ColumnType>> columns,
      List<List<@Nullable String>> rows) {
    String text =
        engine.load(
            columns.size(),
            sink -> {
              for (List<@Nullable String> row : rows) {
                sink.add(row);
              }
            });
    return engine.view(
        "SELECT %s FROM %s"
            .formatted(
                Sql.list(
                    Util.range(columns.size()),
                    i ->
                        cast(engine.dialect(), Sql.column(i), columns.get(i).getValue())
                            + " AS "
                            + columns.get(i).getKey()),
                text));
  }

  private static String cast(Dialect dialect, String text, ColumnType type) {
    return type.equals(ColumnType.DOUBLE) ? dialect.real(text) : type.cast(text);
  }
}
