package dev.sunstone.analysis.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks on ports. Sale 3 has no price, sale 4 no quantity, and sale 5 a shop that does not exist.
 */
class PortChecksTest {
  private static final String OWN_FLAGS =
      """
      inputs:
        sales: {key: id, checks: [{type: domain, column: quantity, max: 8}]}
      outputs:
        totals:
          sql: SELECT shop, sum(quantity) AS total, count(*) AS n FROM sales GROUP BY shop
          checks:
            - {type: domain, column: total, max: 5}
            - {type: spurious, where: shop = 'x'}
        counts: {sql: 'SELECT shop, n FROM totals', key: shop}
        small: {sql: 'SELECT shop FROM totals WHERE total <= 5'}

      """;

  @TempDir Path path;
  private Folder folder;

  @BeforeEach
  void write() {
    folder =
        new Folder(path)
            .table(
                "sales",
                "id,shop,price,quantity",
                "1,a,10,2",
                "2,a,20,2",
                "3,b,,2",
                "4,b,40,",
                "5,x,,2")
            .table("shops", "shop", "a", "b", "c");
  }

  /** A check that moves makes rows of the plain table wrong. One that stays does not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id, price AS c FROM sales | type: fullness, column: c | 2 | price
          SELECT id, CAST(price AS DOUBLE) / 100 AS c FROM sales | type: domain, column: c, max: 0.15 | 2 | price
          SELECT id, quantity * price AS c FROM sales | type: domain, column: c, max: 30, flag: quantity | 1 | quantity
          SELECT id, quantity * price AS c FROM sales | type: fullness, column: c, flag: price | 3 | price
          WITH s AS (SELECT id, price + 1 AS p FROM sales WHERE shop <> 'x') SELECT id, p * 2 AS c FROM s | type: fullness, column: c | 1 | price
          SELECT id AS price, price AS id FROM sales | type: consistency, column: id, condition: id < 15 * price, where: price > 1 | 0 | price
          SELECT id, price AS c FROM sales JOIN shops USING (shop) | type: fullness, column: c | 1 | price
          SELECT price AS c FROM sales WHERE id < 4 UNION ALL SELECT price FROM sales WHERE id > 4 | type: fullness, column: c | 2 | price
          SELECT shop AS c, count(*) AS n FROM sales GROUP BY 1 | type: reference, column: c, to: shops.shop, fault: child | 1 | shop
          SELECT id, lower(shop) AS c FROM sales | type: reference, column: c, to: shops.shop, fault: child | 1 | shop
          SELECT id, shop AS c FROM sales | type: reference, column: c, to: open.shop | 3 | shop
          SELECT id, price AS c FROM shops LEFT JOIN sales USING (shop) | type: fullness, column: c | 2 |
          SELECT id, coalesce(price, 0) AS c FROM shops LEFT JOIN sales USING (shop) | type: domain, column: c, min: 1 | 2 |
          SELECT a.id, a.price + b.price AS c FROM sales a JOIN sales b ON b.id = a.id + 1 | type: fullness, column: c | 3 |
          SELECT shop AS id, sum(price) AS c FROM sales GROUP BY 1 | type: fullness, column: c | 1 |
          """)
  void aCheckFlagsTheSourceCellThatItsColumnReads(
      String sql, String check, long flagged, String column) {
    Cli run =
        Cli.json(
            "assess",
            folder.product(
                """
                inputs: {sales: {key: id}}
                outputs:
                  p: {sql: "%s", key: %s, checks: [{%s}]}
                  open: {sql: "SELECT shop FROM shops WHERE shop <> 'b'"}
                  plain: {sql: SELECT * FROM sales}
                """
                    .formatted(
                        sql,
                        sql.matches("(SELECT|.*\\) SELECT) (a\\.|shop AS )?id.*") ? "id" : "c",
                        check)));

    assertThat(run.flagged().values().stream().mapToLong(Long::longValue).sum())
        .as(run.err())
        .isEqualTo(flagged);
    assertThat(run.flagged().keySet()).allMatch(name -> name.startsWith("p."));
    for (JsonNode each : run.ports().get("plain").get("columns")) {
      assertThat(each.get("wrong").asDouble())
          .as(each.toString())
          .isEqualTo(each.get("name").asText().equals(column) ? flagged : 0);
    }
    assertThat(run.ports().get("p").get("quality").asDouble() < 1).isEqualTo(flagged > 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT shop AS c FROM sales                                | 3 | 2
          SELECT DISTINCT shop AS c FROM sales                       | 3 | 0
          SELECT s.shop AS c FROM shops s JOIN sales USING (shop)    | 2 | 0
          """)
  void uniqueMovesOnlyWhereTheSourceMustPassIt(String sql, int distinct, int extraInSource) {
    Cli run =
        Cli.json(
            "assess",
            folder.product(
                """
                outputs:
                  p: {sql: %s, checks: [{type: unique, by: c}]}
                  plain: {sql: SELECT * FROM sales}
                """
                    .formatted(sql)));

    JsonNode port = run.ports().get("p");
    assertThat(Cli.counts(port))
        .containsExactly(distinct, 0, 0, port.get("rows").asInt() - distinct);
    assertThat(run.ports().get("plain").get("extra").asInt()).isEqualTo(extraInSource);
  }

  @Test
  void aColumnOfSeveralCellsMovesAsOneCheck() {
    Cli run =
        Cli.json(
            "assess",
            folder.product(
                """
                inputs: {sales: {key: id}}
                outputs:
                  p: {sql: 'SELECT id, quantity * price AS c FROM sales', checks: [{type: fullness, column: c}]}
                  prices: {sql: 'SELECT id, price FROM sales'}
                  quantities: {sql: 'SELECT id, quantity FROM sales'}
                """));

    assertThat(run.flagged()).isEqualTo(Map.of("p.c.fullness", 3L));
    assertThat(Cli.counts(run.ports().get("p"))).containsExactly(2, 3, 0, 0);
    assertThat(Cli.counts(run.ports().get("prices"))[1]).isGreaterThanOrEqualTo(2);
    assertThat(Cli.counts(run.ports().get("quantities"))[1]).isGreaterThanOrEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "worlds", "rerun"})
  void flagsThatStayFlowDownstream(String method) {
    assertOwnFlags(ownFlags(), method);
  }

  @ParameterizedTest
  @CsvSource({"POSTGRES, worlds", "POSTGRES, rerun", "SPARK, worlds"})
  void flagsThatStayAreDrawnInPlace(Server server, String method) throws IOException, SQLException {
    assertOwnFlags(ServerCopy.of(server, ownFlags(), path), method);
  }

  @Test
  void checksMoveAndStayOnACopiedDatabase() {
    String url = "jdbc:sqlite:" + path.resolve("s.db");
    Folder.execute(
        url,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, g INTEGER, n INTEGER)",
        "INSERT INTO t VALUES (1, 1, 1), (2, 1, NULL), (3, 2, 3), (4, 3, 2), (5, 2, 3)");

    Cli run =
        Cli.json(
            "assess",
            folder.product(
                url,
                """
                outputs:
                  twice: {sql: 'SELECT id, 2 * n AS c FROM t', checks: [{type: fullness, column: c}]}
                  sums: {sql: 'SELECT g, sum(n) AS s FROM t GROUP BY g', checks: [{type: domain, column: s, max: 5}]}
                """));

    assertThat(Cli.counts(run.ports().get("twice"))).containsExactly(4, 1, 0, 0);
    assertThat(Cli.counts(run.ports().get("sums"))).containsExactly(1, 2, 0, 0);
  }

  @Test
  void eachCheckHasItsOwnGain() {
    Cli run = Cli.json("blame", ownFlags(), "--port", "totals");

    Map<String, Double> gains = new HashMap<>();
    run.tree()
        .get("checks")
        .forEach(check -> gains.put(check.get("name").asText(), check.get("gain").asDouble()));
    assertThat(gains.get("totals.total.domain")).isCloseTo(0.4, within(1e-9));
    assertThat(gains.get("totals.spurious")).isCloseTo(0.1, within(1e-9));
    assertThat(Cli.run("explain", ownFlags(), "--port", "small").out())
        .contains("Checks", "totals.total.domain");
    assertThat(
            Cli.run("rows", ownFlags(), "--check", "totals.total.domain", "--format", "csv")
                .out()
                .lines())
        .hasSize(3);
  }

  @Test
  void flagsThatStayPassThroughSqlWithNoPlan() {
    ownFlags();
    Path product =
        folder.product(
            OWN_FLAGS
                + """
                  sorted: {sql: 'SELECT * FROM totals ORDER BY shop'}
                  walked: {sql: 'WITH RECURSIVE w AS (SELECT shop, total FROM sorted UNION SELECT * FROM w) SELECT * FROM w', key: shop}
                """);

    assertThat(Cli.counts(Cli.json("assess", product, "--port", "walked", "--worlds", 4).port()))
        .containsExactly(2, 2, 0, 1);
  }

  @Test
  void anUpstreamProductsPortChecksCount() {
    ownFlags();
    Path reader =
        folder.write(
            "reader.yaml",
            "inputs: {t: {from: 'product.yaml#totals'}}\n"
                + "outputs: {p: {sql: SELECT * FROM t, key: shop}}");

    assertThat(Cli.counts(Cli.json("assess", reader).port())).containsExactly(2, 2, 0, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT sum(price) AS c FROM sales GROUP BY shop | type: fullness, column: c | needs a key
          SELECT price AS c FROM sales | type: fullness, column: d | has no column `d`
          SELECT price AS c FROM sales | type: fullness, column: c, flag: id | not computed from the source column `id`
          SELECT price AS c FROM sales | type: missing, expected: 3 | only from a source table
          """)
  void aCheckThatCannotServeIsAnError(String sql, String check, String message) {
    Cli run =
        Cli.run(
            "assess",
            folder.product("outputs: {p: {sql: '%s', checks: [{%s}]}}".formatted(sql, check)));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("product.yaml:2", message);
  }

  /** Shop a's total is too large through a flagged sale, and b's with no flag below it. */
  private Path ownFlags() {
    return folder
        .table(
            "sales",
            "id,shop,quantity",
            "1,a,9",
            "2,a,3",
            "3,b,3",
            "4,b,3",
            "5,c,3",
            "6,d,3",
            "7,x,3")
        .product(OWN_FLAGS);
  }

  /** Shop a's total becomes 6 upstream, which still fails, so it joins the small ones as b does. */
  private static void assertOwnFlags(Path product, String method) {
    Cli run =
        Cli.json(
            "assess",
            product,
            "--method",
            method,
            "--worlds",
            3,
            "--port",
            "totals",
            "--port",
            "counts",
            "--port",
            "small");

    assertThat(Cli.counts(run.ports().get("totals"))).as(run.err()).containsExactly(2, 2, 0, 1);
    assertThat(Cli.counts(run.ports().get("counts"))).containsExactly(4, 0, 0, 1);
    assertThat(Cli.counts(run.ports().get("small"))).containsExactly(2, 0, 2, 1);
  }
}
