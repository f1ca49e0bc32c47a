package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.connector.Session;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.InZone;
import dev.sunstone.support.Launcher;
import dev.sunstone.support.Server;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy holds the source's values, whatever the driver prints and wherever the JVM is. */
class CopiedValuesTest {
  /** Here, 2026-03-08 has no 02:30. */
  @RegisterExtension final InZone zone = new InZone("America/New_York");

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void fromMariaDb(String driver) {
    Server.Database database =
        Server.MARIADB.create(
            "CREATE TABLE t (a DATETIME(3), b TIME(3), c TIMESTAMP(6) NULL, d DATE, e YEAR, f"
                + " TINYINT(1), g BIT(8), h BIT(1), i FLOAT, j DECIMAL(20, 10))",
            "SET time_zone = '+02:00'",
            "INSERT INTO t VALUES ('2026-03-08 02:30:00.050', '10:00:00.050', '2026-03-08"
                + " 04:30:00.000001', '1582-10-10', 2026, 5, 200, 1, 1234567, 0.00000001)",
            "INSERT INTO t VALUES ()");

    assertCopies(
        through(driver, database) + "&sessionVariables=time_zone='-07:00'",
        "2026-03-08 02:30:00.05,10:00:00.05,2026-03-08"
            + " 02:30:00.000001,1582-10-10,2026,5,200,true,1234567.0,0.0000000100",
        ",,,,,,,,,");
  }

  @Test
  void fromHsqldb() {
    String url = "jdbc:hsqldb:file:" + path.resolve("db");
    Folder.execute(
        url,
        "CREATE TABLE u (a TIMESTAMP(3), b TIME(3), c TIMESTAMP(3) WITH TIME ZONE, d DATE)",
        "INSERT INTO u VALUES ('2026-01-08 02:30:00.050', '10:00:00.050', '2026-01-31"
            + " 23:30:00.050-05:00', '1500-03-01')",
        "CREATE VIEW t AS SELECT u.*, CAST(c AT LOCAL AS TIMESTAMP) AS e FROM u",
        "SHUTDOWN");

    assertCopies(
        url,
        "2026-01-08 02:30:00.05,10:00:00.05,2026-02-01 04:30:00.05+00,1500-03-01,2026-02-01"
            + " 04:30:00.05");
  }

  @Test
  void fromSqlite() {
    assertCopies(
        sqlite(
            "CREATE TABLE t (a DATETIME, b DATE, c DATE, d TIME)",
            "INSERT INTO t VALUES ('2026-01-31 23:30:00-05:00', '2026-01-31', '2026-01-31"
                + " 23:30:00-05:00', '10:00'), ('2026-03-08T02:30:00.050', '2026-02-01 00:00:00',"
                + " '2026-01-31', NULL)"),
        "2026-02-01 04:30:00,2026-01-31,2026-02-01 04:30:00,10:00:00",
        "2026-03-08 02:30:00.05,2026-02-01,2026-01-31 00:00:00,");
  }

  @ParameterizedTest
  @CsvSource({"DATE, 01-02-24", "DATETIME, 01-02-24 10:00:00", "TIME, 10:00:00+02:00"})
  void aValueOfSqliteIsNeverGuessedAt(String type, String value) {
    String url =
        sqlite("CREATE TABLE t (a " + type + ")", "INSERT INTO t VALUES ('" + value + "')");

    assertRefused(url, value);
  }

  @ParameterizedTest
  @CsvSource({
    "mariadb, TIME, 30:00:00",
    "mysql, TIME, -01:00:00",
    "mariadb, DATETIME, 0000-00-00",
    "mysql, DATETIME, 0000-00-00"
  })
  void aValueOfMariaDbThatDoesNotFitStopsTheRun(String driver, String type, String value) {
    Server.Database database =
        Server.MARIADB.create(
            "CREATE TABLE t (a " + type + ")", "INSERT INTO t VALUES ('" + value + "')");

    assertRefused(through(driver, database), value);
  }

  /** The newest time of the copy goes back to the source, as a parameter. */
  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void aRefreshFindsAChangeInTheMissingHour(String driver) {
    Server.Database database =
        Server.MARIADB.create(
            "CREATE TABLE t (id int PRIMARY KEY, a DATETIME(3))",
            "INSERT INTO t VALUES (1, '2026-03-08 02:30:00.050')");
    Path product =
        new Folder(path)
            .product(
                through(driver, database),
                "stage: {file: copy.duckdb, tables: {t: {timestamp: a}}}\n");
    Cli.run("refresh", product);
    database.execute("INSERT INTO t VALUES (2, '2026-03-08 02:30:00.060')");

    assertThat(Cli.json("refresh", product).warnings()).isEmpty();
    assertThat(
            Folder.query(
                "jdbc:duckdb:" + path.resolve("copy.duckdb"),
                "SELECT CAST(a AS VARCHAR) FROM " + database.name() + ".t ORDER BY id"))
        .containsExactly("2026-03-08 02:30:00.05", "2026-03-08 02:30:00.06");
  }

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTableOfMySqlNeedNotFitInTheHeap() throws Exception {
    Server.Database database =
        Server.MARIADB.create("CREATE VIEW t AS SELECT repeat('x', 300) AS a FROM seq_1_to_400000");
    Path product = new Folder(path).product(through("mysql", database), "inputs: {t: {}}\n");
    Process run =
        Launcher.of(
                List.of("-Xmx96m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                "rows",
                product,
                "--sql",
                "SELECT sum(length(a)) AS n FROM t",
                "--all",
                "--format",
                "csv")
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(run.inputReader().lines()).anyMatch(line -> line.startsWith("120000000,"));
    } finally {
      run.destroyForcibly();
    }
  }

  @Test
  void aConnectionOnWhichMemoryRanOutIsNotWaitedFor() {
    try (Session session = Server.MARIADB.create().session()) {
      assertThatThrownBy(
              () ->
                  session.read(
                      "SELECT 1",
                      List.of(),
                      rows -> {
                        throw new OutOfMemoryError();
                      }))
          .isInstanceOf(OutOfMemoryError.class);
      assertThat(session.ask(Connection::isClosed)).isTrue();
    }
  }

  @Test
  void withoutMySqlsDriverTheErrorNamesTheOneThatIsIncluded() throws Exception {
    ProcessBuilder command =
        Launcher.of(
            List.of("-XX:TieredStopAtLevel=1"),
            "assess",
            new Folder(path).product(through("mysql", Server.MARIADB.create()), ""),
            "--sql",
            "SELECT 1");
    command
        .command()
        .replaceAll(
            word ->
                Stream.of(word.split(File.pathSeparator))
                    .filter(entry -> !entry.contains("mysql-connector"))
                    .collect(Collectors.joining(File.pathSeparator)));
    Process run = command.start();

    assertThat(run.errorReader().readLine()).contains("Connector/J", "jdbc:mariadb:");
    assertThat(run.waitFor()).isEqualTo(2);
  }

  /** Holds both the copy of a run and a staged one to these rows of the table t. */
  private void assertCopies(String url, String... rows) {
    Path product =
        new Folder(path)
            .product(
                url,
                "stage: {file: copy.duckdb}\n"
                    + "inputs: {t: {}}\n"
                    + "outputs: {p: {sql: SELECT * FROM t}}\n");
    assertThat(Cli.run("refresh", product).err()).isEmpty();
    assertThat(Cli.json("assess", product).warnings()).containsExactly("no-checks");
    for (Object[] source :
        new Object[][] {{}, {"--source", "jdbc:duckdb:" + path.resolve("copy.duckdb")}}) {
      Cli run = Cli.run("rows", product, source, "--all", "--format", "csv");
      assertThat(run.out().lines().skip(1).map(line -> line.replaceFirst(",found,.*", "")))
          .as(run.err())
          .containsExactlyInAnyOrder(rows);
    }
  }

  private void assertRefused(String url, String value) {
    Cli run = Cli.run("assess", new Folder(path).product(url, ""), "--sql", "SELECT a FROM t");

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.out() + run.err())
        .contains("table t", "column a holds `" + value, "with a view");
  }

  private static String through(String driver, Server.Database database) {
    return driver.equals("mysql")
        ? database
            .readerUrl()
            .replace("jdbc:mariadb:", "jdbc:mysql:")
            .replace("=disable", "=DISABLED")
        : database.readerUrl();
  }

  private String sqlite(String... statements) {
    String url = "jdbc:sqlite:" + path.resolve("t.db");
    Folder.execute(url, statements);
    return url;
  }
}
