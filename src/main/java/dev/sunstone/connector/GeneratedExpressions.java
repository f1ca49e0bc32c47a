package dev.sunstone.connector;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the expressions of a table's generated columns from a catalogue. */
public final class GeneratedExpressions {
  private GeneratedExpressions() {}

  public static Map<String, String> standard(Session session, String schema, String table) {
    return read(
        session,
        "SELECT column_name, generation_expression FROM information_schema.columns WHERE"
            + " table_schema = ? AND table_name = ? AND generation_expression <> ''",
        schema,
        table);
  }

  /** Takes a query of names and expressions, with placeholders for the schema and the table. */
  public static Map<String, String> read(
      Session session, String query, String schema, String table) {
    Map<String, String> expressions = new LinkedHashMap<>();
    for (List<String> column :
        session.list(query, row -> List.of(row.getString(1), row.getString(2)), schema, table)) {
      String sql = TableNames.withShortQualifiers(column.get(1), List.of(schema, table)::equals);
      expressions.put(column.get(0), SqlText.withStandardQuotes(sql));
    }
    return expressions;
  }
}
