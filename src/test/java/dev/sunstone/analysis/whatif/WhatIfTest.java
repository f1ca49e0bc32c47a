package dev.sunstone.analysis.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code whatif} against real damage. */
class WhatIfTest extends Sales {
  private static final int COPIES = 24;

  @ParameterizedTest
  @CsvSource({"null, amount", "swap, shop", "scale:0.5, amount", "duplicate,", "drop,"})
  void itsLossesAreThoseOfCopiesThatAreReallyDamaged(String error, String column)
      throws IOException {
    Path product = folder.product("inputs: {sales: {key: id}}\n" + PORTS);
    JsonNode trial = trial(product, error, column, "--rate", "10%");
    folder.write("damaged/shops.csv", Files.readString(path.resolve("data/shops.csv")));
    Random random = new Random(2);
    List<Map<String, JsonNode>> audits = new ArrayList<>();
    while (audits.size() < COPIES) {
      folder.write("damaged/sales.csv", csv(damaged(error, random)));
      audits.add(
          Cli.json(
                  "audit",
                  product,
                  "--source",
                  path.resolve("damaged"),
                  "--reference",
                  path.resolve("data"))
              .ports());
    }

    for (String port : audits.get(0).keySet()) {
      List<JsonNode> truths = audits.stream().map(audit -> audit.get(port)).toList();
      double all =
          truths.stream()
              .mapToDouble(truth -> DoubleStream.of(Cli.counts(truth)).sum())
              .average()
              .orElseThrow();
      assertAgrees(
          port,
          trial.at("/ports/" + port + "/loss"),
          truths,
          truth -> (DoubleStream.of(Cli.counts(truth)).sum() - Cli.counts(truth)[0]) / all);
    }
    assertAgrees(
        "bias",
        trial.at("/ports/by_shop/columns/0/bias"),
        audits.stream().map(audit -> audit.get("by_shop")).toList(),
        truth -> truth.at("/columns/0/bias").asDouble());
    assertThat(trial.get("loss").asDouble()).isGreaterThan(0.05);
  }

  @ParameterizedTest
  @CsvSource({"null, -0.02", "scale:100, 1.98"})
  void aShareOfTheAmountsMovesTheirSum(String error, double bias) {
    JsonNode trial =
        trial(
            folder.product(PORTS),
            error,
            "amount",
            "--rate",
            "2%",
            "--sql",
            "SELECT sum(amount) AS s FROM sales");
    JsonNode plain =
        trial(
            folder.product("inputs: {sales: {key: id}}\n" + PORTS),
            error,
            "amount",
            "--rate",
            "0.02",
            "--port",
            "plain");

    assertThat(trial.at("/ports/query/columns/0/bias").asDouble()).isCloseTo(bias, within(1e-9));
    assertThat(plain.get("loss").asDouble()).isCloseTo(0.02, within(1e-9));
  }

  /** Every `p` becomes another kind, and the 100 others become `p` by its odds of 3 against 1/7. */
  @Test
  void aSwapFollowsTheMarginalPrior() {
    JsonNode trial =
        trial(
            folder.product(PORTS),
            "swap",
            "kind",
            "--rate",
            "100%",
            "--sql",
            "SELECT count(*) FILTER (WHERE kind = 'p') AS n FROM sales");

    double toCommon = 3 / (3 + 1.0 / 7);
    assertThat(trial.at("/ports/query/columns/0/bias").asDouble())
        .isCloseTo((100 * toCommon - 300) / 300, within(0.01));
  }

  @Test
  void worldsAndRerunAgreeOnEveryTrial() {
    Path product = folder.product("inputs: {sales: {key: id}}\n" + PORTS);

    List<Map<String, Double>> losses =
        Stream.of("worlds", "rerun")
            .map(
                method ->
                    losses(
                        Cli.json(
                            "whatif", product, "--method", method, "--worlds", 2, "--rate", "30%")))
            .toList();

    assertThat(losses.get(0))
        .hasSizeGreaterThan(60)
        .allSatisfy(
            (name, loss) -> {
              assertThat(losses.get(1).get(name)).as(name).isCloseTo(loss, within(1e-9));
            });
  }

  @ParameterizedTest
  @EnumSource(
      value = Server.class,
      names = {"POSTGRES", "SPARK"})
  void itRunsInPlace(Server server) throws IOException, SQLException {
    Path product =
        ServerCopy.of(
            server,
            folder.product(
                """
                inputs: {sales: {key: id, checks: [{type: unique}, {type: domain, column: amount, max: 100}]}}
                outputs: {plain: {sql: 'SELECT id, amount FROM sales'}}
                """),
            path);

    Cli run =
        Cli.json(
            "whatif",
            product,
            "--column",
            "sales.amount",
            "--input",
            "sales",
            "--error",
            "swap",
            "--rate",
            "25%",
            "--worlds",
            4);
    Cli others =
        Cli.json(
            "whatif",
            product,
            "--error",
            "scale:100",
            "--error",
            "duplicate",
            "--error",
            "drop",
            "--rate",
            "25%",
            "--worlds",
            4);

    assertThat(losses(run)).containsEntry("sales.amount swap plain", 0.25);
    assertThat(losses(others))
        .containsEntry("sales.amount scale:100 plain", 0.25)
        .containsEntry("sales.null duplicate plain", 0.2)
        .containsEntry("sales.null drop plain", 0.25);
    assertThat(others.tree().get("trials"))
        .filteredOn(trial -> trial.get("caught").asDouble() == 1)
        .extracting(Sales::name)
        .containsExactlyInAnyOrder("sales.amount scale:100", "sales.null duplicate");
  }

  @Test
  void anErrorThatBreaksAPortLosesAllOfIt() {
    Path product =
        folder.product(
            "outputs: {p: {sql: 'SELECT (SELECT region FROM shops WHERE shop = 1) AS r'}}");

    Cli run =
        Cli.json("whatif", product, "--rate", "50%", "--error", "duplicate", "--error", "drop");

    assertThat(losses(run)).containsEntry("shops.null duplicate p", 1.0);
    assertThat(run.tree().at("/trials/0/ports/p").has("error")).isTrue();
    assertThat(run.tree().at("/trials/1/ports/p").has("error")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --error nul | Did you mean `null`?
          --error scale | needs one
          --rate 0 | from 0.0001% to 100%
          --rate 2 | as in 2%
          --column amount | Write TABLE.COLUMN
          --column sales.amout | Did you mean `amount`?
          --column plain.amount | is a port
          --column sales.kind --error scale:2 | no number
          --column sales.kind --error drop | Use --input sales
          --method split | Use auto
          """)
  void aSlipIsRefused(String options, String message) {
    Cli run = Cli.run("whatif", folder.product(PORTS), options.split(" "));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  private static void assertAgrees(
      String what, JsonNode estimate, List<JsonNode> truths, ToDoubleFunction<JsonNode> figure) {
    double[] figures = truths.stream().mapToDouble(figure).toArray();
    assertThat(estimate.isNumber()).isTrue();
    assertThat(estimate.asDouble())
        .as(what)
        .isCloseTo(
            StatUtils.mean(figures),
            within(1e-9 + 4 * Math.sqrt(StatUtils.variance(figures) / COPIES)));
  }

  private List<String[]> damaged(String error, Random random) {
    List<String[]> rows = new ArrayList<>();
    for (String[] sale : sales) {
      String[] row = sale.clone();
      rows.add(row);
      if (random.nextDouble() < 0.1) {
        switch (error) {
          case "null" -> row[2] = "";
          case "swap" -> row[1] = "" + (Integer.parseInt(row[1]) + 1 + random.nextInt(79)) % 80;
          case "scale:0.5" -> row[2] = "" + Double.parseDouble(row[2]) / 2;
          case "duplicate" -> rows.add(row);
          default -> rows.remove(row);
        }
      }
    }
    return rows;
  }

  private static Map<String, Double> losses(Cli run) {
    Map<String, Double> losses = new HashMap<>();
    run.tree()
        .get("trials")
        .forEach(
            trial ->
                trial
                    .get("ports")
                    .properties()
                    .forEach(
                        port ->
                            losses.put(
                                name(trial) + " " + port.getKey(),
                                port.getValue().get("loss").asDouble())));
    return losses;
  }
}
