package dev.sunstone.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rows that are absent or should not be there. The conformance case has their counts under each
 * method.
 */
class RowChecksTest {
  private static final String PORTS =
      """
      outputs:
        listed: {sql: "SELECT id, amount FROM orders"}
        revenue: {sql: "SELECT shop, sum(amount) AS revenue FROM orders GROUP BY shop"}
      """;
  private static final String LOST =
      "{type: reference, column: order_id, to: orders.id, fault: parent, name: lost}";

  @TempDir Path path;

  /** All of a shop's orders have one amount. The items tell of the orders 8 and 9. */
  private Path product(String ofOrders, String ofItems) {
    return new Folder(path)
        .table("orders", "id,shop,amount", "1,a,10", "2,a,10", "3,b,7", "4,test,99")
        .table("items", "item,order_id", "1,1", "2,8", "3,8", "4,9", "5,")
        .table("totals", "shop,n", "a,3", "b,3", "test,1")
        .product(
            "inputs: {orders: {key: [id], checks: [%s]}, items: {key: [item], checks: [%s]}}\n%s"
                .formatted(ofOrders, ofItems, PORTS));
  }

  private Path shortAndSpurious() {
    return product(
        "{type: missing, by: [shop], expected: \"SELECT n, shop FROM totals WHERE shop <> 'test'\","
            + " where: \"shop <> 'test'\", name: short}, {type: spurious, where: \"shop = 'test'\","
            + " name: test}",
        "");
  }

  @Test
  void everyCommandShowsThem() {
    Path product = shortAndSpurious();

    Cli explained = Cli.json("explain", product, "--port", "listed");
    assertThat(explained.flagged()).isEqualTo(Map.of("short", 3L, "test", 1L));
    assertThat(Cli.counts(explained.port())).containsExactly(3, 0, 3, 1);
    assertThat(explained.port().findParents("operator"))
        .filteredOn(node -> node.get("operator").asText().equals("Scan"))
        .singleElement()
        .satisfies(scan -> assertThat(Cli.counts(scan)).containsExactly(3, 0, 3, 1));
    assertThat(Cli.json("blame", product, "--port", "listed").tree().get("checks"))
        .extracting(check -> check.get("gain").asDouble())
        .zipSatisfy(
            List.of(6 / 7.0 - 3 / 7.0, 3 / 6.0 - 3 / 7.0),
            (gain, right) -> assertThat(gain).isCloseTo(right, within(1e-9)));
    assertThat(Cli.json("rows", product, "--port", "revenue").tree())
        .extracting(
            row ->
                row.get("shop").asText()
                    + " "
                    + row.get("_type").asText()
                    + " "
                    + row.get("_checks").asText())
        .containsExactlyInAnyOrder("a found short", "b found short", "test extra test");
    assertThat(Cli.run("rows", product, "--check", "short", "--format", "csv").out().lines())
        .containsExactly("shop,_missing", "a,1", "b,2");
    assertThat(Cli.json("figures", product, "--port", "revenue").tree().get("figures"))
        .extracting(figure -> figure.get("expected").asText() + " " + figure.get("exists").asText())
        .containsExactly("null 0", "21 1", "30 1");
    assertThat(Cli.json("contract", product, "--port", "listed").tree().findParents("metric"))
        .extracting(rule -> rule.get("metric").asText() + " " + rule.get("atLeast").asText())
        .contains("complete 0.5", "genuine 0.75");
    assertThat(Cli.run("provenance", product).out()).contains("\"short\"", "\"test\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds", "rerun"})
  void aRowThatTwoChecksMissIsMissedOnce(String method) {
    Cli run =
        Cli.json(
            "assess",
            product("{type: missing, expected: 7}", LOST),
            "--port",
            "listed",
            "--method",
            method,
            "--worlds",
            3);

    assertThat(run.flagged()).isEqualTo(Map.of("orders.missing", 3L, "lost", 2L));
    assertThat(Cli.counts(run.port())).containsExactly(4, 0, 3, 0);
  }

  @Test
  void aSurplusGetsAWarning() {
    Cli run = Cli.json("assess", product("{type: missing, expected: 3}", ""));

    assertThat(run.warnings()).containsExactly("surplus-rows");
    assertThat(run.flagged()).containsExactly(Map.entry("orders.missing", 0L));
  }

  @ParameterizedTest
  @CsvSource({"'', true", "', fault: child', false"})
  void orphansWhoseFaultIsUnsaidAreNeverHarmless(String fault, boolean isUnsaid) {
    Cli run =
        Cli.json(
            "blame",
            product("", "{type: reference, column: order_id, to: orders.id" + fault + "}"));

    assertThat(run.tree().findValuesAsText("settledBy").contains("fault")).isEqualTo(isUnsaid);
    assertThat(run.tree().at("/checks/0/harmless").asBoolean()).isEqualTo(!isUnsaid);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{type: missing, by: [shop], expected: SELECT n FROM totals} | must give shop and one"
            + " count",
        "{type: missing, expected: 'SELECT shop, n FROM totals'} | name the other columns under"
            + " `by`",
        "{type: missing, expected: SELECT n FROM totals} | gives 3 rows, and must give one",
        "{type: missing, by: [shop], expected: 'SELECT shop, n - 2 AS n FROM totals'} | gives the"
            + " count -1 for shop test",
        "{type: missing, expected: -1} | from 0 up",
        "{type: missing, expected: 20000000} | draws at most 10,000,000",
        "{type: spurious} | `where`"
      })
  void aBadCheckIsRefusedAtItsLine(String check, String message) {
    Cli run = Cli.run("assess", product(check, ""));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("product.yaml:2", message);
  }

  @Test
  void theyReachAProductDownstream() {
    shortAndSpurious();
    Path downstream =
        new Folder(path)
            .write(
                "down.yaml",
                """
                inputs: {listed: {from: "product.yaml#listed"}}
                outputs: {large: {sql: SELECT id FROM listed WHERE amount > 8, key: [id]}}
                """);

    assertThat(Cli.counts(Cli.json("assess", downstream).port())).containsExactly(2, 0, 1, 1);
  }

  @Test
  void aCopiedSourceHasThemToo() {
    String url = "jdbc:sqlite:" + path.resolve("shop.db");
    Folder.execute(
        url,
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, shop TEXT, amount INTEGER)",
        "INSERT INTO orders VALUES (1, 'a', 10), (2, 'b', 7)",
        "CREATE TABLE totals AS SELECT 'b' AS shop, 3 AS n UNION ALL SELECT 'a', 1");
    Path product =
        new Folder(path)
            .product(
                url,
                "inputs: {orders: {checks: [{type: missing, by: shop, expected: SELECT * FROM"
                    + " totals}]}}\n"
                    + PORTS);

    assertThat(
            Cli.json("assess", product, "--port", "revenue")
                .port()
                .at("/columns/0/bias")
                .asDouble())
        .isCloseTo(-14 / 31.0, within(1e-9));
  }

  @Test
  void theDemosLostOrdersShowAsRevenueThatIsTooLow() throws IOException {
    Path clean = Path.of("models/shop/clean").toAbsolutePath();
    FileUtils.copyDirectory(clean.toFile(), path.resolve("data").toFile());
    Random random = new Random(1);
    Files.write(
        path.resolve("data/orders.csv"),
        Files.readAllLines(clean.resolve("orders.csv")).stream()
            .filter(line -> line.startsWith("order_id") || random.nextInt(5) > 0)
            .toList());
    Path product =
        new Folder(path)
            .product(
                """
                inputs:
                  orders: {key: [order_id]}
                  shipments: {checks: [{type: reference, column: order_id, to: orders.order_id, fault: parent}]}
                outputs:
                  sent: {sql: "SELECT order_id, amount FROM orders WHERE order_id IN (SELECT order_id FROM shipments)"}
                  revenue: {sql: "SELECT sum(amount) AS revenue FROM orders WHERE order_id IN (SELECT order_id FROM shipments)"}
                """);

    Map<String, JsonNode> truth = Cli.json("audit", product, "--reference", clean).ports();
    Map<String, JsonNode> estimate = Cli.json("assess", product).ports();

    assertThat(estimate.get("sent").get("missed").asDouble())
        .isGreaterThan(400)
        .isCloseTo(truth.get("sent").get("missed").asDouble(), within(1e-6));
    assertThat(estimate.get("revenue").at("/columns/0/bias").asDouble())
        .isBetween(-0.22, -0.18)
        .isCloseTo(truth.get("revenue").at("/columns/0/bias").asDouble(), within(0.01));
  }

  @Test
  void aRowThatAWhereLeavesOutIsNotMissing() {
    String check =
        "{type: missing, by: [shop], expected: 'SELECT * FROM totals', where: \"%s\", name: short}";
    assertThat(Cli.json("assess", product(check.formatted("shop = 'a'"), "")).flagged())
        .containsEntry("short", 1L);
    assertThat(
            Cli.json("assess", product(check.formatted("shop = 'a' AND amount > 0"), ""))
                .warnings())
        .contains("missed-outside-where");

    String yaml =
        "inputs: {orders: {key: [id], where: %s}, items: {checks: [" + LOST + "]}}\n" + PORTS;
    Cli decided =
        Cli.json("assess", new Folder(path).product(yaml.formatted("id BETWEEN 2 AND 8")));
    assertThat(decided.flagged()).containsEntry("lost", 1L);
    assertThat(decided.warnings()).isEmpty();
    assertThat(
            Cli.json("assess", new Folder(path).product(yaml.formatted("amount < 10"))).warnings())
        .contains("missed-outside-where");
  }

  @Test
  void whatWouldMisleadGetsAWarning() throws IOException {
    Cli idle =
        Cli.json(
            "assess",
            product("{type: fullness, column: amount, where: \"shop = 'z'\"}", ""),
            "--port",
            "listed");
    assertThat(idle.warnings()).containsExactly("idle-check");
    assertThat(idle.port().at("/coverage/unchecked").toString()).contains("orders.amount");
    assertThat(Cli.json("assess", product("{type: spurious, where: amount > 7}", "")).warnings())
        .containsExactly("mostly-flagged");
    assertThat(Cli.json("figures", shortAndSpurious(), "--port", "listed").warnings())
        .contains("made-up-keys");

    Path gated = shortAndSpurious();
    Files.writeString(
        gated, Files.readString(gated).replace("listed: {", "listed: {maxError: {amount: 1%}, "));
    assertThat(Cli.json("assess", gated).code()).isOne();
  }

  @Test
  void aFigureThatShouldBeZeroIsCalledWrong() {
    Path product = product("{type: spurious, where: \"shop = 'test'\"}", "");
    assertThat(
            Cli.run("figures", product, "--sql", "SELECT sum(amount) - 27 AS gap FROM orders")
                .out())
        .contains("gap is wrong in 1 row");
  }
}
