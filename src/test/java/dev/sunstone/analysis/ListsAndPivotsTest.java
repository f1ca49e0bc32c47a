package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The order of a list's elements and the columns of a PIVOT are data, and a flag can change them.
 */
class ListsAndPivotsTest {
  private static final String SPLIT = "SELECT id, unnest(string_split(path, '/')) AS x FROM t";
  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, string_agg(x, '>') AS a FROM (" + SPLIT + ") GROUP BY id",
        "SELECT id, first(x) AS a FROM parts GROUP BY id",
        "SELECT id, list(x) AS a FROM t, unnest(string_split(path, '/')) s(x) GROUP BY id",
        "SELECT id, (SELECT x FROM unnest(string_split(path, '/')) s(x) LIMIT 1) AS a FROM t",
        "SELECT id, ARRAY(SELECT unnest(string_split(path, '/'))) AS a FROM t",
        "SELECT id, x FROM parts QUALIFY row_number() OVER (PARTITION BY id) = 1"
      })
  void theOrderOfElementsIsSeenAboveThem(String sql) {
    assertThat(Cli.counts(assess(sql).port())).containsExactly(2, 1, 0, 0);
  }

  @Test
  void anOperatorThatIgnoresThatOrderKeepsItsPlan() {
    Cli run =
        assess(
            "SELECT id, string_agg(x, '>' ORDER BY x) AS a, count(*) AS n FROM parts GROUP BY id");
    assertThat(Cli.counts(run.port())).containsExactly(3, 0, 0, 0);
    assertThat(run.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "path; id = 2; auto; 0",
        "path; id = 2; rerun; 0",
        "path; id > 0; rerun; 2",
        "path, k; id = 2; auto; 0",
        "path, k; id > 0; auto; 2"
      })
  void aPivotIsMatchedByTheNamesOfItsColumns(String on, String where, String method, int similar) {
    Cli run =
        assess(
            "PIVOT (SELECT *, 'x' AS k FROM t WHERE %s) ON %s USING sum(id) GROUP BY id"
                .formatted(where, on),
            "--method",
            method);
    assertThat(Cli.counts(run.port())).containsExactly(similar, 1, 0, 0);
    assertThat(run.warnings()).contains("columns-may-change");
  }

  @Test
  void soIsOneInsideAPort() {
    assertThat(
            Cli.counts(
                assess(
                        "SELECT * EXCLUDE (path) FROM (PIVOT (SELECT *, 'x' AS k FROM t WHERE id ="
                            + " 2) ON path, k USING sum(id) GROUP BY id) JOIN t USING (id) ")
                    .port()))
        .containsExactly(0, 1, 0, 0);
  }

  @Test
  void aListOfValuesFixesTheColumns() {
    assertThat(assess("PIVOT t ON path IN ('a/b') USING sum(id) GROUP BY id").warnings()).isEmpty();
  }

  @Test
  void anAuditRefusesAPivotWithOtherColumns() {
    Path product = product();
    Path clean =
        new Folder(path.resolve("clean")).write("t.csv", "id,path\n1,a/b\n2,a/b\n").getParent();
    assertThat(
            Cli.run(
                    "audit",
                    product,
                    "--reference",
                    clean,
                    "--sql",
                    "PIVOT (FROM t WHERE id = 2) ON path USING count(*) GROUP BY id")
                .err())
        .contains("Give both copies the same columns");
  }

  private Cli assess(String sql, Object... options) {
    return Cli.json(
        Stream.concat(
                Stream.of("assess", product(), "--sql", sql, "--key", "id", "--worlds", 2),
                Stream.of(options))
            .toArray());
  }

  /** The flagged path can only be a/b. */
  private Path product() {
    return new Folder(path)
        .table("t", "id,path", "1,a/b", "2,b/a", "3,a/b")
        .product(
            "inputs: {t: {key: [id], checks: [{type: domain, column: path, values: [a/b]}]}}\n"
                + "outputs: {parts: {sql: \""
                + SPLIT
                + "\"}}");
  }
}
