package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.GeneratedExpressions;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.StandIns;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL, whose tables are copied. */
public final class MariaDbVendor implements Vendor {
  private static final String WITHOUT_TRANSACTIONS =
      """
      SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
      WHERE t.table_schema = ? AND t.table_name = ? AND e.transactions <> 'YES'\
      """;

  @Override
  public boolean accepts(String url) {
    return url.matches("(?s)jdbc:(mariadb|mysql)[:+].*");
  }

  @Override
  public Map<String, String> properties() {
    // MariaDB's driver and MySQL's each pass over the other's options.
    return Map.ofEntries(
        Map.entry("connectTimeout", Integer.toString(CONNECT_SECONDS * 1000)),
        Map.entry("useCatalogTerm", "Schema"),
        Map.entry("databaseTerm", "SCHEMA"),
        // Without prepared statements a FLOAT comes as text, rounded to six digits.
        Map.entry("useServerPrepStmts", "true"),
        // Without a cursor, MySQL's driver holds a whole result in memory.
        Map.entry("useCursorFetch", "true"),
        Map.entry("tinyInt1isBit", "false"),
        Map.entry("yearIsDateType", "false"));
  }

  @Override
  public String withoutDriver() {
    return "Add MySQL's Connector/J to SUNSTONE_CLASSPATH, or start the URL with jdbc:mariadb:,"
        + " whose driver is included and reads MySQL too.";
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
  public Set<Trait> traits() {
    return Set.of(
        Trait.SNAPSHOTS,
        Trait.INDEXES_DERIVED_TABLES,
        Trait.UNVERSIONED_TABLES,
        Trait.NO_CATALOGS,
        Trait.NULLS_SORT_LOW,
        Trait.NO_CAST_TO_TIMESTAMP,
        Trait.ESCAPES_BY_BACKSLASH);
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
  public Optional<Scheme> scheme() {
    return Optional.of(new Scheme("mysql", 3306));
  }

  @Override
  public Optional<String> imitation() {
    return Optional.of(MariaDbFunctions.MACROS);
  }

  @Override
  public StandIns standIns() {
    return MariaDbFunctions.STAND_INS;
  }

  @Override
  public boolean meansOtherwise(String function) {
    return MariaDbFunctions.OTHERWISE.contains(function);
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
  public Optional<String> unversionedStorage(Session session, String schema, String table) {
    return session.first(WITHOUT_TRANSACTIONS, schema, table);
  }

  @Override
  public Optional<String> typeNamed(String declared, int precision) {
    return declared.equals("YEAR")
        ? Optional.of("INTEGER")
        : Optional.of("HUGEINT").filter(number -> declared.equals("BIT") && precision > 1);
  }

  @Override
  public Optional<CellReader> reader(int jdbcType) {
    return switch (jdbcType) {
      case Types.TIME -> Optional.of(MariaDbVendor::time);
      case Types.BIT -> Optional.of(MariaDbVendor::bits);
      // A YEAR may pass for a date, which it would become as an object.
      case Types.DATE -> Optional.empty();
      default -> Vendor.super.reader(jdbcType);
    };
  }

  /** A TIME is a span of time here. As a LocalTime, 30:00 would become 06:00. */
  private static @Nullable String time(ResultSet row, int column) throws SQLException {
    Duration span = row.getObject(column, Duration.class);
    if (span == null) {
      return null;
    }
    Duration size = span.abs();
    return String.format(
        Locale.ROOT,
        "%s%02d:%02d:%02d.%06d",
        span.isNegative() ? "-" : "",
        size.toHours(),
        size.toMinutesPart(),
        size.toSecondsPart(),
        size.toNanosPart() / 1000);
  }

  private static @Nullable String bits(ResultSet row, int column) throws SQLException {
    return row.getObject(column) instanceof byte[] bits
        ? new BigInteger(1, bits).toString()
        : row.getString(column);
  }

  @Override
  public String exactly(String cell, ColumnType type) {
    return type.isSingle() ? "(" + cell + " + 0E0)" : cell;
  }

  @Override
  public Optional<String> collation(RemoteColumn column, String type) {
    return type.matches("(?i).*(char|text).*")
        ? column
            .first("SELECT COLLATION(max(%s)) FROM %s WHERE 1 = 0")
            .filter(name -> !name.matches(".*(nopad|0900)_bin"))
            .map(name -> "the collation " + name)
        : Vendor.super.collation(column, type);
  }
}
