package dev.sunstone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.StatsAccumulator;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** How near figures come to the truth, and what they cost. */
final class FigureBenchmark {
  private static final int SALES = 30_000;
  private static final int SHOPS = 300;
  private static final int SEEDS = 10;
  private static final double LOST = 0.08;
  private static final String PRODUCT =
      """
      inputs:
        sales: {key: [id], checks: [{type: fullness, column: amount}]}
      outputs:
        totals: {sql: "SELECT shop, sum(amount) AS x FROM sales GROUP BY shop"}
        averages: {sql: "SELECT shop, avg(amount) AS x FROM sales GROUP BY shop"}
        ratios: {sql: "SELECT shop, sum(amount) / sum(items) AS x FROM sales GROUP BY shop"}
      """;

  /** How an amount is drawn. */
  private enum Amounts {
    EVEN("Even", random -> 10 + 90 * random.nextDouble()),
    SKEWED("Skewed", random -> 30 * Math.exp(1.5 * random.nextGaussian()));

    final String title;
    final ToDoubleFunction<Random> draw;

    Amounts(String title, ToDoubleFunction<Random> draw) {
      this.title = title;
      this.draw = draw;
    }
  }

  /** The figures of one column against the truth, over several runs. */
  private static final class Score {
    private final StatsAccumulator holds = new StatsAccumulator();
    private final StatsAccumulator today = new StatsAccumulator();
    private final StatsAccumulator expected = new StatsAccumulator();
    private final StatsAccumulator bias = new StatsAccumulator();
    private final StatsAccumulator trueBias = new StatsAccumulator();

    /** A figure that no repair changes would hold for nothing, and is left out. */
    void add(Path product, Object... port) {
      Path clean = product.resolveSibling("clean");
      Map<JsonNode, Double> truth = new HashMap<>();
      figures(product, port, "--source", clean)
          .forEach(figure -> truth.put(figure.get("key"), figure.get("observed").asDouble()));
      for (JsonNode figure : figures(product, port)) {
        double right = truth.getOrDefault(figure.get("key"), Double.NaN);
        double observed = figure.get("observed").asDouble();
        if (!Double.isNaN(right)
            && (observed != right
                || figure.get("low").asDouble() < figure.get("high").asDouble())) {
          holds.add(
              figure.get("low").asDouble() - 1e-9 <= right
                      && right <= figure.get("high").asDouble() + 1e-9
                  ? 100
                  : 0);
          today.add(Math.abs(observed - right));
          expected.add(Math.abs(figure.get("expected").asDouble() - right));
        }
      }
      bias.add(bias("assess", product, port));
      trueBias.add(bias("audit", product, port, "--reference", clean));
    }

    void print(String data, String figure) {
      Benchmark.row(
          data,
          figure,
          holds.count(),
          holds.mean(),
          expected.mean() / today.mean(),
          bias.mean(),
          trueBias.mean());
    }

    private static JsonNode figures(Object... arguments) {
      return Benchmark.succeeded(Cli.json("figures", arguments)).tree().get("figures");
    }

    private static double bias(Object... arguments) {
      return 100 * Benchmark.succeeded(Cli.json(arguments)).port().at("/columns/0/bias").asDouble();
    }
  }

  private FigureBenchmark() {}

  static void run(List<String> study) throws Exception {
    Benchmark.header(
        "Data",
        "Figure",
        "Figures",
        "Range holds, %",
        "Error of `expected` / of `observed`",
        "Bias, %",
        "True bias, %");
    for (Amounts amounts : Amounts.values()) {
      for (String port : List.of("totals", "averages", "ratios")) {
        Score score = new Score();
        for (int seed = 1; seed <= SEEDS; seed++) {
          score.add(write(amounts, new Random(seed)), "--port", port);
        }
        score.print(amounts.title, port);
      }
    }
    for (String folder : study) {
      for (String by : List.of("id_assessment", "id_student")) {
        for (String function : List.of("sum", "avg")) {
          Score score = new Score();
          score.add(
              Path.of(folder, "product.yaml").toAbsolutePath(),
              "--sql",
              "SELECT %s, %s(score) AS x FROM results GROUP BY 1".formatted(by, function));
          score.print("The mart", "`%s(score)` by `%s`".formatted(function, by));
        }
      }
    }
    System.out.println();
    times();
  }

  private static void times() throws Exception {
    Benchmark.header("Port", "`assess`, s", "`figures`, s", "`figures` / `assess`");
    time("The shops' totals", write(Amounts.EVEN, new Random(1)), "totals");
    Tpch tpch = Benchmark.tpch(1);
    Path product = Benchmark.wholeProduct(tpch, tpch.url());
    for (int query : List.of(1, 3, 9, 10)) {
      time("TPC-H query " + query + ", scale 1", product, "q" + query);
    }
    if (System.getenv("SUNSTONE_TEST_POSTGRES") != null) {
      Path sales = write(Amounts.EVEN, new Random(1));
      for (Server server : List.of(Server.POSTGRES, Server.SPARK)) {
        time(
            "The shops' totals, in " + server,
            ServerCopy.of(server, sales, sales.getParent()),
            "totals");
      }
    }
  }

  private static void time(String title, Path product, String port) throws Exception {
    double[] seconds =
        Stopwatch.medians(
            3,
            () -> Command.run("assess", product, "--port", port),
            () -> Command.run("figures", product, "--port", port));
    Benchmark.row(title, seconds[0], seconds[1], seconds[1] / seconds[0]);
  }

  private static Path write(Amounts amounts, Random random) {
    StringBuilder clean = new StringBuilder("id,shop,items,amount\n");
    StringBuilder dirty = new StringBuilder(clean);
    for (int id = 0; id < SALES; id++) {
      String start = id + "," + random.nextInt(SHOPS) + "," + (1 + random.nextInt(4)) + ",";
      String amount = String.format(Locale.ROOT, "%.2f", amounts.draw.applyAsDouble(random));
      clean.append(start + amount + "\n");
      dirty.append(start + (random.nextDouble() < LOST ? "" : amount) + "\n");
    }
    Folder folder = new Folder(Benchmark.FOLDER.resolve("figures"));
    folder.write("clean/sales.csv", clean.toString());
    folder.write("data/sales.csv", dirty.toString());
    return folder.product(PRODUCT);
  }
}
