package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A port, a view or a CTE is one named node, and SQL with no tracked operator is one opaque node.
 */
class SharedNodesTest {
  private static final String INPUT =
      "inputs: {t: {key: [id], checks: [{type: fullness, column: amount}]}}\n";
  private static final String RECURSIVE =
      "WITH RECURSIVE up(id, n) AS (SELECT id, amount FROM %s UNION ALL SELECT id, n + 1 FROM up"
          + " WHERE n < 6) SELECT * FROM up";

  @TempDir Path path;

  @Test
  void twelveDiamondsArePlannedAndLoweredOnceEach() {
    StringBuilder ports =
        new StringBuilder("outputs:\n  m0: {sql: 'SELECT id, customer, amount FROM t'}\n");
    for (int k = 1; k <= 12; k++) {
      ports.append(
          """
            a%1$d: {sql: 'SELECT customer, sum(amount) AS total FROM m%2$d GROUP BY customer'}
            m%1$d: {sql: 'SELECT m.* FROM m%2$d m JOIN a%1$d a ON m.customer = a.customer WHERE total > %1$d'}
          """
              .formatted(k, k - 1));
    }
    // Customer 1 has 10 today and truly 15, and so is lost at the tenth diamond. Customer 2 has 15.
    Path product =
        new Folder(path)
            .table("t", "id,customer,amount", "1,1,5", "2,1,5", "3,1,", "4,2,5", "5,2,5", "6,2,5")
            .product(INPUT + ports);
    Cli run = Cli.json("explain", product, "--worlds", 2, "--trace");
    for (String name : run.ports().keySet()) {
      assertThat(run.err())
          .containsOnlyOnce("-- pass convert on port " + name + ",")
          .containsOnlyOnce("-- lower port " + name + ",");
    }
    assertThat(Cli.counts(run.ports().get("m9"))).containsExactly(5, 1, 0, 0);
    JsonNode plan = run.ports().get("m12").get("plan");
    assertThat(Cli.counts(plan)).containsExactly(3, 0, 3, 0);
    List<JsonNode> m9 =
        nodes(plan).filter(node -> node.path("name").asText().equals("m9")).toList();
    assertThat(m9)
        .hasSize(2)
        .allSatisfy(node -> assertThat(Cli.counts(node)).containsExactly(5, 1, 0, 0));
    assertThat(m9.get(1).get("sameAs")).isEqualTo(m9.get(0).get("id"));
    assertThat(m9.get(1).get("inputs")).isEmpty();
    assertThat(run.ports().get("m12").get("key").toString()).isEqualTo("[\"id\"]");
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void aViewAndACteKeepTheirNamesAndASelfJoinItsAliases() {
    String text =
        Cli.run(
                "explain",
                product(""),
                "--sql",
                """
                WITH big AS (SELECT id, amount FROM v WHERE amount > 1)
                SELECT a.id, b.id AS other FROM big a JOIN big b ON a.amount = b.amount
                WHERE a.id IN (SELECT max(id) FROM t GROUP BY id % 2)\
                """)
            .out();
    assertThat(text)
        .contains(
            "Join  ON a.amount = b.amount",
            "CTE  big\n",
            "CTE  big, as above",
            "View  v",
            "Filter  amount > 1",
            "Clean  no flag reaches this part, from t")
        .doesNotContain("CrossProduct", "AddAttribute");
  }

  @Test
  void operatorsAreShownOnRequest() {
    assertThat(
            Cli.run(
                    "explain",
                    product(""),
                    "--operators",
                    "--sql",
                    "SELECT a.id FROM v a JOIN t b ON a.amount = b.id")
                .out())
        .contains("CrossProduct", "AddAttribute", "FilterBoolean", "Named  view v");
  }

  @Test
  void aJoinSaysByHowMuchItMultipliesTheDamage() {
    assertThat(
            Cli.run(
                    "explain",
                    product(""),
                    "--sql",
                    "SELECT a.id, a.amount, b.id FROM t a JOIN t b ON b.id <= a.id")
                .out())
        .contains("multiplies the damage by 3: from 1 bad row to 3");
  }

  @Test
  void aJoinThatOnlyPassesTheDamageOnClaimsNoFactor() {
    Path product =
        new Folder(path).table("t", "id,amount", "1,5", "2,5", "3,", "4,").product(INPUT);
    String text =
        Cli.run(
                "explain",
                product,
                "--sql",
                "SELECT a.id, b.id AS partner FROM t a LEFT JOIN (SELECT id FROM t WHERE (amount IS"
                    + " NULL) = (id = 3)) b ON a.id = b.id")
            .out();
    assertThat(text).contains("2 rows with the wrong partner").doesNotContain("multiplies");
  }

  @Test
  void aFlagInAColumnThatOnlyAnotherPortReadsDoesNotCount() {
    Map<String, JsonNode> ports =
        Cli.json(
                "assess",
                product(
                    """
                    outputs:
                      base: {sql: "SELECT id, amount, CASE WHEN amount = 5 AND id = 3 THEN error('drawn') END AS trap FROM t"}
                      ids: {sql: SELECT id FROM base}
                      total: {sql: SELECT sum(amount) AS total FROM base}
                    """))
            .ports();
    assertThat(ports.get("base").get("error").asText()).contains("a drawn value");
    assertThat(ports.get("ids").get("reason").asText()).isEqualTo("no flag reaches it");
    assertThat(ports.get("total").get("method").asText()).isEqualTo("worlds");
    assertThat(Cli.counts(ports.get("total"))).containsExactly(0, 1, 0, 0);
  }

  @Test
  void twoTestsOfOneCellInTwoPortsAreStillOneFunction() {
    JsonNode port =
        Cli.json(
                "explain",
                product("outputs: {big: {sql: SELECT * FROM t WHERE amount > 1}}"),
                "--sql",
                "SELECT id FROM big WHERE amount < 9")
            .port();
    assertThat(port.get("method").asText()).isEqualTo("split");
    assertThat(
            nodes(port.get("plan"))
                .filter(node -> node.path("name").asText().equals("big"))
                .map(Cli::counts))
        .containsExactly(new double[] {2, 0, 1, 0});
  }

  /** The lost 5 is filtered out below the opaque node, and would give it two rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH big AS (SELECT * FROM t WHERE amount > 1), deep AS (%s) SELECT n, count(*) AS c FROM"
            + " deep GROUP BY n",
        "SELECT n, count(*) AS c FROM (%s) deep GROUP BY n"
      })
  void anOpaqueNodeHasCountsAboveAndBelowIt(String sql) {
    Cli run =
        Cli.json(
            "explain",
            product("outputs: {big: {sql: SELECT * FROM t WHERE amount > 1}}"),
            "--sql",
            sql.formatted(RECURSIVE.formatted("big")),
            "--worlds",
            2);
    Map<String, double[]> counts = new HashMap<>();
    nodes(run.port().get("plan"))
        .forEach(node -> counts.put(node.get("operator").asText(), Cli.counts(node)));
    assertThat(counts.get("FilterBoolean")).containsExactly(2, 0, 1, 0);
    assertThat(counts.get("Opaque")).containsExactly(4, 0, 2, 0);
    assertThat(counts.get("Aggregate")).containsExactly(0, 2, 0, 0);
    assertThat(run.port().get("method").asText()).isEqualTo("worlds");
    assertThat(run.warnings()).containsExactly("fell-to-rerun");
  }

  @Test
  void anOpaqueNodeIsNotRunInAWorldThatLeavesItsInputAlone() {
    Cli run =
        Cli.json(
            "assess",
            product("outputs: {small: {sql: SELECT * FROM t WHERE amount < 1 OR id = 1}}"),
            "--method",
            "worlds",
            "--trace",
            "--sql",
            RECURSIVE.formatted("(SELECT id, 5 AS amount FROM small)"));
    assertThat(Cli.counts(run.port())).containsExactly(2, 0, 0, 0);
    assertThat(StringUtils.countMatches(run.err(), "INSERT INTO")).isBetween(1, 2);
  }

  private Path product(String outputs) {
    String url = "jdbc:duckdb:" + path.resolve("data.duckdb");
    Folder.execute(
        url,
        "CREATE TABLE t AS FROM (VALUES (1, 5), (2, 5), (3, NULL)) w(id, amount)",
        "CREATE VIEW v AS SELECT * FROM t");
    return new Folder(path).product(url, INPUT + outputs);
  }

  private static Stream<JsonNode> nodes(JsonNode plan) {
    return Streams.stream(
        Traverser.<JsonNode>forTree(node -> node.get("inputs")).depthFirstPreOrder(plan));
  }
}
