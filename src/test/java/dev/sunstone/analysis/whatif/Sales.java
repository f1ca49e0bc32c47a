package dev.sunstone.analysis.whatif;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** 400 sales in 80 shops, of which each shop has one kind. */
abstract class Sales {
  static final int ROWS = 400;
  static final String PORTS =
      """
      outputs:
        plain: {sql: 'SELECT id, amount FROM sales'}
        total: {sql: 'SELECT sum(amount) AS s FROM sales'}
        large: {sql: 'SELECT id, region FROM sales JOIN shops USING (shop) WHERE amount > 50', key: id}
        by_shop: {sql: 'SELECT shop, sum(amount) AS s FROM sales GROUP BY shop', tolerance: {s: 20%}}
        latest: {sql: 'SELECT shop, id FROM sales QUALIFY rank() OVER (PARTITION BY shop ORDER BY amount DESC NULLS LAST, id) = 1', key: shop}
      """;

  @TempDir Path path;
  Folder folder;
  final List<String[]> sales = new ArrayList<>();

  @BeforeEach
  void write() {
    Random random = new Random(1);
    IntStream.range(0, ROWS)
        .forEach(
            i ->
                sales.add(
                    new String[] {
                      "" + i,
                      "" + i % 80,
                      1 + random.nextInt(99) + ".5",
                      i % 80 < 60 ? "p" : i % 2 == 0 ? "q" : "r"
                    }));
    folder = new Folder(path);
    folder.write("data/sales.csv", csv(sales));
    folder.write(
        "data/shops.csv",
        "shop,region\n"
            + IntStream.range(0, 81).mapToObj(i -> i + ",r" + i % 4).collect(joining("\n")));
  }

  static JsonNode trial(Path product, String error, String column, Object... more) {
    Cli run =
        Cli.json(
            "whatif",
            product,
            "--error",
            error,
            column == null ? "--input" : "--column",
            column == null ? "sales" : "sales." + column,
            more);
    return Iterables.getOnlyElement(run.tree().get("trials"));
  }

  static String name(JsonNode trial) {
    return trial.get("table").asText()
        + "."
        + trial.get("column").asText()
        + " "
        + trial.get("error").asText();
  }

  static String csv(List<String[]> rows) {
    return rows.stream()
        .map(row -> String.join(",", row))
        .collect(joining("\n", "id,shop,amount,kind\n", "\n"));
  }
}
