package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a port does is read from its plan, so no alias and no string can pass for more. */
class NamesAreNoEvidenceTest {
  private static final String INPUTS =
      "inputs: {t: {key: [id], checks: [{type: fullness, column: s}]}}\n";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"rollup", "cube", "grouping"})
  void anAliasIsNoGroupingSet(String alias) {
    String url =
        Server.POSTGRES
            .create(
                "CREATE TABLE t (id int PRIMARY KEY, s text)",
                "INSERT INTO t VALUES (1, 'A'), (2, NULL)")
            .readerUrl();
    Path product = new Folder(path).product(url, INPUTS);

    Cli run = assess(product, "SELECT id, s AS \"" + alias + "\" FROM t GROUP BY id");

    assertThat(run.warnings()).doesNotContain("fell-to-rerun");
    assertThat(Cli.counts(run.port())).containsExactly(1, 1, 0, 0);
  }

  @Test
  void anAliasIsNoComparedColumn() {
    Cli run = assess(caseless(), "SELECT id AS other FROM t WHERE s = 'a'");

    assertThat(run.err()).contains("t.s by the collation NOCASE").doesNotContain("t.other");
  }

  /** The copy gives the source's rows today, and would not with the drawn `A`. */
  @Test
  void aParameterIsComparedAsAStringIs() {
    assertThat(assess(caseless(), "SELECT id FROM t WHERE s = :wanted AND id = 2").err())
        .contains("doubt: Cannot tell", "NOCASE");
  }

  @Test
  void aStringThatNoResultReadsIsNotCompared() {
    String sql = "SELECT id FROM (SELECT id, s, 'a' AS unread FROM t) q WHERE s = 'A'";

    assertThat(assess(caseless(), sql).warnings()).isEmpty();
  }

  @Test
  void aStringIsNotShownAsAParameter() {
    assertThat(Cli.run("explain", plain(), "--sql", "SELECT id FROM t WHERE s = '(:x)'").out())
        .contains("s = '(:x)'");
  }

  @Test
  void aPivotIsOpenUnderItsOtherName() {
    String sql = "SELECT * FROM (PIVOT_WIDER t ON s USING count(*) GROUP BY id)";

    assertThat(assess(plain(), sql).warnings()).contains("columns-may-change");
  }

  @Test
  void aTableThatNoResultReadsKeepsNoVerdictBack() {
    Path product =
        new Folder(path)
            .table("t", "id,a", "1,1", "2,-1")
            .table("u", "id", "1")
            .product(
                """
                inputs: {t: {where: a < 9, checks: [{type: domain, column: a, min: 0}]}}
                outputs:
                  p:
                    sql: WITH unread AS (SELECT id FROM t) SELECT id FROM u WHERE random() < 2
                    properties: {unaffectedBy: t.a.domain}
                """);

    assertThat(Cli.json("verify", product).tree().at("/properties/0/verdict").asText())
        .isEqualTo("holds");
  }

  private Path plain() {
    return new Folder(path).table("t", "id,s", "1,A", "2,").product(INPUTS);
  }

  private Path caseless() {
    String url = "jdbc:sqlite:" + path.resolve("t.db");
    Folder.execute(
        url,
        "CREATE TABLE t (id INTEGER, s TEXT COLLATE NOCASE, other TEXT COLLATE NOCASE)",
        "INSERT INTO t VALUES (1, 'A', 'x'), (2, NULL, 'x')");
    return new Folder(path).product(url, "params: {wanted: a}\n" + INPUTS);
  }

  private static Cli assess(Path product, String sql) {
    return Cli.json("assess", product, "--sql", sql, "--worlds", 2);
  }
}
