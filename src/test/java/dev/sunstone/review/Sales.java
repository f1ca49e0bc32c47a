package dev.sunstone.review;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A table whose checks are imperfect, beside its clean copy. A NULL note is a false alarm. One
 * amount in ten is a hundred times too large and unflagged, one city in ten is flagged or misspelt,
 * and one row in 25 should not exist.
 */
record Sales(Path path) {
  static final String CHECKS =
      "[{type: fullness, column: note}, {type: domain, column: amount, min: 0}, {type: dependency,"
          + " column: city, determinedBy: [shop]}, {type: reference, column: shop, to: shops.shop,"
          + " fault: child}]";

  static final String PORTS =
      """
      outputs:
        amounts: {sql: "SELECT id, amount FROM sales"}
        notes: {sql: "SELECT id, note FROM sales"}
        large: {sql: "SELECT id, city FROM sales JOIN shops USING (shop) WHERE amount > 50"}
        total: {sql: "SELECT sum(amount) AS amount, count(*) AS n FROM sales"}
        first: {key: [shop], sql: "SELECT shop, id FROM (SELECT *, row_number() OVER (PARTITION BY shop ORDER BY amount, id) AS n FROM sales) s WHERE n = 1"}
      """;

  private static final List<String> CITIES =
      List.of("Birmingham", "Leeds", "Newcastle", "Plymouth");

  Sales generate(int rows, long seed) {
    Random random = new Random(seed);
    List<String> clean = new ArrayList<>(List.of("id,shop,city,amount,note"));
    List<String> dirty = new ArrayList<>(clean);
    for (int id = 1; id <= rows; id++) {
      int shop = random.nextInt(12);
      String city = CITIES.get(shop % CITIES.size());
      int amount = 10 + random.nextInt(80);
      String note = random.nextInt(5) == 0 ? "" : "n" + random.nextInt(3);
      if (random.nextInt(25) > 0) {
        clean.add(Joiner.on(',').join(id, shop, city, amount, note));
      }
      dirty.add(
          Joiner.on(',')
              .join(
                  id,
                  random.nextInt(30) == 0 ? 99 : shop,
                  random.nextInt(10) == 0 ? city.substring(1) : city,
                  random.nextInt(10) == 0 ? 100 * amount : amount,
                  note));
    }
    String shops =
        IntStream.range(0, 12).mapToObj(Integer::toString).collect(joining("\n", "shop\n", "\n"));
    Map.of("data", dirty, "clean", clean)
        .forEach(
            (copy, lines) -> {
              new Folder(path).write(copy + "/sales.csv", String.join("\n", lines));
              new Folder(path).write(copy + "/shops.csv", shops);
            });
    return this;
  }

  Path product(String... sheets) {
    return new Folder(path)
        .product(
            "inputs: {sales: {key: [id], reviewed: %s, checks: %s}}\n%s"
                .formatted(List.of(sheets), CHECKS, PORTS));
  }

  /** The product, with a sheet of so many rows. */
  Path reviewed(int rows, long seed) {
    Reviewer.review(
        product(),
        "sales",
        rows,
        seed,
        path.resolve("sheet.csv"),
        Reviewer.from(path.resolve("clean/sales.csv"), "id"));
    return product("sheet.csv");
  }

  Map<String, JsonNode> truth() {
    return Cli.json("audit", path.resolve("product.yaml"), "--reference", path.resolve("clean"))
        .ports();
  }
}
