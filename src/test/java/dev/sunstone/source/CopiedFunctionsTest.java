package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy computes what its source would, on drawn values too. */
class CopiedFunctionsTest {
  /** Each lost cell can only be that of the first row. */
  private static final String LOST =
      "inputs: {t: {checks: [{type: fullness, column: s}, {type: fullness, column: x}]}}\n";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"worlds", "rerun", "split"})
  void aDrawnValueMeansWhatItWouldInSqlite(String method) {
    Path product =
        new Folder(path)
            .product(
                lostInSqlite(),
                LOST
                    + """
                    outputs:
                      paid: {sql: SELECT id FROM t WHERE id = 2 AND s LIKE 'paid'}
                      cut: {sql: SELECT id FROM t WHERE id = 2 AND CAST(x AS INTEGER) = 2}
                    """);

    assertEachMissesOneRow(Cli.json("assess", product, "--method", method, "--worlds", 2));
  }

  @Test
  void aStagedCopyAndAViewKeepThatMeaning() {
    String url = lostInSqlite();
    Folder.execute(
        url,
        "CREATE VIEW v AS SELECT id FROM t WHERE id = 2 AND s LIKE 'paid' AND CAST(x AS INT) = 2");
    Path product =
        new Folder(path)
            .product(
                url, LOST + "stage: {file: copy.duckdb}\noutputs: {p: {sql: SELECT id FROM v}}");
    Cli.run("refresh", product);

    assertEachMissesOneRow(Cli.json("assess", product));
    assertEachMissesOneRow(
        Cli.json("assess", product, "--source", "jdbc:duckdb:" + path.resolve("copy.duckdb")));
  }

  /** The source tests the check, within the port's filter. */
  @Test
  void aCheckOnAPortGoesToTheSourceInItsOwnWords() {
    Path product =
        new Folder(path)
            .product(
                lostInSqlite(),
                """
                outputs:
                  p:
                    sql: SELECT id, CAST(x AS INTEGER) AS n FROM t WHERE max(id, 0, -1) = 1 AND lower(s) = 'paid'
                    checks: [{type: domain, column: n, min: 3}]
                """);

    assertThat(Cli.json("assess", product).flagged().values()).containsExactly(1L);
  }

  @Test
  void aDrawnValueMeansWhatItWouldInMariaDb() {
    String url =
        Server.MARIADB
            .create(
                "CREATE TABLE t (id int PRIMARY KEY, s DATE, x int, never int)",
                "INSERT INTO t VALUES (1, '2027-01-01', 7, NULL), (2, NULL, NULL, NULL)")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                LOST
                    + """
                    outputs:
                      weeks: {sql: SELECT id FROM t WHERE id = 2 AND week(s) = 0 AND yearweek(s) = 202652}
                      nulls:
                        sql: >
                          SELECT id FROM t WHERE id = 2 AND x = 7
                            AND concat(x, never) IS NULL AND greatest(x, never, 1) IS NULL AND least(never, x) IS NULL
                    """);

    assertEachMissesOneRow(Cli.json("assess", product, "--worlds", 2));
  }

  @Test
  void sqliteAndItsCopyAgree() {
    String url = "jdbc:sqlite:" + path.resolve("t.db");
    Folder.execute(
        url,
        "CREATE TABLE t (s TEXT, x REAL, n INTEGER, d TEXT)",
        "INSERT INTO t VALUES ('PAID', 2.7, 7, '2026-01-31 23:30:00-05:00'), ('Éa_', -2.7, -1,"
            + " '01-02-24'), (' 12.9e1x', 1e20, 9007199254740993, '2026-01-31'), (NULL, NULL, NULL,"
            + " NULL)");

    assertAgree(
        url,
        """
        s LIKE 'paid'; s NOT LIKE 'é%'; s LIKE '%A!_' ESCAPE '!'; s NOT LIKE 'p%' ESCAPE '!'; n LIKE '9%'
        CAST(x AS INTEGER); CAST(s AS INT); CAST(n AS BIGINT); CAST(s AS REAL); CAST(n AS FLOAT) / 2
        CAST(x AS DECIMAL(30, 0)); CAST(s AS NUMERIC); CAST(n AS NUMERIC) / 2; CAST(NULL AS NUMERIC)
        CAST(x AS TEXT); CAST(n > 0 AS VARCHAR(1)); upper(lower(s)); lower(s); max(x, 0, n); min(n, NULL)
        CAST(date(d) AS TEXT); ln(x); log(x); sqrt(x); acos(x)
        """);
  }

  @Test
  void mariaDbAndItsCopyAgree() {
    String url =
        Server.MARIADB
            .create(
                "CREATE TABLE t (s VARCHAR(9) COLLATE utf8mb4_nopad_bin, x DOUBLE, m DECIMAL(2, 2),"
                    + " d DATE)",
                // The calendar repeats after 28 years, and the modes differ around New Year.
                "INSERT INTO t (d) SELECT DATE '2000-12-24' + INTERVAL (seq DIV 16) YEAR + INTERVAL"
                    + " (seq % 16) DAY FROM seq_0_to_447",
                "INSERT INTO t VALUES ('a_', 100, 0.5, NULL), ('2.7', -2.5, -0.25, NULL)")
            .readerUrl();

    assertAgree(
        url,
        """
        d; week(d); yearweek(d); concat(s); concat(s, '-', x, m, x > 0); concat('on ', d); greatest(x, m, 0)
        least(d, '2010-01-01'); CAST(s AS SIGNED); CAST(m AS DECIMAL); CAST(x AS CHAR); log(x); log(2, x)
        s LIKE 'a\\_'; s NOT LIKE 'a\\_'
        """
            + IntStream.range(0, 8)
                .mapToObj(mode -> "week(d, %d); yearweek(d, %1$d)\n".formatted(mode))
                .collect(Collectors.joining()));
  }

  @Test
  void aCastThatTheCopyLacksIsNamed() {
    Path product = new Folder(path).product(lostInSqlite(), LOST);

    assertThat(
            Cli.run("assess", product, "--sql", "SELECT id FROM t WHERE CAST(x AS BOOLEAN)").out())
        .contains("Cannot tell", "cast(), which means something else");
  }

  /** A run holds its copy's rows to those that the source itself returns, or warns. */
  private void assertAgree(String url, String expressions) {
    List<String> items = List.of(expressions.strip().split("[;\n]"));
    Cli run =
        Cli.json(
            "assess",
            new Folder(path).product(url, ""),
            "--sql",
            "SELECT "
                + Sql.list(
                    Sql.asColumns(
                        Sql.map(
                            items,
                            item ->
                                item.contains("LIKE")
                                    ? "CASE WHEN %s THEN 1 WHEN NOT (%1$s) THEN 0 END"
                                        .formatted(item)
                                    : item)))
                + " FROM t");

    assertThat(run.warnings()).as(run.err()).containsExactly("no-checks");
    assertThat(run.port().get("quality").asDouble()).as(run.out()).isEqualTo(1);
  }

  private static void assertEachMissesOneRow(Cli run) {
    assertThat(run.ports().values())
        .isNotEmpty()
        .allSatisfy(port -> assertThat(Cli.counts(port)).containsExactly(0, 0, 1, 0));
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  private String lostInSqlite() {
    String url = "jdbc:sqlite:" + path.resolve("t.db");
    Folder.execute(
        url,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT, x REAL)",
        "INSERT INTO t VALUES (1, 'PAID', 2.7), (2, NULL, NULL)");
    return url;
  }
}
