package dev.sunstone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.StatsAccumulator;
import com.google.common.primitives.Doubles;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Reviewer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** How often a suggestion is right, and how much error the first rows of a list remove. */
final class FixBenchmark {
  private static final int SEEDS = 5;
  private static final int RANDOM_TENTHS = 20;

  private FixBenchmark() {}

  /** The studies are those of {@link ReviewBenchmark#accuracy}. */
  static void suggestions(List<String> studies) throws IOException {
    Benchmark.header(
        "Table",
        "Wrong cells",
        "Suggestions of 0.9 or more",
        "Right, %",
        "Share of the wrong cells, %");
    double[] all = new double[3];
    for (String name : studies) {
      Path study = Path.of(name).toAbsolutePath().normalize();
      double[] own = new double[3];
      for (int seed = 1; seed <= SEEDS; seed++) {
        double[] counts = score(study, ReviewBenchmark.reviewed(study, seed));
        Arrays.setAll(own, i -> own[i] + counts[i] / SEEDS);
      }
      Arrays.setAll(all, i -> all[i] + own[i]);
      print(study.getFileName(), own);
    }
    print("All", all);
  }

  private static void print(Object title, double[] counts) {
    Benchmark.row(
        title,
        Math.round(counts[0]),
        Math.round(counts[1]),
        100 * counts[2] / counts[1],
        100 * counts[2] / counts[0]);
  }

  /** The wrong cells, the sure suggestions and the right ones, outside the reviewed rows. */
  private static double[] score(Path study, Path product) {
    Path file = Path.of(study.getFileName() + ".csv");
    Map<String, Map<String, String>> dirty =
        ReviewBenchmark.rows(study.resolve("dirty").resolve(file));
    Map<String, Map<String, String>> clean =
        ReviewBenchmark.rows(study.resolve("clean").resolve(file));
    Set<String> open =
        Sets.difference(
            dirty.keySet(), ReviewBenchmark.rows(product.resolveSibling("sheet.csv")).keySet());
    Map<List<String>, Boolean> isRight = new HashMap<>();
    for (String check : Cli.json("blame", product, "--sql", "SELECT 1 AS one").flagged().keySet()) {
      for (JsonNode row : listed(product, check, "--sql", "SELECT 1 AS one")) {
        String id = row.get("rid").asText();
        if (row.has("_column") && row.get("_chance").asDouble() >= 0.9 && open.contains(id)) {
          String column = row.get("_column").asText();
          isRight.put(
              List.of(id, column),
              isSame(row.get("_suggested").asText(""), clean.get(id).get(column)));
        }
      }
    }
    long wrong =
        open.stream()
            .mapToLong(
                id ->
                    dirty.get(id).entrySet().stream()
                        .filter(cell -> !isSame(cell.getValue(), clean.get(id).get(cell.getKey())))
                        .count())
            .sum();
    return new double[] {wrong, isRight.size(), Collections.frequency(isRight.values(), true)};
  }

  private static boolean isSame(String one, String other) {
    return one.equals(other)
        || (Doubles.tryParse(one) != null && Doubles.tryParse(one).equals(Doubles.tryParse(other)));
  }

  private static JsonNode listed(Path product, String check, Object... ports) {
    return Benchmark.succeeded(Cli.json("rows", product, "--check", check, "--expected", ports))
        .tree();
  }

  /** On the demo, a tenth of each list's rows take their true values, and `audit` judges that. */
  static void tenths() throws IOException {
    Path shop = Command.DEMO.getParent();
    Path copy = Benchmark.FOLDER.resolve("tenths");
    Benchmark.header(
        "Check",
        "Rows",
        "Port's error today, %",
        "Removed by the first tenth, %",
        "By a random tenth, %");
    for (String check :
        List.of("orders.amount.fullness", "orders.amount.domain", "orders.status.domain")) {
      List<String> rows = new ArrayList<>(listed(Command.DEMO, check).findValuesAsText("order_id"));
      int tenth = (rows.size() + 9) / 10;
      double today = error(shop, copy, List.of());
      double first = error(shop, copy, rows.subList(0, tenth));
      StatsAccumulator any = new StatsAccumulator();
      for (int seed = 1; seed <= RANDOM_TENTHS; seed++) {
        Collections.shuffle(rows, new Random(seed));
        any.add(error(shop, copy, rows.subList(0, tenth)));
      }
      Benchmark.row(
          check,
          rows.size(),
          100 * today,
          100 * (1 - first / today),
          100 * (1 - any.mean() / today));
    }
  }

  /** The mean relative error of the demo's figures, once some orders are right. */
  private static double error(Path shop, Path copy, List<String> fixed) throws IOException {
    FileUtils.copyDirectory(shop.resolve("dirty").toFile(), copy.toFile());
    Map<String, Map<String, String>> clean =
        Maps.uniqueIndex(
            Reviewer.read(shop.resolve("clean/orders.csv")), row -> row.get("order_id"));
    Reviewer.write(
        copy.resolve("orders.csv"),
        Sql.map(
            Reviewer.read(shop.resolve("dirty/orders.csv")),
            row -> fixed.contains(row.get("order_id")) ? clean.get(row.get("order_id")) : row));
    return Cli.json("audit", Command.DEMO, "--source", copy, "--reference", shop.resolve("clean"))
        .tree()
        .findValues("relativeError")
        .stream()
        .filter(JsonNode::isNumber)
        .mapToDouble(JsonNode::asDouble)
        .average()
        .orElseThrow();
  }
}
