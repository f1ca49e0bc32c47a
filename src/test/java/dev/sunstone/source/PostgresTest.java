package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL, under a login that may only SELECT. */
class PostgresTest {
  private static final String[] TYPES = {
    "CREATE SCHEMA \"Sales\"",
    "CREATE TYPE mood AS ENUM ('sad', 'fine')",
    """
    CREATE TABLE "Sales"."Order" ("Id" uuid PRIMARY KEY, "user" char(4), n numeric, doc jsonb, tags int[], mood mood,
      at timestamptz, raw bytea, spot point, wait interval, raw_doc json)\
    """,
    """
    INSERT INTO "Sales"."Order" VALUES
      (gen_random_uuid(), 'ab', 1.5, '{"a": 1}', '{1,2}', 'sad', '2026-01-01 23:30+00', '\\x00ff', '(1,2)', '1 day', '[1]'),
      (gen_random_uuid(), 'ab', 1.5, '{"a": 1}', '{1,2}', 'sad', '2026-01-02 00:30+00', '\\x00ff', '(1,2)', '1 day', '[1]'),
      (gen_random_uuid(), NULL, NULL, NULL, NULL, NULL, '2026-01-02 12:00+00', NULL, NULL, NULL, NULL)\
    """,
    "CREATE VIEW cheap AS SELECT \"Id\", \"user\" FROM \"Sales\".\"Order\" WHERE n < 2",
  };

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"user", "n", "doc", "raw_doc", "tags", "mood", "raw", "spot", "wait"})
  void aColumnOfAnyTypeIsCheckedAndCarried(String column) {
    Cli run =
        assess(
            Server.POSTGRES.create(TYPES),
            "sales.order: {checks: [{type: fullness, column: " + column + "}]}",
            "SELECT * FROM \"Sales\".\"Order\"");
    assertThat(run.warnings()).as(run.err()).isEmpty();
    assertThat(Cli.counts(run.port())).containsExactly(2, 1, 0, 0);
    assertThat(run.port().get("key").toString()).isEqualTo("[\"Id\"]");
    for (String method : List.of("worlds", "rerun")) {
      Cli other =
          Cli.json(
              "assess",
              path.resolve("product.yaml"),
              "--sql",
              "SELECT * FROM \"Sales\".\"Order\"",
              "--method",
              method,
              "--worlds",
              2);
      assertThat(Cli.counts(other.port())).containsExactly(2, 1, 0, 0);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT \"Id\" FROM cheap",
        "SELECT id FROM sales.\"Order\" WHERE n = 1.5",
        "SELECT id FROM sales.\"Order\" WHERE \"user\" = 'ab' AND 3 / 2 = 1"
      })
  void filtersMeanWhatTheyMeanThere(String sql) {
    Cli run =
        assess(
            Server.POSTGRES.create(TYPES),
            "sales.order: {checks: [{type: fullness, column: n}, {type: fullness, column: user}]}",
            sql);
    assertThat(run.warnings()).as(run.err()).isEmpty();
    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 1, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Pacific/Auckland", "America/Denver"})
  void theTimeZoneOfTheJvmDoesNotMatter(String zone) {
    Server.Database database = Server.POSTGRES.create(TYPES);
    TimeZone own = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      String secondDay = "CAST(\"at\" AS DATE) = DATE '2026-01-02'";
      Cli run =
          assess(
              database,
              "sales.order:\n"
                  + "    checks:\n"
                  + "      - type: consistency\n"
                  + "        column: n\n"
                  + "        condition: "
                  + secondDay,
              "SELECT id FROM sales.\"Order\" WHERE " + secondDay);
      assertThat(run.warnings()).as(run.err()).isEmpty();
      assertThat(run.flagged().values()).containsExactly(1L);
      assertThat(run.port().get("rows").asInt()).isEqualTo(2);
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @Test
  void aRunSeesOneStateWhileAnotherConnectionWrites() throws Exception {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE parent AS SELECT generate_series(1, 50) AS id",
            "CREATE TABLE child AS SELECT id AS parent FROM parent");
    // The source refuses the first port, and a failed statement must not cost the snapshot.
    Path product =
        new Folder(path)
            .product(
                database.readerUrl(),
                """
                inputs:
                  child: {checks: [{type: reference, column: parent, to: parent.id}]}
                outputs:
                  refused: {sql: "SELECT strftime(DATE '2026-01-01', '%Y') AS y FROM child"}
                  joined: {sql: SELECT id FROM child JOIN parent ON id = parent}
                """);
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Integer> writer =
        new FutureTask<>(
            () -> {
              int commits = 0;
              try (Connection connection = DriverManager.getConnection(database.ownerUrl());
                  Statement statement = connection.createStatement()) {
                for (; !done.get(); commits++) {
                  statement.execute(
                      "BEGIN; UPDATE parent SET id = id + 100; UPDATE child SET parent = parent +"
                          + " 100; COMMIT; SELECT pg_sleep(0.01)");
                }
              }
              return commits;
            });
    new Thread(writer).start();
    try {
      for (int i = 0; i < 50; i++) {
        Cli run = Cli.json("assess", product);
        assertThat(run.flagged().values()).containsExactly(0L);
        assertThat(Cli.counts(run.ports().get("joined"))).containsExactly(50, 0, 0, 0);
        assertThat(run.err()).doesNotContain("Port joined");
      }
    } finally {
      done.set(true);
    }
    assertThat(writer.get()).isGreaterThan(50);
  }

  @Test
  void rowsThatAreReadUnderAnotherNameAreNotTakenForClean() {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE whole (id int PRIMARY KEY, n int) PARTITION BY RANGE (id)",
            "CREATE TABLE part PARTITION OF whole DEFAULT",
            "INSERT INTO whole VALUES (1, 5), (2, NULL)");
    String checks = ": {checks: [{type: fullness, column: n}]}";
    assertThat(assess(database, "whole" + checks, "SELECT * FROM part").doubts("query"))
        .containsExactly("rows-under-two-names");
    assertThat(assess(database, "part" + checks, "SELECT * FROM whole").doubts("query"))
        .containsExactly("rows-under-two-names");
    assertThat(assess(database, "whole" + checks, "SELECT * FROM whole").doubts("query")).isEmpty();
  }

  @Test
  void aKeyDoesNotHoldAcrossTablesThatInherit() {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE parent (id int PRIMARY KEY, n int)",
                "CREATE TABLE heir () INHERITS (parent)",
            "INSERT INTO parent VALUES (1, 5), (2, NULL)",
                "INSERT INTO heir VALUES (1, NULL), (2, 5), (2, NULL)");
    String input = "parent: {key: [id], checks: [{type: fullness, column: n}]}";
    assertThat(
            Cli.counts(
                assess(database, input, "SELECT sum(n) AS total FROM parent HAVING sum(n) <> 25")
                    .port()))
        .containsExactly(0, 0, 0, 1);
    assertThat(assess(database, input, "SELECT * FROM ONLY parent").err())
        .contains("ONLY cannot be applied");
  }

  @Test
  void longNumbersOfNoDeclaredSizeStayApart() {
    String table =
        "CREATE TABLE t AS SELECT 1e20 + n + %d AS id, CAST(n AS numeric) AS n FROM"
            + " generate_series(1, 3) n";
    Server.Database database = Server.POSTGRES.create(table.formatted(0));
    Cli run =
        assess(
            database,
            "t: {key: [id], checks: [{type: unique}, {type: domain, column: n, pattern: '[0-9]'}]}",
            "SELECT id FROM t WHERE n / 2 > 1");
    assertThat(run.flagged().values()).containsExactly(0L, 0L);
    assertThat(run.warnings()).as(run.err()).isEmpty();
    Cli audit =
        Cli.json(
            "audit",
            path.resolve("product.yaml"),
            "--reference",
            Server.POSTGRES.create(table.formatted(2)).readerUrl(),
            "--sql",
            "SELECT id FROM t");
    assertThat(Cli.counts(audit.port())).containsExactly(1, 0, 2, 2);
  }

  @Test
  void aCopyCarriesEveryTypeAndSaysThatItOrdersAnEnumAsText() {
    Cli run =
        assessCopied(
            Server.POSTGRES.create(TYPES),
            "Sales",
            "order: {checks: [{type: unique, keep: mood}, {type: fullness, column: doc}]}",
            "SELECT * FROM \"Order\"");

    assertThat(Cli.counts(run.port())).containsExactly(2, 1, 0, 0);
    assertThat(run.warnings()).containsExactly("source-differs");
  }

  @Test
  void onlyTheColumnsThatAreReadAreCopied() {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE t (id int PRIMARY KEY, n int, unread numeric(4, 1))",
            "INSERT INTO t VALUES (1, 5, 'NaN'), (2, NULL, 0)");
    String input = "t: {checks: [{type: fullness, column: n}]}";

    assertThat(Cli.counts(assessCopied(database, "public", input, "SELECT id, n FROM t").port()))
        .containsExactly(1, 1, 0, 0);
    assertThat(assessCopied(database, "public", input, "SELECT * FROM t").err())
        .contains("column unread holds `NaN`");
  }

  /** Beside a folder of files, the database cannot evaluate the product. */
  private Cli assessCopied(Server.Database database, String schema, String input, String sql) {
    new Folder(path)
        .table("other", "n", "1")
        .write(
            "model.json",
            """
            {schemas: [{name: 'db', type: 'jdbc', jdbcUrl: '%s', jdbcSchema: '%s'},
              {name: 'files', type: 'custom', factory: 'org.apache.calcite.adapter.file.FileSchemaFactory',
               operand: {directory: 'data'}}]}\
            """
                .formatted(database.readerUrl(), schema));
    return Cli.json(
        "assess",
        new Folder(path)
            .write(
                "product.yaml", "source: model.json\nprior: marginal\ninputs:\n  " + input + "\n"),
        "--sql",
        sql);
  }

  private Cli assess(Server.Database database, String input, String sql) {
    return Cli.json(
        "assess",
        new Folder(path).product(database.readerUrl(), "inputs:\n  " + input + "\n"),
        "--sql",
        sql);
  }
}
