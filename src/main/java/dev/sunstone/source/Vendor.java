package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** What differs between databases and their drivers. Any other gets plain JDBC. */
enum Vendor {
  POSTGRESQL,
  MARIADB,
  SQLITE,
  HSQLDB_FILE,
  CALCITE,
  OTHER;

  private static final int CONNECT_SECONDS = 15;

  static Vendor of(String url) {
    return switch (StringUtils.substringBefore(StringUtils.substringAfter(url, ":"), ":")) {
      case "postgresql" -> POSTGRESQL;
      case "mariadb" -> MARIADB;
      case "sqlite" -> SQLITE;
      case "calcite" -> CALCITE;
      default -> url.matches("(?s)jdbc:hsqldb:(file|res):.*") ? HSQLDB_FILE : OTHER;
    };
  }

  /** Left alone, embedded databases create a missing file and rewrite an existing one. */
  Map<String, String> properties() {
    return switch (this) {
      case POSTGRESQL ->
          Map.of(
              "loginTimeout",
              Integer.toString(CONNECT_SECONDS),
              "ApplicationName",
              "sunstone",
              "tcpKeepAlive",
              "true");
      case MARIADB ->
          Map.of(
              "connectTimeout",
              Integer.toString(CONNECT_SECONDS * 1000),
              "useCatalogTerm",
              "Schema",
              "tinyInt1isBit",
              "false",
              "yearIsDateType",
              "false");
      case SQLITE -> Map.of("open_mode", "1");
      case HSQLDB_FILE -> Map.of("ifexists", "true", "readonly", "true", "shutdown", "true");
      case CALCITE, OTHER -> Map.of();
    };
  }

  /** The drivers would give the session the JVM's time zone. */
  List<String> firstStatements() {
    return switch (this) {
      case POSTGRESQL -> List.of("SET TIME ZONE 'UTC'");
      case MARIADB ->
          List.of(
              "SET time_zone = '+00:00'", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
      default -> List.of();
    };
  }

  /** Whether one transaction is known to see one state of the data. */
  boolean hasSnapshots() {
    return this != CALCITE && this != OTHER;
  }

  boolean isServer() {
    return this == POSTGRESQL || this == MARIADB;
  }

  /** Whether a failed statement ends the transaction, and with it the snapshot. */
  boolean needsSavepoints() {
    return this == POSTGRESQL;
  }

  boolean lacksPrivilege(SQLException e) {
    return (this == POSTGRESQL && "42501".equals(e.getSQLState()))
        || (this == MARIADB && Set.of(1044, 1142, 1143).contains(e.getErrorCode()));
  }

  /** Whether the statement was wrong, and not the database. SQLite gives no SQLSTATE. */
  boolean blamesStatement(SQLException e) {
    return this == SQLITE
        ? e.getErrorCode() == 1
        : String.valueOf(e.getSQLState()).matches("(42|0A|21|22).*");
  }

  /** PostgreSQL's standard catalogue shows a definition only to the view's owner. */
  String viewDefinitions() {
    return switch (this) {
      case POSTGRESQL ->
          "SELECT definition FROM pg_catalog.pg_views WHERE schemaname = ? AND viewname = ?";
      case SQLITE ->
          "SELECT sql FROM sqlite_master WHERE ? = 'main' AND name = ? AND type = 'view'";
      default ->
          "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND"
              + " table_name = ?";
    };
  }

  /** A view's definition as a SELECT with standard quotes. */
  String viewSelect(String definition) {
    return switch (this) {
      case MARIADB -> Tokens.rewrite(definition, token -> token.is("`") ? "\"" : token.text());
      case SQLITE -> Tokens.afterFirstAs(definition);
      default -> definition;
    };
  }

  /** Some databases give a bare placeholder the type of what it meets, and so cut 2.5 to 2. */
  String placeholder(Object value) {
    if (value instanceof BigDecimal number) {
      return Sql.cast(
          "?",
          "DECIMAL(" + Math.max(number.precision(), number.scale()) + "," + number.scale() + ")");
    }
    // MariaDB has no cast to TIMESTAMP, and SQLite's would give a number.
    return value instanceof LocalDateTime && this != MARIADB && this != SQLITE
        ? Sql.cast("?", "TIMESTAMP")
        : "?";
  }

  /** SQLite compares moments as text, which by its own convention has a space and seconds. */
  Object parameter(Object value) {
    return this == SQLITE && value instanceof LocalDateTime moment
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
        : value;
  }
}
