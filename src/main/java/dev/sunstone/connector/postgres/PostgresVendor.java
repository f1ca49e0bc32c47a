package dev.sunstone.connector.postgres;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.GeneratedExpressions;
import dev.sunstone.connector.Inheritance;
import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL, which evaluates in place from version 14 on. */
public final class PostgresVendor implements Vendor {
  /**
   * The standard catalogue shows a definition only to the view's owner. PostgreSQL's own leaves out
   * the schemas on the search path, so that is emptied for a moment.
   */
  private static final String VIEW =
      """
      SELECT definition, set_config('search_path', path, true) FROM (
        SELECT path, pg_get_viewdef(oid) AS definition FROM (
          SELECT oid, path, set_config('search_path', '', true) AS emptied FROM (
            SELECT c.oid, current_setting('search_path') AS path
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = ? AND relname = ? AND relkind = '%s' OFFSET 0) AS found OFFSET 0) AS bare
        OFFSET 0) AS printed\
      """;

  /** The printed expression leaves out the cast to the column's type, which may round. */
  private static final String GENERATED =
      """
      SELECT attname, format('CAST(%s AS %s)', pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod))
      FROM pg_attribute JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE nspname = ? AND relname = ? AND attgenerated <> ''\
      """;

  private static final String HEIRS =
      """
      SELECT pn.nspname, p.relname, cn.nspname, c.relname, c.relispartition FROM pg_inherits
      JOIN pg_class p ON p.oid = inhparent JOIN pg_namespace pn ON pn.oid = p.relnamespace
      JOIN pg_class c ON c.oid = inhrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'f')\
      """;

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  @Override
  public Optional<RemoteEngine> engine(
      Session session, Parameters parameters, Instant now, Optional<Text> scratch) {
    return PostgresEngine.isRecentEnough(session)
        ? Optional.of(new PostgresEngine(session, parameters))
        : Optional.empty();
  }

  @Override
  public Map<String, String> properties() {
    return Map.of(
        "loginTimeout",
        Integer.toString(CONNECT_SECONDS),
        "ApplicationName",
        "sunstone",
        "tcpKeepAlive",
        "true",
        "stringtype",
        "unspecified",
        "prepareThreshold",
        "0");
  }

  @Override
  public List<String>
      firstStatements() { // A pooler hands the session to the next client, so nothing may outlive
    // the transaction.
    // Compiling a long generated statement can take longer than running it.
    return List.of(
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL TIME ZONE 'UTC'; SET"
            + " LOCAL standard_conforming_strings = on; SET LOCAL jit = off");
  }

  /** The driver hands on the server's own text, which also has infinite dates. */
  @Override
  public Optional<CellReader> reader(int jdbcType) {
    return Optional.empty();
  }

  @Override
  public boolean setsIsolation() {
    return true;
  }

  @Override
  public boolean hasSnapshots() {
    return true;
  }

  @Override
  public boolean isServer() {
    return true;
  }

  @Override
  public void holdSteady(Session session, List<String> tables) {
    new PostgresSnapshot((JdbcSession) session).hold(tables);
  }

  @Override
  public List<String> replacedTables(Session session) {
    return new PostgresSnapshot((JdbcSession) session).replaced();
  }

  @Override
  public boolean needsSavepoints() {
    return true;
  }

  @Override
  public boolean lacksPrivilege(SQLException e) {
    return "42501".equals(e.getSQLState());
  }

  @Override
  public Optional<String> scheme() {
    return Optional.of("postgres");
  }

  @Override
  public String usualPort() {
    return ":5432";
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    return ViewDefinition.read(session, VIEW.formatted("v"), schema, view)
        .or(
            () ->
                ViewDefinition.read(session, VIEW.formatted("m"), schema, view)
                    .map(found -> new ViewDefinition(found.sql(), found.home(), true)));
  }

  @Override
  public Map<String, String> generatedColumns(Session session, String schema, String table) {
    return GeneratedExpressions.read(session, GENERATED, schema, table);
  }

  @Override
  public Optional<List<String>> grantedColumns(Session session, String schema, String table) {
    return ColumnGrants.of(session, schema, table);
  }

  @Override
  public Optional<String> seenOtherwise(Session session, String schema, String view) {
    return RowSecurity.seenOtherwise(session, schema, view);
  }

  @Override
  public Optional<String> policies(Session session, String tableSql) {
    return RowSecurity.policies(session, tableSql);
  }

  @Override
  public Inheritance inheritance(Session session) {
    Inheritance found = new Inheritance();
    session.read(
        HEIRS,
        List.of(),
        rows ->
            Engine.all(
                rows,
                row ->
                    found.add(
                        List.of(row.getString(1), row.getString(2)),
                        List.of(row.getString(3), row.getString(4)),
                        row.getBoolean(5))));
    return found;
  }

  @Override
  public Optional<String> collation(RemoteColumn column, String type) {
    return Vendor.super
        .collation(column, type)
        .or(
            () ->
                column
                    .first(
                        "SELECT collname FROM pg_attribute JOIN pg_collation c ON c.oid ="
                            + " attcollation WHERE attrelid = CAST(? AS regclass) AND attname = ?"
                            + " AND NOT collisdeterministic",
                        column.tableSql(),
                        column.name())
                    .map(name -> "the collation " + name));
  }

  @Override
  public Optional<String> sweep(
      Session session, String tableSql, List<Column> columns, long rows, EmbeddedEngine target) {
    return PackedColumn.sweep(session, tableSql, columns, rows, target);
  }

  @Override
  public Optional<String> keyBlocks(
      String tableSql,
      String key,
      String stamp,
      String moment) { // A double holds a moment of this century to the microsecond. Any other only
    // looks changed.
    return Optional.of(
        "SELECT %1$s >> 5, bit_or(CAST(1 AS bigint) << CAST(%1$s & 31 AS int)), count(*), sum(CASE WHEN isfinite(%2$s) THEN CAST(date_part('epoch', %2$s) * 1000000 AS bigint) END) FROM %3$s WHERE %2$s < %4$s GROUP BY 1"
            .formatted(ColumnType.BIGINT.cast(key), stamp, tableSql, moment));
  }

  @Override
  public List<String> checkConstraints(Session session, String schema, String table) {
    return session.read(
        "SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE contype = 'c' AND conrelid ="
            + " CAST(? AS regclass)",
        List.of(Sql.name(schema, table)),
        rows -> Engine.all(rows, row -> row.getString(1)));
  }
}
