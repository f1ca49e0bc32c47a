package dev.sunstone.connector;

import java.util.List;
import java.util.Optional;

/** A column of another database, by its names and as that database's SQL writes them. */
public record RemoteColumn(
    Session session, String table, String tableSql, String name, String sql) {
  /** The first cell of a query, unless it has no row or that is NULL. */
  public Optional<String> first(String select, Object... values) {
    return session.read(
        select,
        List.of(values),
        rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null));
  }
}
