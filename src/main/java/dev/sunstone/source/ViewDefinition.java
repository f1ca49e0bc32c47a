package dev.sunstone.source;

import dev.sunstone.engine.Session;
import dev.sunstone.engine.Vendor;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * A view's SELECT as its database keeps it, with standard quotes.
 *
 * @param home the schema in which its plain names are looked for
 */
record ViewDefinition(String sql, String home) {
  static Optional<ViewDefinition> read(Session session, String schema, String view) {
    try {
      return session.vendor() == Vendor.SPARK
          ? ofSpark(session, schema, view)
          : session
              .read(query(session.vendor()), List.of(schema, view), ViewDefinition::text)
              .map(sql -> session.vendor() == Vendor.SQLITE ? Tokens.afterFirstAs(sql) : sql)
              .map(sql -> new ViewDefinition(Tokens.withStandardQuotes(sql), schema));
    } catch (Problem noSuchCatalogue) {
      if (session.vendor() != Vendor.OTHER && session.vendor() != Vendor.CALCITE) {
        noSuchCatalogue.rethrowIfOutage();
      }
      return Optional.empty();
    }
  }

  /**
   * PostgreSQL's standard catalogue shows a definition only to the view's owner. Its own leaves out
   * the schemas on the search path, so that is emptied for a moment.
   */
  private static String query(Vendor vendor) {
    return switch (vendor) {
      case POSTGRESQL ->
          """
          SELECT definition, set_config('search_path', path, true) FROM (
            SELECT path, pg_get_viewdef(oid) AS definition FROM (
              SELECT oid, path, set_config('search_path', '', true) AS emptied FROM (
                SELECT c.oid, current_setting('search_path') AS path
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname = ? AND relname = ? AND relkind = 'v' OFFSET 0) AS found OFFSET 0) AS bare
            OFFSET 0) AS printed\
          """;
      case SQLITE ->
          "SELECT sql FROM sqlite_master WHERE ? = 'main' AND name = ? AND type = 'view'";
      default ->
          "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND"
              + " table_name = ?";
    };
  }

  /** Spark keeps the text as it was typed, in which double quotes make a string. */
  private static Optional<ViewDefinition> ofSpark(Session session, String schema, String view) {
    Map<String, String> fields = new HashMap<>();
    session.read(
        "DESCRIBE TABLE EXTENDED " + Sql.backquoted(schema) + "." + Sql.backquoted(view),
        List.of(),
        rows -> {
          while (rows.next()) {
            fields.put(rows.getString(1), rows.getString(2));
          }
          return true;
        });
    String home =
        Util.last(Tokens.of(fields.getOrDefault("View Catalog and Namespace", schema))).name();
    return Optional.ofNullable(fields.get("View Text"))
        .map(
            sql ->
                Tokens.rewrite(
                    sql,
                    token ->
                        token.text().startsWith("\"") ? Sql.string(token.name()) : token.text()))
        .map(sql -> new ViewDefinition(Tokens.withStandardQuotes(sql), home));
  }

  private static Optional<String> text(ResultSet rows) throws SQLException {
    return Optional.ofNullable(rows.next() ? rows.getString(1) : null)
        .filter(sql -> !sql.isBlank());
  }
}
