package dev.sunstone.source;

import dev.sunstone.engine.Vendor;
import java.util.List;
import java.util.Optional;

/** Finds the text columns that a database does not compare letter by letter, as a copy does. */
record Collations(RemoteDatabase database, String table) {
  /** Words for the rule that compares the column, unless it is the plain one. */
  Optional<String> of(String column, String type) {
    if (database.vendor() == Vendor.MARIADB && type.matches("(?i).*(char|text).*")) {
      return first(
              "SELECT COLLATION(max(%s)) FROM %s WHERE 1 = 0"
                  .formatted(database.quote(column), table))
          .filter(name -> !name.endsWith("nopad_bin"))
          .map(name -> "the collation " + name);
    } else if (database.vendor() == Vendor.SQLITE) {
      return ofSqlite(column);
    } else if (type.matches("(?i).*(citext|ignorecase)\"?")) {
      return Optional.of(
          "the collation of the type " + type.replace("\"", "") + ", which ignores case");
    } else if (!type.matches("(?i).*(char|text|clob|string).*")) {
      return Optional.of("the order of the type " + type.replace("\"", ""));
    } else if (database.vendor() == Vendor.POSTGRESQL) {
      return first(
              "SELECT collname FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation WHERE"
                  + " attrelid = CAST(? AS regclass) AND attname = ? AND NOT collisdeterministic",
              table,
              column)
          .map(name -> "the collation " + name);
    }
    return Optional.empty();
  }

  /** No pragma gives a column's collation, but a union takes that of its first branch. */
  private Optional<String> ofSqlite(String column) {
    return first(
            "SELECT CASE WHEN c = 'A' THEN 'NOCASE' WHEN c = 'a ' THEN 'RTRIM' END FROM (SELECT %s AS c FROM %s WHERE 0 UNION ALL SELECT 'a' LIMIT 1)"
                .formatted(database.quote(column), table))
        .map(name -> "the collation " + name);
  }

  private Optional<String> first(String select, Object... values) {
    return database
        .session()
        .read(
            select,
            List.of(values),
            rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null));
  }
}
