package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ports that read ports, in one product and across several. */
class MeshTest {
  private static final String SALES =
      """
      name: sales
      params: {least: 1}
      inputs:
        orders: {key: [id], where: id >= :least, checks: [{type: fullness, column: amount}]}
      outputs:
        orders: {sql: "SELECT id, amount FROM orders WHERE amount > :least -- its own table"}
        doubled: {sql: "SELECT id, 2 * amount AS amount FROM orders;"}
      """;

  @TempDir Path path;

  @Test
  void theDemosMeshGivesTheCountsOfTheQueryThatInlinesIt() throws IOException {
    Folder folder = new Folder(path);
    for (String table :
        List.of(
            "shop/dirty/customers",
            "shop/dirty/orders",
            "shop/dirty/shipments",
            "finance/data/branches")) {
      folder.write(
          "dirty/" + Path.of(table).getFileName() + ".csv",
          Files.readString(Path.of("models", table + ".csv")));
    }
    Path inlined =
        folder.write(
            "product.yaml",
            Files.readString(Path.of("models/shop/product.yaml"))
                .replace(
                    "inputs:\n",
                    "inputs:\n"
                        + "  branches: {key: [city], checks: [{type: fullness, column:"
                        + " region}]}\n"));
    String sql =
        """
        SELECT o.order_id, b.region FROM orders o JOIN customers c USING (customer_id) JOIN branches b USING (city)
        WHERE o.amount >= 150 AND o.status <> 'cancelled'\
        """;

    Map<String, JsonNode> mesh = Cli.json("assess", "models/finance").ports();

    assertThat(Cli.counts(mesh.get("orders_to_review")))
        .doesNotContain(0)
        .containsExactly(
            Cli.counts(Cli.json("assess", inlined, "--sql", sql, "--key", "order_id").port()));
    assertThat(Cli.json("blame", "models/finance").tree().get("checks"))
        .filteredOn(check -> check.get("name").asText().equals("shop/orders.amount.fullness"))
        .singleElement()
        .matches(
            check ->
                check.get("product").asText().equals("shop") && check.get("gain").asDouble() > 0);
  }

  /**
   * Upstream, order 3 lost its amount of 5. The product's own `orders` is another table, and is
   * clean.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM sold                                                    | 2 0 1 0
          SELECT * FROM orders                                                  | 1 0 0 0
          SELECT * FROM late                                                    | 1 1 0 0
          SELECT id FROM sold s WHERE s.id > :least                             | 0 0 1 0
          WITH orders AS (SELECT 1 AS id) SELECT sold.id FROM orders, sold      | 2 0 1 0
          WITH sold AS (SELECT id FROM sold WHERE id <> 2) SELECT * FROM sold   | 1 0 1 0
          WITH sold(id) AS (SELECT 1) SELECT id, 1 AS late FROM sold            | 1 0 0 0
          SELECT id FROM (sold JOIN total ON n > 0) WHERE id IN (SELECT id FROM late) | 1 0 1 0
          """)
  void aNameMeansWhatItMeansInItsOwnProduct(String sql, String counts) {
    Path product = finance("data", "data");

    for (String method : List.of("worlds", "rerun")) {
      assertThat(
              Cli.counts(
                  Cli.json(
                          "assess",
                          product,
                          "--sql",
                          sql,
                          "--key",
                          "id",
                          "--method",
                          method,
                          "--worlds",
                          2)
                      .port()))
          .containsExactly(Stream.of(counts.split(" ")).mapToDouble(Double::parseDouble).toArray());
    }
  }

  @Test
  void twoProductsOfOnePostgresDatabaseRunInPlace() {
    String url =
        Server.POSTGRES
            .create(
                "CREATE TABLE orders (id int, amount int)",
                "INSERT INTO orders VALUES (0, 9), (1, 5), (2, 5), (3, NULL)")
            .readerUrl();

    Cli run =
        Cli.json(
            "assess",
            finance(url, url),
            "--sql",
            "SELECT id FROM sold JOIN orders USING (id) WHERE '[1]'::jsonb @> '1'");

    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 1, 0);
    assertThat(run.warnings()).as(run.err()).isEmpty();
  }

  @Test
  void upstreamProductsOfOneNameAreToldApart() {
    String checked =
        "inputs: {t: {checks: [{type: fullness, column: n}]}%s}\n"
            + "outputs: {p: {sql: SELECT n FROM %s}}";
    new Folder(path.resolve("a")).table("t", "n", "1").product(checked.formatted("", "t"));
    new Folder(path.resolve("b"))
        .table("t", "n", "1")
        .product(checked.formatted(", i: {from: ../a#p}", "i"));
    Cli run =
        Cli.json(
            "assess",
            new Folder(path)
                .write("c.yaml", "inputs: {i: {from: b#p}}\noutputs: {p: {sql: SELECT n FROM i}}"));
    assertThat(Cli.counts(run.port())).containsExactly(1, 0, 0, 0);
    assertThat(run.flagged())
        .containsOnlyKeys("a/product.yaml/t.n.fullness", "b/product.yaml/t.n.fullness");
  }

  @Test
  void aChainOfPortsHasALimit() {
    StringBuilder ports = new StringBuilder("outputs:\n  p0: {sql: SELECT 1 AS n}\n");
    for (int i = 1; i <= 202; i++) {
      ports.append("  p%d: {sql: SELECT n FROM p%d}\n".formatted(i, i - 1));
    }
    Path product = new Folder(path.resolve("chain")).table("t", "n", "1").product(ports.toString());
    assertThat(Cli.run("assess", product, "--port", "p202").err())
        .contains("more than 200 ports read one another");
    assertThat(Cli.counts(Cli.json("explain", product, "--port", "p200").port()))
        .containsExactly(1, 0, 0, 0);
  }

  @Test
  void aLoopIsShown() {
    Folder folder = new Folder(path).table("t", "n", "1");
    Path ports =
        folder.product(
            "outputs:\n"
                + "  a: {sql: SELECT * FROM b}\n"
                + "  b: {sql: SELECT * FROM a}\n"
                + "  c: {sql: SELECT n AS a FROM t}");
    folder.write("x.yaml", "inputs: {i: {from: y.yaml#p}}\noutputs: {p: {sql: SELECT * FROM i}}");
    folder.write("y.yaml", "inputs: {i: {from: x.yaml#p}}\noutputs: {p: {sql: SELECT * FROM i}}");

    Cli run = Cli.json("assess", ports);

    assertThat(run.ports().get("a").get("error").asText()).contains("a -> b -> a");
    assertThat(run.ports().get("c").get("quality").asDouble()).isEqualTo(1);
    assertThat(Cli.run("assess", path.resolve("x.yaml")).err())
        .containsPattern("x.yaml -> \\S*y.yaml -> \\S*x.yaml");
  }

  @Test
  void meshRanksTheWeakestFirstAndGoesOnPastAFailure() {
    finance("data", "data");
    new Folder(path).write("broken/product.yaml", "source: nowhere\noutputs: {p: {sql: SELECT 1}}");

    Cli run = Cli.json("mesh", path);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.tree().get("products"))
        .extracting(product -> product.path("product").asText())
        .containsExactly("", "finance", "sales");
  }

  private Path finance(String ownSource, String salesSource) {
    new Folder(path.resolve("sales"))
        .table("orders", "id,amount", "0,9", "1,5", "2,5", "3,")
        .product(salesSource, SALES);
    return new Folder(path.resolve("finance"))
        .table("orders", "id,amount", "7,")
        .write(
            "product.yaml",
            """
            name: finance
            source: %s
            params: {least: 2}
            inputs:
              sold: {from: ../sales/product.yaml#orders}
              late: {from: ../sales#doubled, where: id >= :least}
            outputs:
              total: {sql: SELECT count(*) AS n FROM sold}
            """
                .formatted(ownSource));
  }
}
