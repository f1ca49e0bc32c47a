package dev.sunstone.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A port's key, its method, its warnings and how wrong it is. */
class PortTest {
  @TempDir Path path;
  private Path product;

  @BeforeEach
  void write() {
    product =
        new Folder(path)
            .table("shops", "shop,town", "1,Ely", "2,Rye")
            .table("sales", "id,shop,n,note", "1,1,10,5", "2,1,,x", "3,2,10,7", "4,2,0,x")
            .product(
                """
                inputs:
                  shops: {key: [shop]}
                  sales: {key: [id], types: {note: varchar}, checks: [{type: fullness, column: n}]}
                """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT n, id FROM sales | id | split",
        "SELECT n, shop FROM sales | n,shop | worlds",
        "SELECT id, n, town FROM sales JOIN shops USING (shop) | id | split",
        "SELECT a.id, b.shop, n FROM sales a, shops b | id,shop | split",
        "SELECT id, n, town FROM sales a LEFT JOIN shops b ON a.shop = b.shop | id | worlds",
        "SELECT 0 AS b, id, n FROM sales UNION ALL SELECT 1, shop, 0 FROM shops | b,id | split",
        "SELECT TRUE b, id, n FROM sales UNION ALL SELECT 1, shop, 0 FROM shops | b,id,n | worlds",
        "SELECT SUM(n) AS total, shop FROM sales GROUP BY shop | shop | worlds",
        "SELECT SUM(n) AS total FROM sales GROUP BY shop | total | worlds",
        "SELECT SUM(n) AS total FROM sales | '' | worlds",
        "SELECT id, RANK() OVER (ORDER BY n) AS place FROM sales | id | worlds",
        "SELECT town, COUNT(*) AS n FROM shops GROUP BY town | town | split"
      })
  void theKeyIsInferredAndTheMethodChosen(String sql, String key, String method) {
    JsonNode port = assess(sql).port();
    assertThat(port.get("key").valueStream().map(JsonNode::asText).collect(joining(",")))
        .isEqualTo(key);
    assertThat(port.get("method").asText()).isEqualTo(method);
  }

  @Test
  void sqlThatCalciteCannotPlanFallsToRerunAndSaysWhy() {
    Cli run =
        assess(
            "WITH RECURSIVE r(n) AS (SELECT n FROM sales UNION SELECT n + 1 FROM r WHERE n < 2)"
                + " SELECT n FROM r",
            "--key",
            "n",
            "--worlds",
            2);
    assertThat(run.warnings()).containsExactly("fell-to-rerun");
    assertThat(run.port().get("reason").asText()).contains("WITH RECURSIVE");
    assertThat(Cli.counts(run.port())).containsExactly(4, 0, 0, 1);
  }

  @Test
  void roundingInASumNearZeroIsReported() {
    Path ledger =
        new Folder(path)
            .table("t", "amount,state", "0.1,", "0.2,ok", "-0.3,ok")
            .product("inputs:\n  t: {checks: [{type: fullness, column: state}]}\n");
    Cli run =
        Cli.json(
            "assess",
            ledger,
            "--method",
            "rerun",
            "--worlds",
            1,
            "--sql",
            "SELECT SUM(amount) FROM t WHERE state IS DISTINCT FROM 'void'");
    assertThat(run.warnings()).containsExactly("open-choice", "rounding-noise");
  }

  @Test
  void aPlanThatSettlesAChoiceOtherwiseSaysSo() {
    assertThat(
            Stream.of("ASC", "DESC")
                .flatMap(
                    direction ->
                        assess(
                            "SELECT id, n FROM (SELECT * FROM sales ORDER BY id "
                                + direction
                                + ") ORDER BY id * 0 LIMIT 1")
                            .warnings()
                            .stream()))
        .contains("open-choice");
    assertThat(
            assess(
                    "SELECT string_agg(n, ',' ORDER BY id) FROM sales",
                    "--method",
                    "rerun",
                    "--worlds",
                    1)
                .warnings())
        .isEmpty();
  }

  @Test
  void aLimitMayBeAParameter() {
    JsonNode port =
        assess(
                "SELECT id, n FROM sales ORDER BY id LIMIT :top",
                "--param",
                "top=2",
                "--method",
                "worlds")
            .port();
    assertThat(Cli.counts(port)).containsExactly(1, 1, 0, 0);
  }

  @Test
  void aMadeUpValueIsReported() {
    Path lost =
        new Folder(path)
            .table("t", "id,tag", "1,a", ",b")
            .product("inputs:\n  t: {key: [id], checks: [{type: fullness, column: id}]}\n");
    assertThat(Cli.json("assess", lost, "--sql", "SELECT tag FROM t WHERE id > 1").warnings())
        .containsExactly("fresh-value");
    assertThat(
            Cli.json("assess", lost, "--sql", "SELECT tag, 2 * id AS n FROM t", "--key", "tag")
                .warnings())
        .containsExactly("fresh-value");
  }

  @Test
  void rerunRefusesAReadThatItCannotReplace() {
    Cli run = assess("SELECT * FROM read_csv('" + path.resolve("data/sales.csv") + "')");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("`read_csv` may read a flagged table");
  }

  @Test
  void splitWarnsWhereItIsNotExact() {
    assertThat(
            assess("SELECT a.id FROM sales a JOIN sales b ON a.n = b.n", "--method", "split")
                .warnings())
        .containsExactly("split-inexact");
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds"})
  void aDrawnZeroDivisorGivesNull(String method) {
    JsonNode port =
        assess(
                "SELECT id FROM sales WHERE id = 2 AND 10 / n IS NULL",
                "--method",
                method,
                "--worlds",
                620)
            .port();
    assertThat(port.get("similar").asDouble()).isCloseTo(1 / 3.0, within(0.08));
  }

  @Test
  void anyOtherFailureOnADrawnValueFailsThePort() {
    Cli run = assess("SELECT id FROM sales WHERE id = 2 AND CAST(n * 100 AS TINYINT) > 0");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("a drawn value caused it to fail");
  }

  @Test
  void theIntervalIsAPredictionIntervalAndNeedsEightWorlds() {
    String sql = "SELECT id FROM sales WHERE n > 5";
    assertThat(assess(sql, "--method", "worlds", "--worlds", 7).port().get("interval").isNull())
        .isTrue();
    JsonNode port = assess(sql, "--method", "worlds", "--worlds", 16).port();
    // Each world has the quality 1, or 2/3 if the row is missed in it.
    double share = port.get("missed").asDouble();
    double spread = Math.sqrt(share * (1 - share) * 16 / 15) / 3;
    assertThat(spread).isPositive();
    assertThat(port.get("interval").get(0).asDouble())
        .isCloseTo(
            port.get("quality").asDouble() - 2.13145 * spread * Math.sqrt(1 + 1 / 16.0),
            within(1e-5));
  }

  @Test
  void theTextSaysHowFarOffASumIs() {
    Path certain =
        new Folder(path)
            .table("sales", "id,n", "1,10", "2,10", "3,10", "4,")
            .product("inputs:\n  sales: {checks: [{type: fullness, column: n}]}\n");
    assertThat(Cli.run("assess", certain, "--sql", "SELECT SUM(n) AS revenue FROM sales").out())
        .contains("revenue is about 25% too low");
  }

  private Cli assess(String sql, Object... options) {
    return Cli.json("assess", product, "--sql", sql, options);
  }
}
