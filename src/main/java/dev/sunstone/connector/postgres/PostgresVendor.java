package dev.sunstone.connector.postgres;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.GeneratedExpressions;
import dev.sunstone.connector.Inheritance;
import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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

  /**
   * Row security applies to a view's owner, and not to its reader. Two roles are sure to see the
   * same rows only if they are one, or if no policy binds either.
   */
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

  private static final String GRANTS =
      """
      SELECT attname, has_column_privilege(c.oid, attnum, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid
      WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum\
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
    if (scratch.filter(Vendor::allowsScratch).isPresent()) {
      throw Problem.input(
          scratch.get().place(),
          "PostgreSQL keeps its rows in temporary tables, so `scratch` can only be `none`. Write"
              + " that, or remove it.");
    }
    if (!PostgresEngine.isRecentEnough(session)) {
      return Optional.empty();
    }
    return Optional.of(
        new PostgresEngine(
            session,
            parameters,
            scratch.isPresent() ? Optional.empty() : TemporaryTables.open((JdbcSession) session)));
  }

  @Override
  public Map<String, String> properties() {
    return Map.ofEntries(
        Map.entry("loginTimeout", Integer.toString(CONNECT_SECONDS)),
        Map.entry("ApplicationName", "sunstone"),
        Map.entry("tcpKeepAlive", "true"),
        Map.entry("stringtype", "unspecified"),
        Map.entry("prepareThreshold", "0"));
  }

  /** A pooler hands the session to the next client, so nothing may outlive the transaction. */
  @Override
  public List<String> firstStatements() {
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
  public Set<Trait> traits() {
    return Set.of(Trait.SNAPSHOTS);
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
  public Optional<Scheme> scheme() {
    return Optional.of(new Scheme("postgres", 5432));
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
    List<Map.Entry<String, Boolean>> all =
        session.list(GRANTS, row -> Map.entry(row.getString(1), row.getBoolean(2)), schema, table);
    List<String> granted = all.stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
    return Optional.of(granted).filter(some -> !some.isEmpty() && some.size() < all.size());
  }

  @Override
  public Optional<String> seenOtherwise(Session session, String schema, String view) {
    return session.first(TABLES_SEEN_OTHERWISE, schema, view);
  }

  @Override
  public Optional<String> policies(Session session, String tableSql) {
    return session.first(
        "SELECT string_agg(pg_get_expr(polqual, polrelid), ' AND ') FROM pg_policy WHERE"
            + " polrelid = CAST(? AS regclass) AND polcmd IN ('r', '*') AND"
            + " row_security_active(polrelid)",
        tableSql);
  }

  @Override
  public Inheritance inheritance(Session session) {
    Inheritance found = new Inheritance();
    session.list(
        HEIRS,
        row ->
            found.add(
                List.of(row.getString(1), row.getString(2)),
                List.of(row.getString(3), row.getString(4)),
                row.getBoolean(5)));
    return found;
  }

  @Override
  public Optional<String> collation(RemoteColumn column, String type) {
    String query =
        "SELECT 'the collation ' || collname FROM pg_attribute JOIN pg_collation c ON c.oid ="
            + " attcollation WHERE attrelid = CAST(? AS regclass) AND attname = ? AND NOT"
            + " collisdeterministic";
    return Vendor.super
        .collation(column, type)
        .or(() -> column.session().first(query, column.tableSql(), column.name()));
  }

  @Override
  public Optional<String> sweep(
      Session session, String tableSql, List<Column> columns, long rows, EmbeddedEngine target) {
    return PackedColumn.sweep(session, tableSql, columns, rows, target);
  }

  /**
   * A double holds a moment of this century to the microsecond. Others may be fetched needlessly.
   */
  @Override
  public Optional<String> keyBlocks(String tableSql, String key, String stamp, String moment) {
    return Optional.of(
        "SELECT %1$s >> 5, bit_or(CAST(1 AS bigint) << CAST(%1$s & 31 AS int)), count(*), sum(CASE WHEN isfinite(%2$s) THEN CAST(date_part('epoch', %2$s) * 1000000 AS bigint) END) FROM %3$s WHERE %2$s < %4$s GROUP BY 1"
            .formatted(ColumnType.BIGINT.cast(key), stamp, tableSql, moment));
  }

  @Override
  public List<String> checkConstraints(Session session, String schema, String table) {
    return session.texts(
        "SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE contype = 'c' AND conrelid ="
            + " CAST(? AS regclass)",
        Sql.name(schema, table));
  }
}
