package dev.sunstone.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each saving is counted in statements or rows, so that it cannot be lost unseen. */
class SavingsTest {
  private static final String TABLE =
      """
      CREATE TABLE t AS SELECT i AS id, i % 4 AS shop, i % 7 AS kind, i % 9 + 1 AS n,
        CASE WHEN i % 100 > 0 THEN i % 50 END AS amount, CAST(NULL AS INTEGER) AS unused,
        DATE '2020-01-01' + CAST(i % 40 AS INTEGER) AS day
      FROM range(2000) r(i)\
      """;
  private static final String CHECKED =
      "inputs: {t: {key: [id], checks: [{type: fullness, column: amount}]}}\n";

  @TempDir Path path;

  private Path product(String inputs, String... ports) {
    return new Shapes(path).product(TABLE, inputs, List.of(ports));
  }

  private static long statements(Cli run, String part) {
    return Stream.of(run.err().split("(?m)^-- "))
        .filter(step -> step.startsWith("statement") && step.contains(part))
        .count();
  }

  private static long comparisons(Cli run) {
    return statements(run, "\"marked\"");
  }

  private static Work whatIf(Path product, String column, String error, Object... more)
      throws Exception {
    return Work.of("whatif", product, "--column", column, "--error", error, more);
  }

  private static double loss(Cli run) {
    return run.tree().at("/trials/0/loss").asDouble();
  }

  @Test
  void aPartitionIsCopiedOnlyForTheWorldsThatChangeIt() throws Exception {
    Path product =
        product("", "SELECT id, sum(n) OVER (PARTITION BY day ORDER BY id) AS total FROM t");
    Object[] options = {"--rate", 0.001, "--worlds", 60};
    Work work = whatIf(product, "t.n", "null", options);

    assertThat(work.mostStored())
        .as("today's rows, and about two partitions of 50 in each world")
        .isBetween(2_000L, 10_000L);
    assertThat(loss(work.run()))
        .isPositive()
        .isEqualTo(loss(whatIf(product, "t.n", "null", options, "--method", "rerun").run()));
  }

  @Test
  void whatAnAggregateAbsorbsIsNotCompared() throws Exception {
    Path product = product("", "SELECT shop, max(n) AS most FROM t GROUP BY shop");
    Work absorbed = whatIf(product, "t.n", "null");
    Work felt = whatIf(product, "t.n", "scale:100");

    assertThat(loss(absorbed.run())).isZero();
    assertThat(comparisons(absorbed.run())).isZero();
    assertThat(loss(felt.run())).isPositive();
    assertThat(comparisons(felt.run())).isPositive();
  }

  @Test
  void aColumnOfNullsTakesNoWorlds() throws Exception {
    Path product = product("", "SELECT * FROM t");

    assertThat(statements(whatIf(product, "t.unused", "null").run(), " AS m FROM")).isZero();
    assertThat(statements(whatIf(product, "t.n", "null").run(), " AS m FROM")).isPositive();
  }

  @Test
  void anUncheckedTableIsCountedOnce() {
    Cli run = Cli.json("whatif", product("", "SELECT * FROM t"), "--trace");

    assertThat(statements(run, "\nSELECT count(*) FROM (SELECT (FALSE IS TRUE)")).isOne();
  }

  @Test
  void manyWindowsOverTheSameRowsShareTheirCopies() throws Exception {
    Path product =
        product(
            CHECKED,
            "SELECT id, "
                + Sql.list(
                    List.of("shop, kind", "shop, n", "shop, day", "amount, shop", "shop"),
                    by -> "sum(amount) OVER (PARTITION BY " + by + " ORDER BY id)")
                + " FROM t");
    Cli run = Work.of("assess", product, "--worlds", 3).run();

    assertThat(StringUtils.countMatches(run.err(), "AS \"changing\"")).isOne();
    assertThat(Cli.counts(run.port())[1]).isPositive();
    assertThat(Cli.counts(run.port()))
        .containsExactly(
            Cli.counts(Cli.json("assess", product, "--worlds", 3, "--method", "rerun").port()));
  }

  @Test
  void aCountOfDistinctValuesCopiesNoCleanRow() throws Exception {
    Path product = product(CHECKED, "SELECT shop, count(DISTINCT amount) AS n FROM t GROUP BY 1");

    assertThat(Work.of("assess", product).rows() - Work.of("assess", product, "--worlds", 2).rows())
        .as("less than one copy of the touched shop for each further world")
        .isLessThan(60 * 500);
  }

  @Test
  void openReadingsTakeNoFurtherEvaluation() throws Exception {
    Path product =
        product(
            "inputs: {t: {key: [id], checks: [{type: unique, by: [day, kind]}]}}\n",
            "SELECT shop, sum(n) AS total FROM t GROUP BY 1");
    Cli run = Work.of("assess", product).run();

    assertThat(run.tree().findValues("questions")).anyMatch(open -> !open.isEmpty());
    assertThat(statements(run, "AS \"changing\"")).isOne();
  }

  @Test
  void aKeyOfOneColumnSparesTheSearchForLargerOnes() throws Exception {
    Path product =
        product(
            CHECKED,
            "SELECT day + 1 AS d, day + 2 AS e, day + 3 AS f, total"
                + " FROM (SELECT day, sum(amount) AS total FROM t GROUP BY 1)");
    Cli run = Work.of("assess", product, "--prior", "marginal").run();

    assertThat(run.port().get("key")).hasSize(1);
    assertThat(StringUtils.countMatches(run.err(), "count(DISTINCT CAST(hash")).isEqualTo(3);
  }

  @Test
  void aWideTableOfFlaggedRowsTakesSomeWorldsAtATime() {
    Cli run =
        Cli.json(
            "assess",
            new Shapes(path).wideSums(100, 8_000),
            "--prior",
            "marginal",
            "--worlds",
            30,
            "--trace");

    assertThat(run.code()).isZero();
    assertThat(comparisons(run)).isEqualTo(2);
  }
}
