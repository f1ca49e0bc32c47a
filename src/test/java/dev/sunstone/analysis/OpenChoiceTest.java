package dev.sunstone.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.connector.Activity;
import dev.sunstone.plan.SettledColumns;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The observed rows are the database's own, and an open choice excuses only what it can change. */
class OpenChoiceTest {
  @TempDir Path path;
  private Path product;

  @BeforeEach
  void write() {
    Folder folder = new Folder(path);
    folder.table(
        "c",
        "id,amount",
        IntStream.rangeClosed(1, 20)
            .mapToObj(id -> id + "," + (id % 4 == 0 ? "" : id * 7 % 23))
            .collect(joining("\n")));
    folder.table(
        "o",
        "oid,cid",
        IntStream.rangeClosed(1, 10).mapToObj(id -> id + "," + id).collect(joining("\n")));
    product =
        folder.product("inputs:\n  c: {key: [id], checks: [{type: fullness, column: amount}]}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"o", "o AS o(oid, cid)", "(SELECT cid FROM o) o"})
  void countingATablesRowsLeavesOutThePaddedOnes(String right) {
    Cli run =
        assess(
            "SELECT c.id, any_value(c.amount) FROM c LEFT JOIN "
                + right
                + " ON o.cid = c.id GROUP BY c.id HAVING count(o.*) = 0");

    assertThat(Cli.counts(run.port())).containsExactly(7, 3, 0, 0);
    assertThat(run.port().get("method").asText()).isEqualTo("worlds");
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id, any_value(amount) AS one FROM c GROUP BY id % 2, id                                     | [[0, 1]]
          SELECT id % 2 AS k, any_value(amount) AS one, count(*) AS n FROM c GROUP BY 1                      | [[0, 2]]
          SELECT id % 2 AS k FROM c GROUP BY 1 HAVING any_value(amount) > 3                                  | []
          SELECT id, amount FROM c ORDER BY amount LIMIT 3                                                   | [[1]]
          SELECT id, amount, random() AS r FROM c                                                            | [[0, 1]]
          SELECT id, amount FROM c QUALIFY row_number() OVER (PARTITION BY amount) = 1                       | [[1]]
          SELECT id, row_number() OVER (ORDER BY amount) AS n FROM c                                         | [[0], [1]]
          """)
  void whatAChoiceCannotChangeIsStillCompared(String sql, String settled) {
    Product read = ProductReader.read(product);
    try (Inspection inspection = new Inspection(read, new Activity(), new Warnings())) {
      assertThat(
              SettledColumns.of(
                  inspection
                      .plan(Output.adHoc(new Text(sql, Place.option("test")), null))
                      .orElseThrow()))
          .hasToString(settled);
    }
  }

  /**
   * Below a UNION ALL with a DOUBLE, the filter sees whole numbers, where the database sees `1.0`.
   */
  @ParameterizedTest
  @ValueSource(strings = {"any_value(amount)", "max(amount) + random() * 0", "count(*)"})
  void aPlanThatGivesOtherRowsIsNotTrusted(String value) {
    String sql =
        "SELECT n, "
            + value
            + " AS one FROM (SELECT id AS n, amount FROM c UNION ALL SELECT 0.5E0, 1) WHERE CAST(n"
            + " AS VARCHAR) LIKE '%.0'  GROUP BY n LIMIT 100";

    Cli run = assess(sql);

    assertThat(run.port().get("rows").asInt()).isEqualTo(20);
    assertThat(run.warnings()).contains("fell-to-rerun");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, amount FROM c LIMIT 0",
        "FROM c SELECT id, amount LIMIT 0",
        "SELECT id, amount FROM c OFFSET 0",
        "SELECT amount FROM c ORDER BY amount LIMIT 3"
      })
  void aLimitThatChoosesNothingGetsNoWarning(String sql) {
    assertThat(assess(sql, "--method", "rerun").warnings()).doesNotContain("open-choice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pivot", "limit", "order", "group", "collate", "offset"})
  void anAliasThatIsSpelledAsAKeywordChangesNothing(String keyword) {
    String planned = "SELECT c.id, amount AS %s FROM c JOIN o ON o.cid = c.id";
    for (String sql : List.of(planned, planned + " WHERE 'a' COLLATE nocase = 'A'")) {
      Cli plain = assess(sql.formatted("plain"));
      Cli run = assess(sql.formatted(keyword));

      assertThat(Cli.counts(run.port())).isEqualTo(Cli.counts(plain.port()));
      assertThat(run.warnings()).isEqualTo(plain.warnings());
    }
  }

  private Cli assess(String sql, String... options) {
    return Cli.json("assess", product, "--sql", sql, "--worlds", 2, options);
  }
}
