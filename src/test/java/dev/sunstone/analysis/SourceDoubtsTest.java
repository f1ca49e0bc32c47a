package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a database hides from the plan, or does otherwise than its copy, is a doubt. */
class SourceDoubtsTest {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, amount INT, note TEXT); INSERT INTO t VALUES (1, 10,"
          + " 'a'), (2, %s, 'b');";
  private static final String CHECKED =
      "inputs: {t: {checks: [{type: fullness, column: amount}]}%s}\n";

  @TempDir Path path;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE MATERIALIZED VIEW v AS SELECT amount FROM t | NULL | view-not-expanded
          CREATE MATERIALIZED VIEW v AS SELECT amount FROM t | 20 |
          CREATE MATERIALIZED VIEW v AS SELECT id * 2 AS amount FROM t | NULL |
          CREATE VIEW w AS TABLE t; CREATE MATERIALIZED VIEW m AS TABLE w; CREATE VIEW v AS TABLE m | NULL | view-not-expanded
          CREATE FUNCTION f() RETURNS SETOF t AS 'SELECT * FROM t' LANGUAGE sql; CREATE MATERIALIZED VIEW v AS SELECT amount FROM f() | NULL | view-not-expanded
          CREATE TABLE v (id INT, amount INT); ALTER TABLE t INHERIT v | NULL | rows-under-two-names
          """)
  void inPostgres(String definition, String amount, String doubt) {
    String url = Server.POSTGRES.create(TABLE.formatted(amount) + definition).readerUrl();
    Cli run =
        Cli.json(
            "assess",
            new Folder(path)
                .product(
                    url,
                    CHECKED.formatted("") + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}"),
            "--fail-under",
            0.5);

    assertThat(run.doubts("p")).isEqualTo(Stream.ofNullable(doubt).toList());
    assertThat(run.code()).isEqualTo(doubt == null ? 0 : 1);
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void aStagedCopyOfAMaterialisedViewIsOneToo() {
    String url =
        Server.POSTGRES
            .create(TABLE.formatted("NULL") + "CREATE MATERIALIZED VIEW v AS TABLE t")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted("")
                    + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}\n"
                    + "stage: {file: copy.duckdb}");
    assertThat(Cli.run("refresh", product).code()).isZero();

    assertThat(
            Cli.json("assess", product, "--source", "jdbc:duckdb:" + path.resolve("copy.duckdb"))
                .doubts("p"))
        .containsExactly("view-not-expanded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          duckdb | SELECT * FROM t | , v: {} | view-not-expanded
          duckdb | SELECT id AS amount FROM t | , v: {} |
          sqlite | SELECT amount + length(zeroblob(0)) AS amount FROM t | | view-not-expanded
          sqlite | SELECT [amount] + length(zeroblob(0)) AS amount FROM [t] | | view-not-expanded
          sqlite | SELECT 1 AS amount UNION SELECT length(zeroblob(0)) | |
          duckdb | SELECT 1 AS id, 1 AS amount | , v: {where: id IN (SELECT id FROM t WHERE amount > 5)} | where-reads-flags
          """)
  void aViewThatIsReadAsATable(String engine, String definition, String input, String doubt) {
    String url = "jdbc:" + engine + ":" + path.resolve("shop.db");
    Folder.execute(url, (TABLE.formatted("NULL") + "CREATE VIEW v AS " + definition).split(";"));
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted(Objects.toString(input, ""))
                    + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}");

    assertThat(Cli.json("assess", product).doubts("p"))
        .isEqualTo(Stream.ofNullable(doubt).toList());
  }

  @Test
  void aLostConnectionLeavesNoWordThatAllIsWell() {
    String url =
        Server.POSTGRES
            .create(
                TABLE.formatted("NULL")
                    + "CREATE VIEW gone AS SELECT pg_terminate_backend(pg_backend_pid()) AS n")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted("")
                    + "outputs: {ids: {sql: SELECT id FROM t}, lost: {sql: SELECT n FROM gone},"
                    + " total: {sql: SELECT sum(amount) AS s FROM t}}");

    for (String command : List.of("assess", "blame")) {
      Cli run = Cli.run(command, product);
      assertThat(run.code()).isEqualTo(3);
      assertThat(run.out()).contains("a port failed").doesNotContain("no row wrong", "harmless");
    }
  }

  @Test
  void aFunctionOfSparksThatReadsAFlaggedTableIsRefused() {
    String url =
        Server.SPARK
            .create(
                "CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 10), (2, NULL) AS t(id,"
                    + " amount)",
                "CREATE FUNCTION total() RETURNS BIGINT RETURN (SELECT sum(amount) FROM t)")
            .readerUrl();
    Cli run =
        Cli.run(
            "assess",
            new Folder(path)
                .product(url, CHECKED.formatted("") + "outputs: {p: {sql: SELECT total() AS s}}"));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("`total` may read a flagged table");
  }

  /** The lost text can only be `paid`, and the lost number 4. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id FROM t WHERE state = 'paid' | 0
          SELECT avg(n / 3) AS mean FROM t | 0
          SELECT id, ascii(concat(id)) + n AS code FROM t | 0
          SELECT id FROM t WHERE state = 'PAID' AND id = 3 | 1
          SELECT id FROM t WHERE state = 'PAID' | 2
          SELECT id FROM t WHERE id = 3 AND ascii(state) > 0 | 1
          SELECT variance(n) AS spread FROM t | 1
          """)
  void aCopyOfMariaDbIsInDoubtOnlyWhereItCouldMislead(String sql, int doubts) {
    String url =
        Server.MARIADB
            .create(
                "CREATE TABLE t (id INT PRIMARY KEY, state VARCHAR(9), n INT)",
                "INSERT INTO t VALUES (1, 'paid', 4), (2, 'paid', 4), (3, NULL, NULL)")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                "inputs: {t: {checks: [{type: fullness, column: state}, {type: fullness, column:"
                    + " n}]}}");

    assertThat(Cli.json("assess", product, "--sql", sql).doubts("query"))
        .isEqualTo(Collections.nCopies(doubts, "source-differs"));
  }

  @ParameterizedTest
  @CsvSource({"view, amount, 1", "view, id, 0", "product, amount, 1", "product, id, 0"})
  void flagsUnderAnotherNameAreADoubt(String name, String column, int doubts) {
    String url = "jdbc:duckdb:" + path.resolve("shop.db");
    Folder.execute(url, TABLE.formatted("NULL") + "CREATE VIEW v AS FROM t");
    Folder folder = new Folder(path);
    folder.write(
        "up.yaml",
        "source: " + url + "\n" + CHECKED.formatted("") + "outputs: {all: {sql: SELECT * FROM t}}");
    String input =
        name.equals("view")
            ? "v: {checks: [{type: fullness, column: amount}]}"
            : "up: {from: 'up.yaml#all'}";
    Path product =
        folder.product(
            url,
            "inputs: {%s}\noutputs: {p: {sql: SELECT sum(%s) AS s FROM t}}"
                .formatted(input, column));

    assertThat(Cli.json("assess", product).doubts("p"))
        .isEqualTo(Collections.nCopies(doubts, "rows-under-two-names"));
  }
}
