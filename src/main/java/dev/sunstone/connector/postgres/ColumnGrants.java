package dev.sunstone.connector.postgres;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A login may have a grant on some of a table's columns only. The table is then those columns. */
final class ColumnGrants {
  private static final String POSTGRES =
      """
      SELECT attname, has_column_privilege(c.oid, attnum, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid
      WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum\
      """;

  private ColumnGrants() {}

  /** The columns that the login may read, if those are some and not all. */
  static Optional<List<String>> of(Session session, String schema, String table) {

    List<String> granted = new ArrayList<>();
    List<Boolean> all =
        session.read(
            POSTGRES,
            List.of(schema, table),
            rows -> Engine.all(rows, row -> row.getBoolean(2) && granted.add(row.getString(1))));
    return Optional.of(granted).filter(some -> !some.isEmpty() && some.size() < all.size());
  }
}
