package dev.sunstone.connector.postgres;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Session;
import java.util.List;
import java.util.Optional;

/** PostgreSQL applies a table's row security to a view's owner, and not to its reader. */
final class RowSecurity {
  /** Two roles are sure to see the same rows only if they are one, or if no policy binds either. */
  private static final String TABLES_SEEN_OTHERWISE =
      """
      SELECT t.relname
      FROM pg_class v JOIN pg_namespace n ON n.oid = v.relnamespace JOIN pg_roles owner ON owner.oid = v.relowner
        JOIN pg_rewrite r ON r.ev_class = v.oid
        JOIN pg_depend d ON d.classid = CAST('pg_rewrite' AS regclass) AND d.objid = r.oid
          AND d.refclassid = CAST('pg_class' AS regclass)
        JOIN pg_class t ON t.oid = d.refobjid
      WHERE n.nspname = ? AND v.relname = ? AND t.relrowsecurity AND owner.rolname <> current_user
        AND NOT EXISTS (SELECT FROM pg_options_to_table(v.reloptions)
          WHERE CASE option_name WHEN 'security_invoker' THEN CAST(option_value AS boolean) END)
        AND (row_security_active(t.oid) OR NOT (owner.rolsuper OR owner.rolbypassrls
          OR (pg_has_role(owner.oid, t.relowner, 'USAGE') AND NOT t.relforcerowsecurity)))
      LIMIT 1\
      """;

  private RowSecurity() {}

  /** The conditions of the policies that choose which of a table's rows the login sees. */
  static Optional<String> policies(Session session, String table) {
    return session.read(
        "SELECT string_agg(pg_get_expr(polqual, polrelid), ' AND ') FROM pg_policy WHERE"
            + " polrelid = CAST(? AS regclass) AND polcmd IN ('r', '*') AND"
            + " row_security_active(polrelid)",
        List.of(table),
        rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null));
  }

  /** A table of which the view may see other rows than the login does. */
  static Optional<String> seenOtherwise(Session session, String schema, String view) {
    return session
        .read(
            TABLES_SEEN_OTHERWISE,
            List.of(schema, view),
            rows -> Engine.all(rows, row -> row.getString(1)))
        .stream()
        .findFirst();
  }
}
