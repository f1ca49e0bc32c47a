package dev.sunstone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.StatsAccumulator;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;

/** A total under rare errors of scale, from an aimed sheet and from a uniform one. */
final class SalesBenchmark {
  private static final int SEEDS = 20;
  private static final int SALES = 20_000;
  private static final int REVIEWED = 100;

  /** One amount in so many is off by one of some factors. */
  private record Errors(String title, int oneIn, List<Double> factors, String checks) {}

  private static final List<Errors> ERRORS =
      List.of(
          new Errors(
              "1 in 500 is 100 times too large. No check finds them.",
              500,
              List.of(100.0),
              "[{type: domain, column: amount, min: 0}]"),
          new Errors(
              "The same, and `max: 300` flags most, with 2% of the right ones.",
              500, List.of(100.0), "[{type: domain, column: amount, max: 300}]"),
          new Errors(
              "1 in 200 is off by 10, 100 or 1,000, either way. No check finds them.",
              200,
              List.of(0.001, 0.01, 0.1, 10.0, 100.0, 1000.0),
              "[{type: domain, column: amount, min: 0}]"));

  private SalesBenchmark() {}

  static void run() {
    Benchmark.header(
        "Errors",
        "Today's total is off by, %",
        "Aimed: off by, %",
        "Holds, %",
        "Range, % of the total",
        "Uniform: off by, %",
        "Holds, %",
        "Range, % of the total");
    for (Errors errors : ERRORS) {
      List<StatsAccumulator> scores = Stream.generate(StatsAccumulator::new).limit(7).toList();
      for (int seed = 1; seed <= SEEDS; seed++) {
        Folder folder = new Folder(Benchmark.FOLDER.resolve("sales"));
        double truth = write(folder, errors, new Random(seed));
        Path product = folder.product(product(errors, "[]"));
        Path sheet = product.resolveSibling("sheet.csv");
        Path clean = product.resolveSibling("clean/sales.csv");
        Reviewer.review(product, "sales", REVIEWED, seed, sheet, Reviewer.from(clean, "id"));
        folder.product(product(errors, "sheet.csv"));
        JsonNode aimed = total(product);
        Reviewer.uniform(product.resolveSibling("data/sales.csv"), clean, REVIEWED, seed, sheet);
        List<Double> figures =
            new ArrayList<>(List.of(Math.abs(aimed.get("observed").asDouble() / truth - 1)));
        for (JsonNode total : List.of(aimed, total(product))) {
          double low = total.get("low").asDouble() / truth;
          double high = total.get("high").asDouble() / truth;
          figures.add(Math.abs(total.get("expected").asDouble() / truth - 1));
          figures.add(low - 1e-9 <= 1 && 1 <= high + 1e-9 ? 1.0 : 0);
          figures.add(high - low);
        }
        Ord.forEach(figures, (figure, i) -> scores.get(i).add(100 * figure));
      }
      Benchmark.row(
          Stream.concat(Stream.of(errors.title), scores.stream().map(StatsAccumulator::mean))
              .toArray());
    }
  }

  private static String product(Errors errors, String sheets) {
    return """
    inputs: {sales: {key: [id], reviewed: %s, checks: %s}}
    outputs: {revenue: {sql: "SELECT sum(amount) AS total FROM sales"}}
    """
        .formatted(sheets, errors.checks);
  }

  private static JsonNode total(Path product) {
    return Benchmark.succeeded(Cli.json("figures", product)).tree().at("/figures/0");
  }

  /** Gives the true total. */
  private static double write(Folder folder, Errors errors, Random random) {
    StringBuilder clean = new StringBuilder("id,shop,amount\n");
    StringBuilder dirty = new StringBuilder(clean);
    double total = 0;
    for (int id = 0; id < SALES; id++) {
      double amount = Math.round(4000 * Math.exp(random.nextGaussian())) / 100.0;
      double factor =
          random.nextInt(errors.oneIn) == 0
              ? errors.factors.get(random.nextInt(errors.factors.size()))
              : 1;
      int shop = random.nextInt(50);
      clean.append(String.format(Locale.ROOT, "%d,%d,%.2f\n", id, shop, amount));
      dirty.append(String.format(Locale.ROOT, "%d,%d,%.2f\n", id, shop, amount * factor));
      total += amount;
    }
    folder.write("clean/sales.csv", clean.toString());
    folder.write("data/sales.csv", dirty.toString());
    return total;
  }
}
