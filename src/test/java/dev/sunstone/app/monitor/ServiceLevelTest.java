package dev.sunstone.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each level measures, and which fault a breach is put down to. */
class ServiceLevelTest extends Scenario {
  @Test
  void staleDataSuppressesOnlyTheBreachesThatItCauses() {
    folder.table("crm", "id", "1", "2");
    Path product =
        shop(
            """
            ports: {named: {qualityAtLeast: 0.9}, large: {qualityAtLeast: 0.9}},
              tables: {customers: {freshness: {column: loaded, within: 2h}, completeness: {table: crm}}}\
            """);
    orders("2,,2");

    Round late = run(product, 3);
    assertThat(states(late))
        .containsExactlyInAnyOrder(
            "customers.freshness incident",
            "customers.completeness suppressed",
            "named.quality suppressed",
            "large.quality incident",
            "orders.duplicates passed");
    assertThat(late.json().get("incidents").findValuesAsText("cause"))
        .containsExactly("shop/customers", "shop/orders");

    customers(4, "1");
    assertThat(states(run(product, 4)))
        .contains("customers.freshness passed", "customers.completeness incident");
    assertThat(webhook.events())
        .as("the table's incident goes on")
        .containsExactly("opened 1", "opened 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tables: {orders: {}}                                             | orders.duplicates      | incident | 0.25
          tables: {orders: {duplicatesAtMost: 25%}}                        | orders.duplicates      | passed   | 0.25
          tables: {customers: {freshness: {column: loaded, within: 1h}}}   | customers.freshness    | passed   | 3600
          tables: {customers: {freshness: {column: loaded, within: 59m}}}  | customers.freshness    | incident | 3600
          tables: {customers: {completeness: {table: orders, atLeast: 0.5}}} | customers.completeness | passed | 0.5
          tables: {customers: {completeness: {table: orders, where: id > 1}}} | customers.completeness | incident | 0.667
          tables: {orders: {replica: {source: other}}}                     | orders.replica         | incident | 0.25
          custom: {c: {sql: SELECT n FROM total, above: 19, below: 21}}    | c                      | passed   | 20
          custom: {c: {sql: SELECT n FROM total, equals: SELECT 2 * 9}}    | c                      | incident | 20
          custom: {c: {sql: SELECT 0.1e0 + 0.2e0, equals: 0.3}}            | c                      | passed   | 0.3
          custom: {c: {sql: SELECT max(id) FROM orders WHERE FALSE, atMost: 1}} | c                 | incident | 0
          custom: {c: {sql: SELECT id FROM orders, atMost: 9}}             | c                      | incident | 0
          """)
  void eachLevelHasItsFigure(String levels, String name, String state, double value) {
    orders("2,5,1", "2,5,1", "3,5,1");
    folder
        .table("customers", "id,loaded", "1,2026-03-01 00:00:00", "2,2099-01-01 00:00:00")
        .write("other/orders.csv", "id\n1\n");
    assertThat(run(shop(levels), 1).json().get("levels"))
        .filteredOn(level -> level.get("name").asText().equals(name))
        .singleElement()
        .satisfies(
            level -> {
              assertThat(level.get("state").asText()).as("%s", level).isEqualTo(state);
              assertThat(level.get("value").asDouble()).isCloseTo(value, within(1e-3));
            });
  }

  @Test
  void anUpstreamFaultIsOneIncidentAcrossTheMesh() {
    Path shop = shop("tables: {customers: {freshness: {column: loaded, within: 2h}}}");
    Path finance =
        folder.write(
            "finance.yaml",
            "inputs: {n: {from: product.yaml#named}}\n"
                + "outputs: {count: {sql: SELECT count(*) AS c FROM n}, constant: {sql: SELECT 1 AS"
                + " c}}");
    run(shop, 3);
    Round downstream = run(finance, 3);
    assertThat(states(downstream))
        .containsExactly("shop/customers.freshness incident", "shop/orders.duplicates passed");
    assertThat(downstream.json().at("/incidents/0/number").asInt()).isOne();
    assertThat(downstream.json().at("/incidents/0/ports").toString()).isEqualTo("[\"count\"]");
  }

  @Test
  void soItIsInsideOnePostgres() {
    String source =
        "source: "
            + Server.POSTGRES
                .create("CREATE TABLE t AS SELECT TIMESTAMP '2026-03-01' AS loaded")
                .readerUrl();
    folder.write(
        "up.yaml",
        source
            + "\n"
            + "outputs: {p: {sql: SELECT loaded FROM t}}\n"
            + "monitor: {tables: {t: {freshness: {column: loaded, within: 2h}}}}");

    Round downstream =
        run(
            folder.write(
                "down.yaml",
                "inputs: {p: {from: up.yaml#p}}\noutputs: {q: {sql: SELECT * FROM p}}"),
            3);

    assertThat(states(downstream)).containsExactly("up/t.freshness incident");
  }

  @Test
  void aQualityListsEveryLowPortAndANewFaultIsANewIncident() {
    Path product =
        folder.product(
            """
            name: two
            inputs: {t: {checks: {type: fullness, column: x}}, u: {checks: {type: fullness, column: x}}}
            outputs: {pt: {sql: SELECT * FROM t, key: id}, pu: {sql: SELECT * FROM u, key: id}}
            monitor: {qualityAtLeast: 0.95, webhook: '%s'}
            """
                .formatted(webhook.url()));
    folder.table("t", "id,x", "1,1", "2,", "3,").table("u", "id,x", "1,1", "2,1", "3,");
    assertThat(run(product, 0).json().at("/incidents/0/ports")).hasToString("[\"pt\",\"pu\"]");

    folder.table("t", "id,x", "1,1");
    run(product, 1);

    assertThat(webhook.events()).containsExactly("opened 1", "closed 1", "opened 2");
    assertThat(List.of(status(product, "--port", "pt"), status(product, "--port", "pu")))
        .containsExactly(0, 1);
  }

  @Test
  void aColumnsErrorIsALevelAndItsBiasHasATrend() {
    Path product = shop("ports: {total: {maxError: {n: 30%}}}");

    orders("2,5,1", "3,5,1", "4,,1");
    assertThat(states(run(product, 0))).contains("total.n.error passed");
    orders("2,5,1", "3,,1", "4,,1");
    Round breached = run(product, 1);

    assertThat(states(breached)).contains("total.n.error incident");
    assertThat(breached.json().get("levels").findValuesAsText("message"))
        .contains("it is off by 50%, and the limit is 30%");
    assertThat(breached.json().at("/incidents/0/cause").asText()).endsWith("orders");
    assertThat(
            Cli.json("history", product, "--history", history, "--from", hour(0), "--to", hour(2))
                .tree()
                .get("runs"))
        .extracting(run -> run.at("/bias/total/n").asDouble())
        .containsExactly(-0.25, -0.5);
  }

  @Test
  void aDoubtAndACheckThatStaysOnItsPortBreachTheirLevels() {
    folder.table("stored", "n", "10");
    Path product =
        folder.product(
            """
            name: shop
            outputs:
              stored: {sql: SELECT sum(amount) AS n FROM orders, failUnder: 0.5, checks: [{type: domain, column: n, max: 1}]}
              reader: {sql: SELECT n FROM stored, failUnder: 0.5, maxError: {n: 1%}}
            """);

    assertThat(states(run(product, 0)))
        .contains("stored.quality incident", "reader.quality incident", "reader.n.error incident");
  }
}
