package dev.sunstone.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.sunstone.catalog.Constraints.ForeignKey;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.sql.Sql;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.function.FailableConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's constraints from its JDBC driver. The schema is null if the database has none.
 */
record TableMetadata(Session session, @Nullable String schema, String table) {
  private static final Set<Integer> HOLD_PARENT =
      Set.of(DatabaseMetaData.importedKeyNoAction, DatabaseMetaData.importedKeyRestrict);

  private interface Lookup {
    ResultSet in(DatabaseMetaData driver, String catalog) throws SQLException;
  }

  List<String> primaryKey() {
    SortedMap<Integer, String> key = new TreeMap<>();
    forEach(
        (driver, catalog) -> driver.getPrimaryKeys(catalog, schema, table),
        row -> key.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")));
    return List.copyOf(key.values());
  }

  /** Takes the product's name for each of the database's schemas. */
  Constraints constraints(UnaryOperator<String> shownAs) {
    return new Constraints(
        foreignKeys(shownAs),
        notNull(),
        unique(),
        session.vendor().checkConstraints(session, Objects.toString(schema, ""), table),
        !session.vendor().has(Vendor.Trait.FOREIGN_KEYS_ARE_OFF));
  }

  /**
   * Rows come by the table referred to and then by position, so two keys to one table are mixed.
   */
  private List<ForeignKey> foreignKeys(UnaryOperator<String> shownAs) {
    Map<List<String>, ForeignKey> keys = new LinkedHashMap<>();
    Multiset<List<String>> unnamed = HashMultiset.create();
    forEach(
        (driver, catalog) -> driver.getImportedKeys(catalog, schema, table),
        row -> {
          String home = Objects.toString(row.getString("PKTABLE_SCHEM"), Listing.NO_SCHEMA);
          List<String> target = List.of(shownAs.apply(home), row.getString("PKTABLE_NAME"));
          String name = Objects.toString(row.getString("FK_NAME"), "");
          int ordinal =
              name.isEmpty() ? unnamed.add(Sql.concat(target, row.getString("KEY_SEQ")), 1) : 0;
          boolean holds = HOLD_PARENT.contains(row.getInt("DELETE_RULE"));
          ForeignKey key =
              keys.computeIfAbsent(
                  Sql.concat(target, name, Integer.toString(ordinal)),
                  absent -> new ForeignKey(new ArrayList<>(), target, new ArrayList<>(), holds));
          key.columns().add(row.getString("FKCOLUMN_NAME"));
          key.to().add(row.getString("PKCOLUMN_NAME"));
        });
    return List.copyOf(keys.values());
  }

  /** The names are taken as patterns, so other tables may come too. */
  private List<String> notNull() {
    List<String> columns = new ArrayList<>(session.vendor().alwaysFilled(session, table));
    forEach(
        (driver, catalog) -> driver.getColumns(catalog, schema, table, "%"),
        row -> {
          if (row.getString("TABLE_NAME").equals(table)
              && (schema == null || schema.equals(row.getString("TABLE_SCHEM")))
              && row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls) {
            columns.add(row.getString("COLUMN_NAME"));
          }
        });
    return columns;
  }

  /** An index on only some rows, or on an expression, lets equal cells in. */
  private List<List<String>> unique() {
    ListMultimap<String, String> indexes = LinkedListMultimap.create();
    Set<String> loose = new HashSet<>(session.vendor().partialIndexes(session, table));
    forEach(
        (driver, catalog) -> driver.getIndexInfo(catalog, schema, table, true, true),
        row -> {
          String index = String.valueOf(row.getString("INDEX_NAME"));
          if (row.getString("COLUMN_NAME") == null
              || row.getBoolean("NON_UNIQUE")
              || row.getString("FILTER_CONDITION") != null) {
            loose.add(index);
          } else {
            indexes.put(index, row.getString("COLUMN_NAME"));
          }
        });
    loose.forEach(indexes::removeAll);
    return Sql.map(indexes.asMap().values(), List::copyOf);
  }

  private void forEach(Lookup lookup, FailableConsumer<ResultSet, SQLException> action) {
    session.ask(
        connection -> {
          try (ResultSet rows = lookup.in(connection.getMetaData(), connection.getCatalog())) {
            while (rows.next()) {
              action.accept(rows);
            }
          }
          return true;
        });
  }
}
