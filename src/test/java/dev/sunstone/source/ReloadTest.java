package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A loader that truncates and fills a table of PostgreSQL's while a run starts. */
class ReloadTest {
  private static final String PRODUCT =
      """
      inputs:
        t: {key: [id], checks: [{type: fullness, column: n}]}
      outputs:
        all: {sql: SELECT * FROM t}
        viewed: {sql: SELECT * FROM v}
      """;

  @TempDir Path path;
  private Server.Database database;

  @BeforeEach
  void create() {
    database =
        Server.POSTGRES.create(
            "CREATE TABLE t AS SELECT 1 AS id, 5 AS n",
            "CREATE TABLE u (id int) PARTITION BY RANGE (id)",
            "CREATE TABLE part PARTITION OF u DEFAULT",
            "INSERT INTO u VALUES (1)",
            "CREATE VIEW v AS SELECT * FROM u");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TRUNCATE t; INSERT INTO t VALUES (1, 5), (2, 5), (3, NULL)                                      | all
          TRUNCATE part; INSERT INTO u VALUES (1), (2), (3)                                               | viewed
          CREATE TABLE fresh AS SELECT generate_series(1, 3) AS id, 5 AS n; DROP TABLE t; ALTER TABLE fresh RENAME TO t | all
          INSERT INTO t VALUES (2, 5), (3, 5); ALTER TABLE t ALTER n TYPE bigint                          | all
          """)
  void aRunSeesTheReloadedRows(String load, String port) throws Exception {
    Path product = new Folder(path).product(database.readerUrl(), PRODUCT);

    Cli run = during(load, "", () -> Cli.json("assess", product, "--worlds", 2));

    assertThat(run.ports().get(port).get("rows").asInt()).as(run.err()).isEqualTo(3);
  }

  /** Had the run kept its lock on t while it waited for u, one of the two would have been ended. */
  @Test
  void aLoaderOfTwoTablesIsNotDeadlocked() throws Exception {
    Path product = new Folder(path).product(database.readerUrl(), PRODUCT);

    Cli run =
        during(
            "TRUNCATE u; INSERT INTO u VALUES (1), (2)",
            "TRUNCATE t; INSERT INTO t VALUES (1, 5), (2, 5)",
            () -> Cli.json("assess", product, "--worlds", 2));

    assertThat(run.tree().get("ports").findValuesAsText("rows"))
        .as(run.err())
        .containsExactly("2", "2");
  }

  @Test
  void aRefreshCopiesTheReloadedRows() throws Exception {
    Path product =
        new Folder(path).product(database.readerUrl(), PRODUCT + "stage: {file: copy.duckdb}\n");
    assertThat(Cli.run("refresh", product).code()).isZero();

    Cli run =
        during(
            "TRUNCATE t; INSERT INTO t VALUES (1, 5), (2, 5)",
            "",
            () -> Cli.json("refresh", product));

    assertThat(run.tree().at("/tables/0/rows").asInt()).isEqualTo(2);
  }

  /** No lock is taken at the start on a table that only a function reads. */
  @Test
  void aTableThatWasSeenEmptyFailsTheRun() throws Exception {
    database.execute(
        "CREATE FUNCTION size() RETURNS bigint STABLE LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT"
            + " count(*) FROM u); END'");
    Path product = new Folder(path).product(database.readerUrl(), "");

    Cli run =
        during(
            "TRUNCATE u; INSERT INTO u VALUES (1)",
            "",
            () -> Cli.run("assess", product, "--sql", "SELECT size()"));

    assertThat(run.code()).isEqualTo(3);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("part was truncated or replaced during the run");
  }

  /** Starts a load, and goes on with it and commits once the command waits for its lock. */
  private Cli during(String load, String rest, Callable<Cli> command) throws Exception {
    FutureTask<Cli> run = new FutureTask<>(command);
    try (Connection loader = DriverManager.getConnection(database.ownerUrl());
        Statement statement = loader.createStatement()) {
      loader.setAutoCommit(false);
      statement.execute(load);
      new Thread(run).start();
      String waiting =
          "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname ="
              + " current_database()";
      while (!run.isDone() && Folder.query(database.ownerUrl(), waiting).isEmpty()) {
        Thread.sleep(20);
      }
      statement.execute(rest);
      loader.commit();
    }
    return run.get();
  }
}
