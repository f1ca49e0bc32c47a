package dev.sunstone.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Session;
import dev.sunstone.syntax.Sql;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a database's catalogue says of a table, beside its primary key. */
public record Constraints(List<ForeignKey> foreignKeys) {
  static final Constraints NONE = new Constraints(List.of());

  /** Columns that refer to those of a table, whose schema has the name that the product uses. */
  public record ForeignKey(List<String> columns, List<String> table, List<String> to) {}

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
                  ForeignKey key =
                      keys.computeIfAbsent(
                          Sql.concat(target, name, ordinal),
                          absent -> new ForeignKey(new ArrayList<>(), target, new ArrayList<>()));
                  key.columns().add(row.getString("FKCOLUMN_NAME"));
                  key.to().add(row.getString("PKCOLUMN_NAME"));
                }
              }
              return List.copyOf(keys.values());
            }));
  }
}
