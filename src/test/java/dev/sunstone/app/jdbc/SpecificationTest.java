package dev.sunstone.app.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.problem.Place;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the JDBC specification asks of a driver, and the server's login and TLS. */
class SpecificationTest {
  private static final String PASSWORD = "open-sesame";

  @TempDir Path path;

  @Test
  void everyKindOfStatementKeepsToMaxRows() throws SQLException {
    try (Door.Open open = Door.DIRECT.open(product());
        PreparedStatement select =
            open.connection().prepareStatement("SELECT id FROM t WHERE id > ? ORDER BY id DESC");
        Statement statement = open.connection().createStatement()) {
      select.setInt(1, 0);
      select.setMaxRows(2);
      assertThat(Door.lines(select.executeQuery(), "id")).containsExactly("3", "2");
      select.setMaxRows(0);
      assertThat(Door.lines(select.executeQuery(), "id")).hasSize(3);
      statement.setMaxRows(1);
      assertThat(Door.lines(statement.executeQuery("EXPLAIN ANALYZE SELECT id FROM t"))).hasSize(1);
      assertThat(Door.lines(statement.executeQuery("SELECT to_days(id) AS span FROM t ORDER BY 1")))
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFaultInTheSqlHasItsState(Door door) throws SQLException {
    try (Door.Open open = door.open(product())) {
      assertState("42000", () -> open.rows("SELECT nothing FROM t"));
      assertState("42000", () -> open.connection().prepareStatement("SELECT nothing FROM t"));
      assertState(
          "42000", () -> open.connection().prepareStatement("SELECT ? FROM t").executeQuery());
    }
  }

  @Test
  void aMisuseHasItsState() throws SQLException {
    try (Door.Open open = Door.DIRECT.open(product())) {
      Statement statement = open.connection().createStatement();
      ResultSet rows = statement.executeQuery("SELECT 'a' AS a, 300 AS n, 3000000000.7 AS big");
      assertThat(rows.getStatement()).isSameAs(statement);
      assertThat(statement.getResultSet()).isSameAs(rows);
      assertThat(statement.getConnection()).isSameAs(open.connection());
      assertState("24000", () -> rows.getString(1));
      rows.next();
      assertState("07009", () -> rows.getString(9));
      assertState("42703", () -> rows.getString("b"));
      assertState("22018", () -> rows.getInt(1));
      assertState("22018", () -> rows.getObject(1, LocalDate.class));
      assertState("22003", () -> rows.getObject(2, Byte.class));
      assertState("22003", () -> rows.getByte(2));
      assertState("22003", () -> rows.getInt("big"));
      assertThat(rows.getLong("big")).isEqualTo(3_000_000_000L);
      assertState("0A000", () -> rows.updateInt(2, 1));
      assertState("HY024", () -> statement.setMaxRows(-1));
      assertThatThrownBy(() -> statement.execute("SELECT nothing FROM t"))
          .isInstanceOf(SQLSyntaxErrorException.class);
      assertState("24000", rows::next);
      open.connection().close();
      assertState("08003", () -> open.connection().createStatement());
    }
  }

  @Test
  void aCellComesInTheClassThatIsAskedFor() throws SQLException {
    try (Door.Open open = Door.DIRECT.open(product())) {
      ResultSet rows =
          open.connection()
              .createStatement()
              .executeQuery(
                  "SELECT DATE '1500-03-01' AS d, TIMESTAMP '2026-03-29 02:30:00.25' AS ts, TIME"
                      + " '09:30:01.5' AS t, 7 AS n, CAST(NULL AS DATE) AS none");
      rows.next();

      assertThat(rows.getObject(1, LocalDate.class)).isEqualTo("1500-03-01");
      assertThat(rows.getObject("ts", LocalDateTime.class)).isEqualTo("2026-03-29T02:30:00.25");
      assertThat(rows.getObject("ts", OffsetDateTime.class)).isEqualTo("2026-03-29T02:30:00.25Z");
      assertThat(rows.getObject("t", LocalTime.class)).isEqualTo("09:30:01.5");
      assertThat(rows.getObject("n", Long.class)).isEqualTo(7);
      assertThat(rows.getObject("n", String.class)).isEqualTo("7");
      assertThat(rows.getObject("none", LocalDate.class)).isNull();
      assertThat(rows.wasNull()).isTrue();
    }
  }

  @Test
  void theServerSpeaksTls() throws Exception {
    Path keystore = path.resolve("server.p12");
    assertThat(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-dname",
                    "CN=test",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-keystore",
                    keystore.toString(),
                    "-storepass",
                    PASSWORD)
                .start()
                .waitFor())
        .isZero();
    assertThatThrownBy(() -> Keystore.read(keystore, "wrong", Place.option("--keystore")))
        .hasMessageContaining("check its password");
    Process server =
        serve(
            Map.of("SUNSTONE_SERVE_PASSWORD", PASSWORD, "SUNSTONE_KEYSTORE_PASSWORD", PASSWORD),
            "--user",
            "ada",
            "--keystore",
            keystore);
    try (BufferedReader output = server.inputReader()) {
      String url = StringUtils.substringAfter(output.readLine(), " at ");

      assertThat(url).contains("url=https://127.0.0.1").doesNotContain(PASSWORD);
      try (Connection connection =
          DriverManager.getConnection(
              url
                  + ";avatica_user=ada;avatica_password=%s;truststore=%s;truststore_password=%1$s"
                      .formatted(PASSWORD, keystore))) {
        assertThat(Door.lines(connection.createStatement().executeQuery("SELECT id FROM t")))
            .hasSize(3);
      }
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void byDefaultOnlyThePrintedPasswordOpensTheServer() throws Exception {
    Process server = serve(Map.of());
    try (BufferedReader output = server.inputReader()) {
      String url = StringUtils.substringAfter(output.readLine(), " at ");

      assertThatThrownBy(
              () -> DriverManager.getConnection(StringUtils.substringBefore(url, ";avatica_user")))
          .hasMessageContaining("401");
      assertThat(StringUtils.substringAfter(url, "avatica_password=")).hasSize(32);
      try (Connection connection = DriverManager.getConnection(url)) {
        assertThat(Door.lines(connection.createStatement().executeQuery("SELECT id FROM t")))
            .hasSize(3);
      }
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private Process serve(Map<String, String> passwords, Object... options) throws IOException {
    ProcessBuilder command =
        Launcher.of(
            List.of("-XX:TieredStopAtLevel=1"),
            Stream.concat(Stream.of("serve", product(), "--listen", "0"), Stream.of(options))
                .toArray());
    command.environment().remove("SUNSTONE_SERVE_PASSWORD");
    command.environment().putAll(passwords);
    return command.redirectErrorStream(true).start();
  }

  private static void assertState(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            thrown -> assertThat(thrown.getSQLState()).as(thrown.toString()).isEqualTo(state));
  }

  private Path product() {
    return new Folder(path)
        .table("t", "id", "1", "2", "3")
        .product("outputs: {p: {sql: SELECT id FROM t}}");
  }
}
