package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each number of a port, beside what it should be. */
class FiguresTest {
  private static final String SALES =
      """
      prior: marginal
      inputs:
        sales: {key: [id], given: {amount: [shop]}, checks: [{type: fullness, column: amount}]}
      outputs:
        totals: {sql: "SELECT shop, sum(amount) AS total, count(*) AS n FROM sales GROUP BY shop"}
        large: {sql: "SELECT shop, sum(amount) AS total FROM sales GROUP BY shop HAVING sum(amount) > 65"}
        lines: {sql: "SELECT id, id AS copy, amount FROM sales"}
      """;

  @TempDir Path path;

  /** The lost amount of a is 10 or 30, and that of b is 5. The shops c and NULL have lost none. */
  private Path sales() {
    return new Folder(path)
        .table(
            "sales",
            "id,shop,amount",
            "1,a,10",
            "2,a,30",
            "3,a,",
            "4,b,5",
            "5,b,",
            "6,c,70",
            "7,,1")
        .product(SALES);
  }

  private static List<JsonNode> figures(Object... arguments) {
    return ImmutableList.copyOf(Cli.json("figures", arguments).tree().get("figures"));
  }

  private static double[] fields(JsonNode figure) {
    return Stream.of("observed", "expected", "low", "high", "exists")
        .mapToDouble(field -> figure.get(field).asDouble(Double.NaN))
        .toArray();
  }

  private void expectTotals(Path product, Object... options) {
    List<JsonNode> found = figures(product, "--port", "totals", "--column", "total", options);

    assertThat(found)
        .extracting(figure -> figure.at("/key/shop").asText())
        .containsExactly("a", "b", "c", "null");
    assertThat(fields(found.get(0)))
        .containsExactly(
            new double[] {40, found.get(0).get("expected").asDouble(), 50, 70, 1}, within(1e-9));
    assertThat(found.get(0).get("expected").asDouble()).isCloseTo(60, within(4.0));
    assertThat(fields(found.get(1))).containsExactly(5, 10, 10, 10, 1);
    assertThat(fields(found.get(2))).containsExactly(70, 70, 70, 70, 1);
  }

  @ParameterizedTest
  @CsvSource({"auto, 62", "worlds, 200", "rerun, 70"})
  void theLargestDifferenceComesFirstWithItsRange(String method, int worlds) {
    expectTotals(sales(), "--method", method, "--worlds", worlds);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SPARK"})
  void inPlace(Server server) throws Exception {
    Path product = ServerCopy.of(server, sales(), path);

    expectTotals(product, "--worlds", server == Server.SPARK ? 62 : 130);
    assertThat(figures(product, "--port", "totals", "--where", "shop = 'b' AND n = 2"))
        .extracting(figure -> figure.get("expected").asDouble())
        .containsExactly(10.0, 2.0);
  }

  @Test
  void theyAgreeWithTheBiasAndTheCountsOfTheSameWorlds() {
    Path product = sales();
    Object[] worlds = {"--worlds", 150};
    List<JsonNode> totals = figures(product, "--port", "totals", "--column", "total", worlds);
    double truth = totals.stream().mapToDouble(figure -> figure.get("expected").asDouble()).sum();
    Map<String, JsonNode> ports = Cli.json("assess", product, worlds).ports();

    assertThat(ports.get("totals").at("/columns/0/bias").asDouble())
        .isCloseTo((116 - truth) / truth, within(1e-9));
    JsonNode missed = figures(product, "--port", "large", worlds).get(0);
    assertThat(missed.get("observed").isNull()).isTrue();
    assertThat(missed.get("expected").asDouble()).isEqualTo(70);
    assertThat(missed.get("exists").asDouble())
        .isBetween(0.3, 0.7)
        .isCloseTo(ports.get("large").get("missed").asDouble(), within(1e-9));
  }

  @Test
  void aRangeNeedsEightWorlds() {
    assertThat(figures(sales(), "--port", "totals", "--worlds", 7))
        .hasSize(8)
        .allMatch(figure -> figure.get("low").isNull() && figure.get("expected").isNumber());
  }

  @Test
  void anIdentifierHasNoFiguresAndNoError() {
    Path product = sales();

    assertThat(figures(product, "--port", "lines"))
        .extracting(figure -> figure.get("column").asText())
        .containsOnly("amount");
    assertThat(Cli.json("assess", product, "--port", "lines").port().get("columns"))
        .filteredOn(
            column -> column.get("bias").isNumber() || column.get("relativeError").isNumber())
        .extracting(column -> column.get("name").asText())
        .containsExactly("amount");
  }

  @Test
  void textAndCsvHaveTheSameFigures() {
    Object[] command = {
      "figures", sales(), "--port", "totals", "--column", "total", "--where", "shop = 'b'"
    };

    assertThat(Cli.run(command, "--format", "csv").out().lines())
        .containsExactly(
            "shop,column,observed,expected,low,high,exists,present", "b,total,5,10,10,10,1,true");
    assertThat(Cli.run(command).out()).containsPattern("b +5 +10 +50% too low");
    assertThat(Cli.json("figures", sales(), "--port", "totals", "--limit", 1).warnings())
        .containsExactly("more-rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--sql;SELECT shop, amount FROM sales;--key;shop | 3 of its rows share shop a. Give it a"
            + " `key`",
        "--sql;SELECT amount FROM sales | its rows are matched whole",
        "--port;totals;--column;totl | Did you mean `total`",
        "--port;lines;--column;copy | copies a key or a reference",
        "--port;totals;--where;amount > 1 | Write a condition on the port's columns: shop, total,"
            + " n",
        "--limit;3 | name one port"
      })
  void whatHasNoFiguresIsRefused(String options, String message) {
    Cli run = Cli.run("figures", sales(), options.split(";"));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds"})
  void rowsGiveTheExpectedValueOfAWrongNumber(String method) {
    JsonNode rows =
        Cli.json("rows", sales(), "--port", "lines", "--expected", "--method", method).tree();

    Map<Integer, Double> expected = new HashMap<>();
    rows.forEach(
        row -> expected.put(row.get("id").asInt(), row.get("_expected_amount").asDouble()));
    assertThat(expected).containsOnlyKeys(3, 5).containsEntry(5, 5.0);
    assertThat(expected.get(3)).isCloseTo(20, within(method.equals("split") ? 1e-9 : 4));
  }

  @Test
  void rowsUnderSplitAreExact() {
    Path product =
        new Folder(path)
            .table("t", "id,score", "1,0.2", "2,0.9", "3,", "4,0.7", "5,0.4")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: fullness, column: score}]}}
                outputs: {low: {sql: SELECT id FROM t WHERE score < 0.6}}
                """);

    assertThat(Cli.run("rows", product, "--port", "low", "--format", "csv").out().lines())
        .containsExactly("id,_type,_track,_coef,_checks", "3,missed,,0.5,t.score.fullness");
  }

  @Test
  void whereGainsTieTheLargerFallComesFirst() {
    JsonNode checks =
        Cli.json(
                "blame",
                "models/shop/product.yaml",
                "--sql",
                "SELECT sum(amount) AS total FROM orders")
            .tree()
            .get("checks");

    assertThat(checks).allMatch(check -> check.get("gain").asDouble() == 0);
    assertThat(checks.findValuesAsText("name"))
        .startsWith("orders.amount.fullness", "orders.amount.domain");
    assertThat(checks.at("/0/figures/query/total").asDouble())
        .isGreaterThan(checks.at("/1/figures/query/total").asDouble());
  }
}
