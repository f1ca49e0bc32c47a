package dev.sunstone.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Session;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a database's catalogue says of a table, beside its primary key. */
public record Constraints(
    List<ForeignKey> foreignKeys,
    List<String> notNull,
    List<List<String>> unique,
    List<String> conditions) {
  static final Constraints NONE = new Constraints(List.of(), List.of(), List.of(), List.of());

  /**
   * Columns that refer to those of a table, whose schema has the name that the product uses.
   *
   * @param holdsParent whether the database refuses to delete a row that is referred to
   */
  public record ForeignKey(
      List<String> columns, List<String> table, List<String> to, boolean holdsParent) {}

  /** Takes the product's name for each of the database's schemas. */
  static Constraints read(
      Session session, @Nullable String schema, String table, UnaryOperator<String> shownAs) {
    return new Constraints(
        session.ask(
            connection -> {
              // Rows come by the table referred to and then by position, so two keys to one table
              // are mixed.
              Map<List<String>, ForeignKey> keys = new LinkedHashMap<>();
              Multiset<List<String>> unnamed = HashMultiset.create();
              try (ResultSet row =
                  connection
                      .getMetaData()
                      .getImportedKeys(connection.getCatalog(), schema, table)) {
                while (row.next()) {
                  List<String> target =
                      List.of(
                          shownAs.apply(
                              Objects.toString(row.getString("PKTABLE_SCHEM"), Listing.NO_SCHEMA)),
                          row.getString("PKTABLE_NAME"));
                  String name = Objects.toString(row.getString("FK_NAME"), "");
                  String ordinal =
                      name.isEmpty()
                          ? Integer.toString(
                              unnamed.add(Sql.concat(target, row.getString("KEY_SEQ")), 1))
                          : "";
                  boolean holdsParent =
                      Set.of(
                              DatabaseMetaData.importedKeyNoAction,
                              DatabaseMetaData.importedKeyRestrict)
                          .contains(row.getInt("DELETE_RULE"));
                  ForeignKey key =
                      keys.computeIfAbsent(
                          Sql.concat(target, name, ordinal),
                          absent ->
                              new ForeignKey(
                                  new ArrayList<>(), target, new ArrayList<>(), holdsParent));
                  key.columns().add(row.getString("FKCOLUMN_NAME"));
                  key.to().add(row.getString("PKCOLUMN_NAME"));
                }
              }
              return List.copyOf(keys.values());
            }),
        session.ask(connection -> notNull(connection, schema, table)),
        session.ask(connection -> unique(connection, schema, table)),
        session.vendor().checkConstraints(session, Objects.toString(schema, ""), table));
  }

  /** The names are taken as patterns, so other tables may come too. */
  private static List<String> notNull(Connection connection, @Nullable String schema, String table)
      throws SQLException {
    List<String> columns = new ArrayList<>();
    try (ResultSet row =
        connection.getMetaData().getColumns(connection.getCatalog(), schema, table, "%")) {
      while (row.next()) {
        if (row.getString("TABLE_NAME").equals(table)
            && (schema == null || schema.equals(row.getString("TABLE_SCHEM")))
            && row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls) {
          columns.add(row.getString("COLUMN_NAME"));
        }
      }
    }
    return columns;
  }

  private static List<List<String>> unique(
      Connection connection, @Nullable String schema, String table) throws SQLException {
    Map<String, List<String>> indexes = new LinkedHashMap<>();
    try (ResultSet row =
        connection.getMetaData().getIndexInfo(connection.getCatalog(), schema, table, true, true)) {
      while (row.next()) {
        if (row.getString("COLUMN_NAME") != null
            && !row.getBoolean("NON_UNIQUE")
            && row.getString("FILTER_CONDITION") == null) {
          indexes
              .computeIfAbsent(row.getString("INDEX_NAME"), absent -> new ArrayList<>())
              .add(row.getString("COLUMN_NAME"));
        }
      }
    }
    return List.copyOf(indexes.values());
  }
}
