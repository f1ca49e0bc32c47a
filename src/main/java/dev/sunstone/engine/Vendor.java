package dev.sunstone.engine;

import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** What differs between databases and their drivers. Any other gets plain JDBC. */
public enum Vendor {
  POSTGRESQL,
  SPARK,
  MARIADB,
  SQLITE,
  HSQLDB_FILE,
  CALCITE,
  OTHER;

  static final int CONNECT_SECONDS = 15;

  public static Vendor of(String url) {
    return switch (StringUtils.substringBefore(StringUtils.substringAfter(url, ":"), ":")) {
      case "postgresql" -> POSTGRESQL;
      case "sc" -> SPARK;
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
              "true",
              "stringtype",
              "unspecified",
              "prepareThreshold",
              "0");
      case MARIADB ->
          Map.of(
              "connectTimeout",
              Integer.toString(CONNECT_SECONDS * 1000),
              "useCatalogTerm",
              "Schema",
              // As text, a FLOAT comes rounded to six digits.
              "useServerPrepStmts",
              "true",
              "tinyInt1isBit",
              "false",
              "yearIsDateType",
              "false");
      case SQLITE -> Map.of("open_mode", "1");
      case HSQLDB_FILE -> Map.of("ifexists", "true", "readonly", "true", "shutdown", "true");
      case SPARK, CALCITE, OTHER -> Map.of();
    };
  }

  /** The drivers would give the session the JVM's time zone. */
  List<String> firstStatements() {
    return switch (this) {
      case POSTGRESQL ->
          // A pooler hands the session to the next client, so nothing may outlive the transaction.
          // Compiling a long generated statement can take longer than running it.
          List.of(
              "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL TIME ZONE"
                  + " 'UTC'; SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off");
      case SPARK -> List.of("SET TIME ZONE 'UTC'");
      case MARIADB ->
          List.of(
              "SET time_zone = '+00:00'", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
      default -> List.of();
    };
  }

  /** Whether one transaction is known to see one state of the data. */
  public boolean hasSnapshots() {
    return this != SPARK && this != CALCITE && this != OTHER;
  }

  public boolean isServer() {
    return this == POSTGRESQL || this == MARIADB;
  }

  /** Whether a failed statement ends the transaction, and with it the snapshot. */
  boolean needsSavepoints() {
    return this == POSTGRESQL;
  }

  boolean lacksPrivilege(SQLException e) {
    return ((this == POSTGRESQL || this == SPARK) && "42501".equals(e.getSQLState()))
        || (this == MARIADB && Set.of(1044, 1142, 1143).contains(e.getErrorCode()));
  }

  /** Whether the statement was wrong, and not the database. SQLite gives no SQLSTATE. */
  boolean blamesStatement(SQLException e) {
    return this == SQLITE
        ? e.getErrorCode() == 1
        : String.valueOf(e.getSQLState()).matches("(42|0A|21|22|P0).*");
  }

  /** Some databases give a bare placeholder the type of what it meets, and so cut 2.5 to 2. */
  public String placeholder(Object value) {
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
