package dev.sunstone.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins that see less, wide tables, a pooler, and a source that fails halfway. */
class PostgresLimitsTest {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, n int, secret text); INSERT INTO t VALUES (1, 5, 'a'),"
          + " (2, 5, 'a'), (3, NULL, 'b')";
  private static final String INPUT = "inputs:\n  t: {checks: [{type: fullness, column: n}]}\n";

  @TempDir Path path;

  @ParameterizedTest
  @CsvSource({"'', view-not-expanded", "WITH (security_invoker), ''"})
  void aViewWhoseOwnerSeesMoreRowsGetsAWarning(String options, String warning) {
    Server.Database database =
        Server.POSTGRES.create(
            TABLE,
            "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY some_rows ON t USING (secret ="
                + " 'a')",
            "CREATE VIEW v " + options + " AS SELECT id, n FROM t");

    Cli run = assess(database.readerUrl(), "SELECT * FROM v");

    assertThat(String.join("", run.warnings())).isEqualTo(warning);
    assertThat(run.err().contains("row security")).isEqualTo(!warning.isEmpty());
    assertThat(Cli.counts(assess(database.ownerUrl(), "SELECT * FROM v").port()))
        .containsExactly(2, 1, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"'id, n', split", "'id, n', rerun", "n, worlds"})
  void aGrantOnSomeColumnsIsEnough(String columns, String method) {
    Server.Database database = Server.POSTGRES.create(TABLE);
    database.execute(
        "REVOKE SELECT ON t FROM %1$s; GRANT SELECT (%2$s) ON t TO %1$s"
            .formatted(database.name(), columns));

    Cli run = assess(database.readerUrl(), "SELECT n FROM t WHERE n > 1", "--method", method);

    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 1, 0);
    for (String sql : List.of("SELECT secret FROM t", "SELECT * FROM public.t")) {
      assertThat(assess(database.readerUrl(), sql).err()).contains("lacks a privilege");
    }
  }

  @ParameterizedTest
  @CsvSource({"int, id, worlds", "float8, id, rerun", "text, g, auto"})
  void aPortMayBeWide(String type, String key, String method) {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE t AS SELECT id, 1 AS g, CASE WHEN id < 3 THEN 5 END AS n, %s FROM generate_series(1, 4) id"
                .formatted(
                    IntStream.range(0, 898)
                        .mapToObj(i -> "CAST(id AS " + type + ") AS c" + i)
                        .collect(joining(", "))));

    Cli run = assess(database.readerUrl(), "SELECT * FROM t", "--key", key, "--method", method);

    assertThat(Cli.counts(run.port())).containsExactly(2, 2, 0, 0);
    assertThat(run.port().get("columns")).hasSize(900);
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  @Test
  void aPooledConnectionIsLeftAsItWas() {
    Server.Database database = Server.POSTGRES.create(TABLE);
    String url = database.pooledUrl();
    String state =
        "SELECT name || '=' || setting FROM pg_settings UNION ALL SELECT statement FROM"
            + " pg_prepared_statements UNION ALL SELECT CAST(pg_backend_pid() AS text)";
    List<String> before = Folder.query(url, state);

    for (String method : List.of("split", "worlds", "rerun")) {
      assertThat(Cli.counts(assess(url, "SELECT id FROM t WHERE n > 1", "--method", method).port()))
          .containsExactly(2, 0, 1, 0);
    }

    assertThat(Folder.query(url, state)).containsExactlyElementsOf(before);
  }

  /** The port filters out the row on which `trip` fails, and the node below its filter does not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RAISE division_by_zero                          | 0 | No counts: this step fails when it runs alone
          RAISE query_canceled                            | 3 | query_canceled
          PERFORM pg_terminate_backend(pg_backend_pid())  | 3 | was lost
          """)
  void aNodeWithoutCountsSaysWhyAndAnOutageFailsTheRun(String fault, int code, String message) {
    Server.Database database =
        Server.POSTGRES.create(
            TABLE,
            "CREATE FUNCTION trip(i int) RETURNS boolean IMMUTABLE COST 9999 LANGUAGE plpgsql AS 'BEGIN IF i = 1 THEN %s; END IF; RETURN TRUE; END'"
                .formatted(fault));

    Cli run =
        Cli.run(
            "explain",
            new Folder(path).product(database.readerUrl(), INPUT),
            "--operators",
            "--method",
            "worlds",
            "--worlds",
            2,
            "--sql",
            "SELECT t.id FROM (SELECT id FROM t WHERE trip(id) GROUP BY id) ids JOIN t ON t.id ="
                + " ids.id WHERE ids.id = 3 AND n > 1");

    assertThat(run.out() + run.err()).contains(message);
    assertThat(run.code()).isEqualTo(code);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT id, u.looked_up FROM u", "SELECT id ## 1 FROM u"})
  void aFunctionThatIsCalledWithoutParenthesesIsSeen(String sql) {
    Server.Database database =
        Server.POSTGRES.create(
            TABLE,
            "CREATE TABLE u AS SELECT 3 AS id",
            "CREATE FUNCTION looked_up(u) RETURNS int LANGUAGE sql AS 'SELECT n FROM t WHERE id ="
                + " $1.id'",
            "CREATE FUNCTION of_two(int, int) RETURNS int LANGUAGE sql AS 'SELECT n FROM t WHERE id"
                + " = $1'",
            "CREATE OPERATOR ## (LEFTARG = int, RIGHTARG = int, FUNCTION = of_two)");
    assertThat(assess(database.readerUrl(), sql).err()).contains("may read a flagged table");
  }

  @ParameterizedTest
  @CsvSource({"t, n IS NULL", "u, id IN (SELECT n FROM t)"})
  void aPolicyThatReadsFlaggedCellsIsNamed(String table, String policy) {
    Server.Database database =
        Server.POSTGRES.create(
            TABLE,
            "CREATE TABLE u AS SELECT 5 AS id",
            "ALTER TABLE %1$s ENABLE ROW LEVEL SECURITY; CREATE POLICY some_rows ON %1$s USING (%2$s)"
                .formatted(table, policy));
    Cli run = assess(database.readerUrl(), "SELECT id FROM " + table);
    assertThat(table.equals("t") ? run.warnings() : run.doubts("query"))
        .contains("where-reads-flags");
    assertThat(assess(database.ownerUrl(), "SELECT id FROM " + table).warnings()).isEmpty();
  }

  private Cli assess(String url, String sql, String... options) {
    return Cli.json(
        "assess", new Folder(path).product(url, INPUT), "--sql", sql, "--worlds", 2, options);
  }
}
