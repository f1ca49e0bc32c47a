package dev.sunstone.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import org.junit.jupiter.api.Assumptions;

/** A database server that {@code .ci/servers} has started. Without it, the test is skipped. */
public enum Server {
  POSTGRES("postgres"),
  MARIADB("mysql");

  private final String firstDatabase;

  Server(String firstDatabase) {
    this.firstDatabase = firstDatabase;
  }

  /** A new database, and a login that may only read it. */
  public record Database(Server server, String name) {
    public String ownerUrl() {
      return server.url(name, "admin");
    }

    public String readerUrl() {
      return server.url(name, name);
    }
  }

  public static String password() {
    return System.getenv("SUNSTONE_TEST_PASSWORD");
  }

  public Database create(String... statements) {
    Database database =
        new Database(this, "test_" + Long.toHexString(new SecureRandom().nextLong()));
    String name = database.name();
    Folder.execute(
        url(firstDatabase, "admin"),
        "CREATE DATABASE " + name,
        "CREATE USER "
            + name
            + (this == POSTGRES ? " PASSWORD '" : " IDENTIFIED BY '")
            + password()
            + "'");
    Folder.execute(
        database.ownerUrl(),
        this == POSTGRES
            ? "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO %1$s; ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO %1$s; REVOKE TEMPORARY ON DATABASE %1$s FROM PUBLIC"
                .formatted(name)
            : "GRANT SELECT, SHOW VIEW ON %1$s.* TO %1$s".formatted(name));
    Folder.execute(database.ownerUrl(), statements);
    return database;
  }

  private String url(String database, String user) {
    String variable = "SUNSTONE_TEST_" + name();
    String address = System.getenv(variable);
    assertThat(address != null || !Boolean.getBoolean("requireServers"))
        .as(variable + " is set")
        .isTrue();
    Assumptions.assumeTrue(address != null, variable + " is not set");
    return address
        + database
        + (this == MARIADB ? "?sslMode=disable&" : "?")
        + "user="
        + user
        + "&password="
        + password();
  }
}
