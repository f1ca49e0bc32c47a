package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.GeneratedExpressions;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.syntax.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** MariaDB, whose tables are copied. */
public final class MariaDbVendor implements Vendor {
  private static final String MACROS =
      """
      CREATE MACRO length(x) AS strlen(CAST(x AS VARCHAR));
      CREATE MACRO log(x) AS ln(x), (base, x) AS ln(x) / ln(base);
      CREATE MACRO weekday(x) AS isodow(x) - 1;
      CREATE MACRO dayofweek(x) AS isodow(x) % 7 + 1\
      """;

  /** Sunstone's own SQL calls some of these, and the others have no simple match. */
  private static final Set<String> OTHERWISE =
      Set.of("concat", "greatest", "least", "week", "yearweek", "format");

  private static final String WITHOUT_TRANSACTIONS =
      """
      SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
      WHERE t.table_schema = ? AND t.table_name = ? AND e.transactions <> 'YES'\
      """;

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:mariadb:");
  }

  @Override
  public Map<String, String>
      properties() { // Without prepared statements a FLOAT comes as text, rounded to six digits.
    return Map.of(
        "connectTimeout",
        Integer.toString(CONNECT_SECONDS * 1000),
        "useCatalogTerm",
        "Schema",
        "useServerPrepStmts",
        "true",
        "tinyInt1isBit",
        "false",
        "yearIsDateType",
        "false");
  }

  @Override
  public List<String> firstStatements() {
    return List.of(
        "SET time_zone = '+00:00'", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
  }

  @Override
  public List<String> restoring(Connection borrowed) throws SQLException {
    try (Statement statement = borrowed.createStatement()) {
      return Engine.all(
          statement.executeQuery("SELECT @@session.time_zone"),
          row -> "SET time_zone = " + Sql.string(row.getString(1)));
    }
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
  public boolean lacksPrivilege(SQLException e) {
    return Set.of(1044, 1142, 1143).contains(e.getErrorCode());
  }

  @Override
  public Optional<String> scheme() {
    return Optional.of("mysql");
  }

  @Override
  public String usualPort() {
    return ":3306";
  }

  @Override
  public boolean sortsNullsLow() {
    return true;
  }

  @Override
  public Optional<String> imitation() {
    return Optional.of(MACROS);
  }

  @Override
  public boolean meansOtherwise(String function) {
    return OTHERWISE.contains(function);
  }

  @Override
  public boolean hasCatalogs() {
    return false;
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    return ViewDefinition.standard(session, schema, view);
  }

  @Override
  public Map<String, String> generatedColumns(Session session, String schema, String table) {
    return GeneratedExpressions.standard(session, schema, table);
  }

  @Override
  public boolean hasUnversionedTables() {
    return true;
  }

  @Override
  public Optional<String> unversionedStorage(Session session, String schema, String table) {
    return session
        .read(
            WITHOUT_TRANSACTIONS,
            List.of(schema, table),
            rows -> Engine.all(rows, row -> row.getString(1)))
        .stream()
        .findFirst();
  }

  @Override
  public boolean castsToTimestamp() {
    return false;
  }

  @Override
  public Optional<CellReader> reader(
      int jdbcType) { // The driver's own text of a FLOAT has six digits too.
    return jdbcType == Types.REAL
        ? Optional.of((row, i) -> Objects.toString(row.getObject(i), null))
        : Optional.empty();
  }

  @Override
  public String exactly(String cell, ColumnType type) {
    return type.isSingle() ? "(" + cell + " + 0E0)" : cell;
  }

  @Override
  public Optional<String> collation(RemoteColumn column, String type) {
    return type.matches("(?i).*(char|text).*")
        ? column
            .first(
                "SELECT COLLATION(max(%s)) FROM %s WHERE 1 = 0"
                    .formatted(column.sql(), column.tableSql()))
            .filter(name -> !name.endsWith("nopad_bin"))
            .map(name -> "the collation " + name)
        : Vendor.super.collation(column, type);
  }
}
