package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.connector.Session;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino's tables are copied. The lost text can only be `a-a`, and the lost number 7. */
class TrinoTest {
  private static final String INPUTS =
      """
      inputs:
        t:
          key: [id]
          checks: [{type: fullness, column: s}, {type: domain, column: n, min: 0}]
      """;

  private static Server.Database database;

  @TempDir Path path;

  @BeforeAll
  static void load() {
    database =
        Server.TRINO.create(
            "CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a-a', 7), (2, 'a-a', 7), (3, NULL, -1))"
                + " AS t(id, s, n)",
            """
            CREATE TABLE fine AS SELECT * FROM (VALUES
              (TIMESTAMP '2026-01-01 00:00:00.123456789', TIME '10:00:00.123456789',
                TIMESTAMP '2026-01-31 23:30:00 -05:00'),
              (TIMESTAMP '2026-01-01 00:00:00.123456787', TIME '10:00:00.123456787',
                TIMESTAMP '2026-02-01 04:30:00 UTC')) AS t(ns, t, tz)
            """,
            "CREATE VIEW v AS SELECT id, n FROM t WHERE s = 'a-a'",
            """
            CREATE TABLE kinds AS SELECT DATE '1500-02-03' AS d, TIME '10:00:00.050' AS t,
              TIMESTAMP '2026-03-08 02:30:00.000050' AS ts,
              TIMESTAMP '2026-01-31 23:30:00 America/New_York' AS tz,
              DECIMAL '12345678901234567890.12' AS m, REAL '0.1' AS r, TRUE AS b
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id, n FROM t | 2 | 1 | 0
          SELECT id, n FROM v | 2 | 0 | 1
          SELECT id FROM t WHERE n / 2 = 3 | 2 | 0 | 1
          SELECT sum(n) AS total FROM t | 0 | 1 | 0
          """)
  void flagsReachThePorts(String sql, double right, double wrong, double missing) {
    Cli run = assess(sql);

    assertThat(Cli.counts(run.port())).containsExactly(right, wrong, missing, 0);
    assertThat(run.doubts("query")).isEmpty();
    assertThat(run.warnings()).containsExactly("no-snapshot");
  }

  @Test
  void valuesAreCopiedExactly() {
    Cli run =
        assess(
            """
            SELECT count(*) AS n FROM kinds WHERE d = DATE '1500-02-03' AND t = TIME '10:00:00.050'
              AND ts = TIMESTAMP '2026-03-08 02:30:00.000050'
              AND tz = CAST('2026-02-01 04:30:00' AS TIMESTAMP WITH TIME ZONE)
              AND m = 12345678901234567890.12 AND r = CAST(0.1 AS REAL) AND b HAVING count(*) = 1
            """);

    assertThat(Cli.counts(run.port())).containsExactly(1, 0, 0, 0);
    assertThat(run.warnings()).doesNotContain("source-differs");
  }

  @ParameterizedTest
  @CsvSource({"ns, 2", "t, 2", "tz, 1"})
  void aMomentKeepsItsNanosecondsAndItsOffset(String column, int distinct) {
    Cli run = assess("SELECT 1 AS one FROM fine GROUP BY " + column);

    assertThat(run.port().get("rows").asInt()).isEqualTo(distinct);
    assertThat(run.warnings()).doesNotContain("source-differs");
  }

  @Test
  void aFunctionThatTheCopyLacksIsPutDownToTheCopy() {
    Cli run =
        Cli.run(
            "assess",
            new Folder(path).product(database.readerUrl(), INPUTS),
            "--sql",
            "SELECT day_of_week(d) FROM kinds");

    assertThat(run.err()).contains("valid in DuckDB too", "`scratch`");
  }

  /** Each picks no row today, in Trino or on the copy. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "regexp_replace(s, 'a', 'b') = 'b-b'",
        "split_part(s, '-', 3) = '' AND s IS NOT NULL",
        "greatest(n, NULL) > 0"
      })
  void aFunctionThatMeansSomethingElseIsADoubt(String condition) {
    assertThat(assess("SELECT id FROM t WHERE id = 3 AND " + condition).doubts("query"))
        .containsExactly("source-differs");
  }

  @Test
  void aSessionCannotWriteAndOutlivesAFailure() {
    try (Session session = database.session()) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> session.run("INSERT INTO t VALUES (4, 'x', 1)"))
            .hasMessageContaining("read-only");
        assertThat(
                session.<String>read(
                    "SELECT current_timezone() || CAST(count(*) AS VARCHAR) FROM t",
                    List.of(),
                    rows -> rows.next() ? rows.getString(1) : ""))
            .isEqualTo("UTC3");
      }
    }
  }

  private Cli assess(String sql) {
    return Cli.json("assess", new Folder(path).product(database.readerUrl(), INPUTS), "--sql", sql);
  }
}
