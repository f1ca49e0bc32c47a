package dev.sunstone.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Login;
import dev.sunstone.connector.Session;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A database server that {@code .ci/servers} has started. Without it, the test is skipped. */
public enum Server {
  POSTGRES("postgres"),
  MARIADB("mysql"),
  SPARK("default"),
  TRINO("default");

  private final String firstDatabase;

  Server(String firstDatabase) {
    this.firstDatabase = firstDatabase;
  }

  /** A new database, and a login that may only read it. Spark and Trino have no logins. */
  public record Database(Server server, String name) {
    public String ownerUrl() {
      return server.url(name, "admin");
    }

    public String readerUrl() {
      return server.url(name, name);
    }

    /** What a product file needs beside `source`, for the server to evaluate in place. */
    public Map<String, String> settings() {
      return server == TRINO ? Map.of("scratch", "memory." + name) : Map.of();
    }

    /** The value of `source` in a YAML file, and the lines of those settings. */
    public String inPlace() {
      return settings().entrySet().stream()
          .map(setting -> "\n" + setting.getKey() + ": " + setting.getValue())
          .collect(joining("", readerUrl(), ""));
    }

    /** The reader's URL through PgBouncer, whose pool has one connection. */
    public String pooledUrl() {
      return readerUrl()
          .replace(require("SUNSTONE_TEST_POSTGRES"), require("SUNSTONE_TEST_PGBOUNCER"));
    }

    /** Runs statements as the owner. */
    public void execute(String... statements) {
      if (server != SPARK) {
        Folder.execute(ownerUrl(), statements);
        return;
      }
      try (Session session = session()) {
        // Spark runs a query only as its rows are fetched.
        Stream.of(statements)
            .forEach(
                sql ->
                    session.read(
                        sql,
                        List.of(),
                        rows -> rows == null ? List.of() : Engine.all(rows, row -> true)));
      }
    }

    /** A connection such as a run has. */
    public Session session() {
      return Session.open(
          Login.of(new Text(readerUrl(), Place.option("test")), Path.of(""), null, null, null),
          new Activity());
    }
  }

  public static String password() {
    return System.getenv("SUNSTONE_TEST_PASSWORD");
  }

  public Database create(String... statements) {
    Database database =
        new Database(this, "test_" + Long.toHexString(new SecureRandom().nextLong()));
    String name = database.name();
    Database first = new Database(this, firstDatabase);
    first.execute((this == TRINO ? "CREATE SCHEMA " : "CREATE DATABASE ") + name);
    if (this == POSTGRES || this == MARIADB) {
      first.execute(
          "CREATE USER "
              + name
              + (this == POSTGRES ? " PASSWORD '" : " IDENTIFIED BY '")
              + password()
              + "'");
      database.execute(
          this == POSTGRES
              ? "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO %1$s; ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO %1$s"
                  .formatted(name)
              : "GRANT SELECT, SHOW VIEW ON %1$s.* TO %1$s".formatted(name));
    }
    database.execute(statements);
    return database;
  }

  /** A variable that {@code .ci/servers} sets. */
  public static String require(String variable) {
    String value = System.getenv(variable);
    assertThat(value != null || !Boolean.getBoolean("requireServers"))
        .as(variable + " is set")
        .isTrue();
    Assumptions.assumeTrue(value != null, variable + " is not set");
    return value;
  }

  private String url(String database, String user) {
    String address = require("SUNSTONE_TEST_" + name());
    String login =
        (this == MARIADB ? "?sslMode=disable&" : "?") + "user=" + user + "&password=" + password();
    return address + database + (this == SPARK ? "" : this == TRINO ? "?user=" + user : login);
  }
}
