package dev.sunstone.connector;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** A listing from the driver's metadata. */
public record JdbcListing(List<Listing.Entry> entries) implements Listing {
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "system_lobs", "performance_schema");
  private static final Pattern TABLE_TYPES =
      Pattern.compile("((BASE|PARTITIONED|FOREIGN|MATERIALIZED) )?(TABLE|VIEW)");

  public static JdbcListing read(Connection connection) throws SQLException {
    List<Entry> found = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (rows.next()) {
        String type = String.valueOf(rows.getString("TABLE_TYPE"));
        Entry entry =
            new Entry(
                rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"), type.endsWith("VIEW"));
        if (TABLE_TYPES.matcher(type).matches()
            && !SYSTEM_SCHEMAS.contains(entry.schema().toLowerCase(Locale.ROOT))) {
          found.add(entry);
        }
      }
    }
    return new JdbcListing(found);
  }

  @Override
  public List<String> schemas() {
    return entries.stream().map(Entry::schema).distinct().toList();
  }

  @Override
  public boolean hasSchemas() {
    return entries.stream().anyMatch(entry -> entry.ownSchema() != null);
  }

  @Override
  public List<Entry> in(String schema) {
    return entries.stream().filter(entry -> entry.schema().equals(schema)).toList();
  }
}
