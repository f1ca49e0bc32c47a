package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A name means one thing, and what it does not mean does no harm. */
class NamesTest {
  private static final String INPUT =
      "inputs:\n  t: {key: [id], checks: [{type: fullness, column: copy}]}\n";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM t WHERE (copy IS NOT NULL)",
        "WITH w AS (SELECT id, copy AS truncate FROM t) SELECT id FROM w WHERE (truncate IS NOT"
            + " NULL)",
        "SELECT id FROM (SELECT id, copy AS update, 1 AS set FROM t) w WHERE (update IS NOT NULL)",
        "SELECT id /* a /* b */ it's */ FROM t WHERE copy > 0",
        "SELECT id FROM t /* /* */ FROM other; ( */ WHERE copy > 0",
        "SELECT id FROM t -- it's\rWHERE copy > 0",
        "SELECT id FROM t WHERE copy > 0 AND $q1$it's$q1$ <> ''",
        "SELECT id FROM (UNPIVOT t ON copy INTO NAME what VALUE n)"
      })
  void aWordThatOnlyLooksLikeAWriteOrAQuoteIsRead(String sql) {
    Cli run = Cli.json("assess", product(INPUT), "--sql", sql, "--worlds", 2);

    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 1, 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH w AS (DELETE FROM t RETURNING *) SELECT * FROM w",
        "WITH w AS MATERIALIZED (UPDATE t SET id = 1 RETURNING *) SELECT * FROM w",
        "WITH w AS (SELECT 1) DELETE FROM t",
        "WITH w AS (COPY t TO 'file') SELECT 1",
        "WITH w AS (SELECT 1) INSERT INTO t SELECT * FROM t",
        "SELECT 1. INTO name FROM t",
        "WITH w AS /* /* */ */ (DELETE FROM t RETURNING *) SELECT * FROM w"
      })
  void aWriteIsRefused(String sql) {
    assertThat(Cli.run("assess", product(INPUT), "--sql", sql).err()).contains("would write");
  }

  @Test
  void aStoredTableWinsOverAPortAndCastsDoubt() {
    Cli run =
        Cli.json(
            "assess",
            product(
                INPUT
                    + """
                    outputs:
                      built: {sql: "SELECT id, copy FROM t"}
                      reader: {sql: SELECT * FROM built}
                      qualified: {sql: SELECT * FROM main.built}
                      meant: {sql: SELECT * FROM ports.built}
                      t: {sql: SELECT * FROM t}
                    """,
                "CREATE TABLE built AS FROM t"));

    assertThat(Cli.counts(run.ports().get("reader"))).containsExactly(3, 0, 0, 0);
    assertThat(Cli.counts(run.ports().get("meant"))).containsExactly(2, 1, 0, 0);
    assertThat(run.err())
        .contains("Cannot tell for reader, qualified: the stored table built", "ports.built");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM ports.x",
        "SELECT x.id, x.copy FROM t x",
        "SELECT id, x FROM (SELECT id, copy AS x FROM t)",
        "WITH x AS (SELECT * FROM t) SELECT * FROM x"
      })
  void aBrokenViewFailsOnlyItsReaders(String sql) {
    Path product =
        product(
            INPUT + "outputs:\n  x: {sql: SELECT * FROM t}\n",
            "CREATE TABLE gone (n INTEGER)",
            "CREATE VIEW x AS FROM gone",
            "DROP TABLE gone");

    for (String method : List.of("auto", "rerun")) {
      Cli run = Cli.json("assess", product, "--sql", sql, "--method", method, "--worlds", 2);
      assertThat(Cli.counts(run.port())).containsExactly(2, 1, 0, 0);
      assertThat(run.warnings()).as(run.err()).isEmpty();
    }
    assertThat(Cli.run("assess", product, "--sql", "SELECT * FROM x").code()).isEqualTo(2);
  }

  private Path product(String yaml, String... statements) {
    String url = "jdbc:duckdb:" + path.resolve("data.duckdb");
    Folder.execute(url, "CREATE TABLE t AS FROM (VALUES (1, 5), (2, 5), (3, NULL)) v(id, copy)");
    Folder.execute(url, statements);
    return new Folder(path).product(url, yaml);
  }
}
