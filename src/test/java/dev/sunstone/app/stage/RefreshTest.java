package dev.sunstone.app.stage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The three kinds of refresh, against PostgreSQL and others. */
class RefreshTest {
  private static final String[] TABLES = {
    "CREATE TABLE parent (id int PRIMARY KEY, n int, changed timestamptz)",
    "CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent ON DELETE CASCADE,"
        + " changed timestamp)",
    "CREATE TABLE changes (place bigserial, tbl text, row_id int)",
    """
    CREATE FUNCTION track() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO changes (tbl, row_id) VALUES (TG_TABLE_NAME, coalesce(NEW.id, OLD.id));
      NEW.changed = now();
      RETURN CASE WHEN TG_OP = 'DELETE' THEN OLD ELSE NEW END;
    END $$\
    """,
    "CREATE TRIGGER track BEFORE INSERT OR UPDATE OR DELETE ON parent FOR EACH ROW EXECUTE FUNCTION"
        + " track()",
    "CREATE TRIGGER track BEFORE INSERT OR UPDATE OR DELETE ON child FOR EACH ROW EXECUTE FUNCTION"
        + " track()",
    "INSERT INTO parent VALUES (1, 1)",
    "INSERT INTO parent VALUES (2, 2)",
    "INSERT INTO child VALUES (1, 1), (2, 2)",
    "CREATE VIEW family AS SELECT c.id, p.n / 2 AS half FROM child c JOIN parent p ON p.id ="
        + " c.parent"
  };

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"snapshot", "log", "timestamp"})
  void underWritersTheCopyHasNoOrphanAndEndsEqual(String kind) throws Exception {
    Server.Database database = Server.POSTGRES.create(TABLES);
    Path product = product(database.readerUrl(), kind);
    AtomicBoolean done = new AtomicBoolean();
    List<FutureTask<Integer>> writers =
        Stream.of(1, 2)
            .map(number -> new FutureTask<>(() -> write(database, number, done)))
            .toList();
    writers.forEach(writer -> new Thread(writer).start());
    try {
      for (int i = 0; i < 12; i++) {
        Cli run = refresh(product);
        assertThat(run.tree().get("tables").findValuesAsText("by"))
            .as(run.err())
            .containsOnly(i == 0 ? "full" : kind);
        assertThat(
                inCopy(
                    "SELECT id FROM public.child WHERE parent NOT IN (SELECT id FROM"
                        + " public.parent)"))
            .isEmpty();
      }
    } finally {
      done.set(true);
    }
    for (FutureTask<Integer> writer : writers) {
      assertThat(writer.get()).isGreaterThan(12);
    }
    refresh(product);
    assertEqualToSource(database.readerUrl());
  }

  /**
   * Khodzhaev's example: a parent and its child arrive after the one table has been read, and
   * before the other is.
   */
  @ParameterizedTest
  @ValueSource(strings = {"snapshot", "log", "timestamp"})
  void aChildIsNotLoadedWithoutItsParent(String kind) throws Exception {
    Server.Database database = Server.POSTGRES.create(TABLES);
    Path product = product(database.readerUrl(), kind);
    refresh(product);
    // This stops whoever reads the child's rows, until the writer lets go.
    database.execute(
        "ALTER VIEW family SET (security_invoker)",
        "ALTER TABLE child ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY waits ON child USING (CAST(pg_advisory_xact_lock_shared(7) AS text) IS NOT"
            + " NULL)");
    FutureTask<Cli> interrupted = new FutureTask<>(() -> refresh(product));
    try (Connection writer = DriverManager.getConnection(database.ownerUrl());
        Statement statement = writer.createStatement()) {
      statement.execute("SELECT pg_advisory_lock(7)");
      new Thread(interrupted).start();
      while (!statement
          .executeQuery("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
          .next()) {
        assertThat(interrupted).isNotDone();
        Thread.sleep(10);
      }
      statement.execute("INSERT INTO parent VALUES (3, 3); INSERT INTO child VALUES (3, 3)");
    }
    assertThat(interrupted.get().tree().get("tables").findValuesAsText("name"))
        .containsExactly("parent", "child");
    assertThat(inCopy("SELECT id FROM public.child ORDER BY id")).containsExactly("1", "2");

    assertThat(refresh(product).tree().at("/ports/0").toString())
        .isEqualTo("{\"name\":\"halves\",\"rows\":3,\"gained\":1,\"lost\":0}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int | i - 9 | timestamp",
        "oid | i | timestamptz",
        "bigint | i * 3000000000 | timestamptz",
        "uuid | CAST(md5(CAST(i AS text)) AS uuid) | timestamptz"
      })
  void aSweepSeesJustWhatChanged(String keyType, String key, String stampType) {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE t (id %s PRIMARY KEY, n int, changed %s)".formatted(keyType, stampType),
            "INSERT INTO t SELECT "
                + key
                + ", i, TIMESTAMP '1999-12-01' + i * INTERVAL '1 day 0.000001 second' FROM"
                + " generate_series(1, 60) i");
    Path product =
        new Folder(path)
            .product(
                database.readerUrl(),
                "outputs: {p: {sql: SELECT n FROM t}}\n"
                    + "stage: {file: copy.duckdb, tables: {t: {timestamp: changed}}}");
    refresh(product);
    database.execute("DELETE FROM t WHERE n = 7");

    assertThat(refresh(product).tree().at("/tables/0").toString())
        .contains("timestamp", "\"rows\":59,\"pulled\":1,\"added\":0,\"removed\":1");

    database.execute(
        "UPDATE t SET n = -n, changed = changed + INTERVAL '0.000001 second' WHERE n = 50");
    assertThat(refresh(product).tree().at("/tables/0").toString())
        .as("a late commit")
        .contains("timestamp", "\"rows\":59,\"pulled\":11,\"added\":1,\"removed\":1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"log", "timestamp"})
  void aLateCommitWithAnEarlierMarkIsNotLost(String kind) throws Exception {
    Server.Database database = Server.POSTGRES.create(TABLES);
    Path product = product(database.readerUrl(), kind);
    try (Connection slow = DriverManager.getConnection(database.ownerUrl());
        Statement statement = slow.createStatement()) {
      statement.execute("BEGIN; UPDATE parent SET n = 8 WHERE id = 1");
      for (int id = 3; id < 6; id++) {
        database.execute(
            "INSERT INTO parent SELECT i, 0 FROM generate_series(%d00, %1$d39) i".formatted(id));
        refresh(product);
      }
      statement.execute("COMMIT");
    }
    JsonNode report = refresh(product).tree();
    assertThat(report.at("/tables/0").toString()).contains(kind, "\"added\":1,\"removed\":1");
    assertThat(report.at("/ports/0").toString()).contains("\"gained\":1,\"lost\":1");
    assertEqualToSource(database.readerUrl());
    assertThat(refresh(product).tree().at("/tables/0/pulled").asInt())
        .isEqualTo(kind.equals("log") ? 0 : 40);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE parent SET n = 7; DELETE FROM changes; UPDATE parent SET n = 9 WHERE id = 1 | false
          ALTER TABLE parent DISABLE TRIGGER track; INSERT INTO parent VALUES (3, 3)         | true
          ALTER TABLE parent ADD note text                                                   | false
          """)
  void whatALogCannotShowIsLoadedAnew(String change, boolean warns) {
    Server.Database database = Server.POSTGRES.create(TABLES);
    Path product = product(database.readerUrl(), "log");
    refresh(product);
    database.execute(change);
    Cli run = refresh(product);
    assertThat(run.tree().at("/tables/0/by").asText()).isEqualTo("full");
    assertThat(run.warnings().contains("changes-missed")).isEqualTo(warns);
    assertEqualToSource(database.readerUrl());
  }

  @Test
  void aCheckThatTheCopyComparesOtherwiseIsWarnedOfAndAFullRefreshShowsTheDrift() {
    Server.Database maria =
        Server.MARIADB.create(
            "CREATE TABLE t (s varchar(9))", "INSERT INTO t VALUES ('paid'), ('VOID')");
    Path product =
        new Folder(path)
            .product(
                maria.readerUrl(),
                """
                inputs: {t: {checks: {type: consistency, column: s, condition: "s <> 'void'"}}}
                stage: {file: copy.duckdb}
                """);
    assertThat(Cli.json("refresh", product).warnings()).containsExactly("source-differs");

    maria.execute("DELETE FROM t WHERE s = 'paid'");
    JsonNode full = Cli.json("refresh", product, "--full").tree().at("/tables/0");

    assertThat(List.of(full.get("added").asInt(), full.get("removed").asInt()))
        .containsExactly(0, 1);
  }

  /** The keys repeat or are missing, and one row changes twice within the same second. */
  @ParameterizedTest
  @CsvSource({"MARIADB, log", "MARIADB, timestamp", "sqlite, log", "sqlite, timestamp"})
  void otherDatabasesAndDirtyKeys(String server, String kind) {
    Server.Database maria = server.equals("sqlite") ? null : Server.MARIADB.create();
    String owner = maria == null ? "jdbc:sqlite:" + path.resolve("source.db") : maria.ownerUrl();
    Folder.execute(
        owner,
        "CREATE TABLE t (id varchar(9), n int, changed datetime)",
        "CREATE TABLE changes (place int, id varchar(9))",
        "INSERT INTO changes VALUES (1, 'a')",
        "INSERT INTO t VALUES ('a', 1, '2026-01-01 00:00:00'), ('a', 2, '2026-01-01 00:00:00'),"
            + " ('b', 3, '2026-01-02 00:00:00'), (NULL, 4, NULL), ('c', 5, '2026-01-03 00:00:00'),"
            + " ('d', 6, '2025-01-01 00:00:00')");
    Path product =
        new Folder(path)
            .write(
                "product.yaml",
                "source: %s\ninputs: {t: {key: [id]}}\noutputs: {p: {sql: SELECT n FROM t}}\nstage: {file: copy.duckdb, tables: {t: {%s}}}"
                    .formatted(
                        maria == null ? owner : maria.readerUrl(),
                        kind.equals("log")
                            ? "log: changes, position: place"
                            : "timestamp: changed"));
    refresh(product);
    Folder.execute(
        owner,
        "DELETE FROM t WHERE n IN (2, 3)",
        "UPDATE t SET n = n + 10 WHERE n IN (4, 5)",
        "INSERT INTO changes VALUES (2, 'a'), (2, 'b'), (3, 'c')");

    Cli run = refresh(product);

    assertThat(run.tree().at("/tables/0").toString())
        .contains(kind, "\"rows\":4,\"pulled\":3,\"added\":2,\"removed\":4");
    assertThat(inCopy("SELECT n FROM " + (maria == null ? "main" : maria.name()) + ".t ORDER BY n"))
        .containsExactly("1", "6", "14", "15");
  }

  @Test
  void theMonitorAssessesTheCopyAsItWouldTheSource() {
    Server.Database database = Server.POSTGRES.create(TABLES);
    database.execute("UPDATE parent SET n = CASE WHEN id = 1 THEN 3 END");
    Path product = product(database.readerUrl(), "timestamp");

    Cli run = Cli.json("monitor", product, "--history", path.resolve("history.db"));

    assertThat(run.tree().get("quality").asDouble())
        .as(run.err())
        .isEqualTo(0.5)
        .isEqualTo(Cli.json("assess", product).tree().get("quality").asDouble());
    assertThat(run.warnings()).containsExactly("no-levels");
    assertThat(
            Cli.json(
                    "rows",
                    product,
                    "--source",
                    "jdbc:duckdb:" + path.resolve("copy.duckdb"),
                    "--all")
                .tree()
                .findValuesAsText("half"))
        .contains("1");
  }

  @Test
  void aFailedRefreshAdvancesNoTableAndAForeignFileIsLeftAlone() throws IOException {
    Server.Database database = Server.POSTGRES.create(TABLES);
    Path product = product(database.readerUrl(), "snapshot");
    refresh(product);
    database.execute("UPDATE parent SET n = 9", "REVOKE SELECT ON child FROM " + database.name());
    assertThat(Cli.run("refresh", product).code()).isEqualTo(3);
    assertThat(inCopy("SELECT max(n) FROM public.parent")).containsExactly("2");

    database.execute("GRANT SELECT ON child TO " + database.name());
    Files.delete(path.resolve("copy.duckdb"));
    Folder.execute(
        "jdbc:duckdb:" + path.resolve("copy.duckdb"), "CREATE TABLE parent AS SELECT 5 AS mine");
    assertThat(Cli.run("refresh", product).err()).contains("not a staged copy");
    assertThat(inCopy("SELECT mine FROM parent")).containsExactly("5");
  }

  /**
   * Each transaction takes a moment, so that two writers commit out of the order of their marks.
   */
  private static int write(Server.Database database, int writer, AtomicBoolean done)
      throws SQLException {
    Random random = new Random(writer);
    try (Connection connection = DriverManager.getConnection(database.ownerUrl());
        Statement statement = connection.createStatement()) {
      int commits = 0;
      for (int id = writer * 1_000_000; !done.get(); id++, commits++) {
        statement.execute(
            "BEGIN; INSERT INTO parent VALUES (%1$d, 0); UPDATE parent SET n = n + 1 WHERE id = %2$d; SELECT pg_sleep(%4$s); INSERT INTO child VALUES (%1$d, %1$d); UPDATE child SET parent = %1$d WHERE id = %2$d; DELETE FROM parent WHERE id = %3$d; COMMIT"
                .formatted(
                    id,
                    id - random.nextInt(30),
                    id - 1 - random.nextInt(60),
                    random.nextInt(30) / 1000.0));
      }
      return commits;
    }
  }

  private Path product(String url, String kind) {
    String changes =
        Map.of(
                "log",
                "log: changes, position: place, logKey: row_id, logWhere: tbl = '%s'",
                "timestamp",
                "timestamp: changed")
            .getOrDefault(kind, "");
    return new Folder(path)
        .write(
            "product.yaml",
            """
            name: family
            source: %s
            inputs: {parent: {checks: [{type: fullness, column: n}]}}
            outputs: {halves: {sql: SELECT * FROM family}}
            stage: {file: copy.duckdb, tables: {parent: {%s}, child: {%s}}}
            """
                .formatted(url, changes.formatted("parent"), changes.formatted("child")));
  }

  private static Cli refresh(Path product) {
    Cli run = Cli.json("refresh", product);
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }

  private void assertEqualToSource(String url) {
    for (String select :
        List.of(
            "SELECT concat(id, ' ', n, ' ', CAST(extract(microseconds FROM changed) AS bigint))"
                + " FROM public.parent ORDER BY id",
            "SELECT concat(id, ' ', parent) FROM public.child ORDER BY id")) {
      assertThat(inCopy(select)).isEqualTo(Folder.query(url, select));
    }
  }

  private List<String> inCopy(String select) {
    return Folder.query("jdbc:duckdb:" + path.resolve("copy.duckdb"), select);
  }
}
