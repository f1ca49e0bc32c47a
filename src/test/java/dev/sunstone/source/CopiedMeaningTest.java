package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A copy of a table means what the table does in its database, or the report says that it may not.
 */
class CopiedMeaningTest {
  private static final String ROWS =
      "INSERT INTO t VALUES (1, 'a', 'p'), (2, 'A', 'P'), (3, 'a', 'q'), (4, 'b', 'q')";
  private static final String CHECKS =
      "t: {key: [k], checks: [{type: unique}, {type: dependency, column: z, determinedBy: [k]},"
          + " {type: domain, column: k, values: [a]}]}";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "mariadb", "citext", "citext in place", "icu"})
  void checksCompareAsTheSourceDoes(String kind) {
    Cli run = assess(caseless(kind), CHECKS, "SELECT id FROM t");

    assertThat(run.flagged().values()).containsExactly(2L, 1L, 1L);
    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 0, 2);
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"sqlite, collation NOCASE", "mariadb, collation utf8mb4", "citext, type citext"})
  void aPortThatTheCopyAnswersOtherwiseNamesTheCollation(String kind, String collation) {
    Cli run = assess(caseless(kind), CHECKS, "SELECT id FROM t WHERE k = 'a' LIMIT 10");

    assertThat(run.warnings()).contains("source-differs");
    assertThat(run.err()).contains(collation);
  }

  /** The copy gives the source's rows today, and would not with the drawn `A`. */
  @Test
  void aDrawnTextThatIsComparedNamesTheCollation() {
    String url =
        sqlite(
            "t.db",
            "CREATE TABLE t (id INTEGER, s TEXT COLLATE NOCASE)",
            "INSERT INTO t VALUES (1, 'A'), (2, NULL)");
    String input = "t: {checks: [{type: fullness, column: s}]}";
    assertThat(assess(url, input, "SELECT id FROM t WHERE s = 'a' AND id = 2").err())
        .contains("doubt: Cannot tell", "t.s", "NOCASE");
    assertThat(assess(url, input, "SELECT id, s FROM t").warnings()).isEmpty();
  }

  @Test
  void aTextThatIsComparedThroughAStarNamesTheCollation() {
    String url =
        sqlite(
            "t.db",
            "CREATE TABLE t (s TEXT COLLATE NOCASE)",
            "INSERT INTO t VALUES ('A'), (NULL)",
            "CREATE TABLE u (s TEXT COLLATE NOCASE, id INTEGER)",
            "INSERT INTO u VALUES ('A', 1), ('a', NULL)");
    String input = "t: {checks: [{type: fullness, column: s}]}";

    assertThat(assess(url, input, "SELECT id FROM t NATURAL JOIN u WHERE id = 1").err())
        .contains("doubt: Cannot tell", "t.s", "NOCASE");
  }

  @Test
  void aRefreshNamesTheCollationThatItsCopyLacks() {
    Path product =
        new Folder(path)
            .product(
                caseless("sqlite"),
                "stage: {file: copy.duckdb}\ninputs:\n  t: {key: [k], checks: [{type: unique}]}\n");

    assertThat(Cli.run("refresh", product).err()).contains("t.k by the collation NOCASE");
    assertThat(
            Cli.run(
                    "assess",
                    product,
                    "--source",
                    "jdbc:duckdb:" + path.resolve("copy.duckdb"),
                    "--sql",
                    "SELECT id FROM t")
                .err())
        .contains("t.k by the collation NOCASE");
  }

  @ParameterizedTest
  @CsvSource({"NUMERIC, 7", "NUMBER, 7", "'DECIMAL(30, 0)', 7", "NUMERIC, 0.5", "'', 0.5"})
  void longNumbersOfSqliteStayApart(String type, String other) {
    String url =
        sqlite(
            "t.db",
            "CREATE TABLE t (id " + type + ")",
            "INSERT INTO t VALUES (9007199254740992), (9007199254740993), (" + other + ")");
    String clean =
        sqlite(
            "clean.db",
            "CREATE TABLE t (id " + type + ")",
            "INSERT INTO t VALUES (9007199254740992), (9007199254740992), (" + other + ")");

    Cli run =
        assess(
            url,
            "t: {key: [id], checks: [{type: unique}, {type: domain, column: id, min: 0}]}",
            "SELECT DISTINCT id FROM t WHERE id > 0");

    assertThat(run.flagged().values()).containsExactly(0L, 0L);
    assertThat(Cli.counts(run.port())).containsExactly(3, 0, 0, 0);
    assertThat(run.warnings()).as(run.err()).isEmpty();
    assertThat(
            Cli.counts(
                Cli.json(
                        "audit",
                        path.resolve("product.yaml"),
                        "--reference",
                        clean,
                        "--sql",
                        "SELECT id FROM t",
                        "--key",
                        "id")
                    .port()))
        .containsExactly(2, 0, 1, 1);
  }

  /** The lost name can only be `éé`, which has four bytes. */
  @Test
  void lengthCountsBytesInMariaDb() {
    String url =
        Server.MARIADB
            .create(
                "CREATE TABLE t (id int PRIMARY KEY, name text)",
                "INSERT INTO t VALUES (1, 'éé'), (2, NULL)")
            .readerUrl();
    String input = "t: {checks: [{type: fullness, column: name}]}";

    assertThat(
            Cli.counts(
                assess(url, input, "SELECT id FROM t WHERE id = 2 AND length(name) > 3").port()))
        .containsExactly(0, 0, 1, 0);
    assertThat(assess(url, input, "SELECT ascii(name) FROM t WHERE id = 1").err())
        .contains("ascii(), which means something else");
  }

  @Test
  void aFloatOfMariaDbKeepsItsDigits() {
    String url =
        Server.MARIADB
            .create("CREATE TABLE t (f FLOAT)", "INSERT INTO t VALUES (1234567), (1234568), (0.1)")
            .readerUrl();

    Cli run =
        assess(url, "t: {key: [f], checks: [{type: unique}]}", "SELECT f FROM t WHERE f < 1234568");

    assertThat(run.flagged().values()).containsExactly(0L);
    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 0, 0);
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"MyISAM, true", "Aria, true", "InnoDB, false"})
  void aTableWithNoSnapshotGetsAWarning(String engine, boolean warns) {
    String url =
        Server.MARIADB
            .create("CREATE TABLE u (n int) ENGINE " + engine, "CREATE VIEW t AS SELECT n FROM u")
            .readerUrl();

    Cli run = assess(url, "t: {checks: [{type: fullness, column: n}]}", "SELECT n FROM t");

    assertThat(run.warnings().contains("no-snapshot") && run.err().contains(engine))
        .isEqualTo(warns);
  }

  /** A source whose table t ignores the case of k and z. */
  private String caseless(String kind) {
    String table = "CREATE TABLE t (id INTEGER, k %1$s, z %1$s)";
    if (kind.equals("sqlite")) {
      return sqlite("t.db", table.formatted("TEXT COLLATE NOCASE"), ROWS);
    } else if (kind.equals("mariadb")) {
      return Server.MARIADB.create(table.formatted("VARCHAR(9)"), ROWS).readerUrl();
    }
    String url =
        Server.POSTGRES
            .create(
                "CREATE EXTENSION citext",
                "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic"
                    + " = false)",
                table.formatted(kind.equals("icu") ? "text COLLATE blind" : "citext"),
                ROWS)
            .readerUrl();
    // Beside a folder of files, the database cannot evaluate the product.
    new Folder(path)
        .table("other", "n", "1")
        .write(
            "model.json",
            """
            {schemas: [{name: 'db', type: 'jdbc', jdbcUrl: '%s'}, {name: 'files', type: 'custom',
              factory: 'org.apache.calcite.adapter.file.FileSchemaFactory', operand: {directory: 'data'}}]}\
            """
                .formatted(url));
    return kind.endsWith("in place") ? url : "model.json";
  }

  private String sqlite(String file, String... statements) {
    String url = "jdbc:sqlite:" + path.resolve(file);
    Folder.execute(url, statements);
    return url;
  }

  private Cli assess(String source, String input, String sql) {
    return Cli.json(
        "assess",
        new Folder(path).product(source, "inputs:\n  " + input + "\n"),
        "--sql",
        sql,
        "--worlds",
        2);
  }
}
