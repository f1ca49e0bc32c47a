package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One of four prices is lost, and can only be 10. The total is 60, and should be 100. */
class GeneratedColumnsTest {
  private static final String ROWS =
      "INSERT INTO sale (id, qty, price) VALUES (1, 1, 10), (2, 2, 10), (3, 3, 10), (4, 4, NULL)";
  private static final String PRODUCT =
      """
      inputs: {sale: {checks: [{type: fullness, column: price}%s]}}
      outputs:
        revenue: {sql: SELECT sum(total) AS revenue FROM sale}
        whole: {sql: SELECT * FROM sale}
        large: {sql: SELECT id FROM sale WHERE total > 25}
        units: {sql: SELECT sum(qty) AS units FROM sale}
      """;

  @TempDir Path path;

  private String create(String engine, String generated) {
    String[] statements = {
      "CREATE TABLE sale (id INTEGER PRIMARY KEY, qty INTEGER, price INTEGER, " + generated + ")",
      ROWS
    };
    if (engine.matches("POSTGRES|MARIADB")) {
      return Server.valueOf(engine).create(statements).readerUrl();
    }
    String url = "jdbc:" + engine + ":" + path.resolve("shop.db");
    Folder.execute(engine.startsWith("hsqldb") ? url + ";shutdown=true" : url, statements);
    return url;
  }

  private Path product(String url, String moreChecks) {
    return new Folder(path).product(url, PRODUCT.formatted(moreChecks));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          duckdb | total INTEGER GENERATED ALWAYS AS (qty * price)
          duckdb | total AS ("the net" + 0), "the net" AS (qty * price)
          sqlite | total INTEGER GENERATED ALWAYS AS (qty * price) STORED
          sqlite | [the net] INT AS ([qty] * price), total INT AS ([the net]), CHECK (qty > 0)
          POSTGRES | total numeric(8, 0) GENERATED ALWAYS AS (qty * price + 0.2) STORED
          MARIADB | total INTEGER AS (qty * price) VIRTUAL
          hsqldb:file | total INTEGER GENERATED ALWAYS AS (qty * price)
          """)
  void flagsReachItsReaders(String engine, String generated) {
    Path product = product(create(engine, generated), "");

    for (String method : List.of("auto", "rerun")) {
      Map<String, JsonNode> ports =
          Cli.json("assess", product, "--method", method, "--worlds", 2).ports();
      assertThat(ports.get("revenue").at("/columns/0/bias").asDouble())
          .isCloseTo(-0.4, within(1e-9));
      assertThat(ports.get("revenue").at("/coverage/read").toString())
          .isEqualToIgnoringCase("[\"sale.price\",\"sale.qty\"]");
      assertThat(Cli.counts(ports.get("whole"))).containsExactly(3, 1, 0, 0);
      assertThat(ports.get("whole").get("key").toString()).isEqualToIgnoringCase("[\"id\"]");
      assertThat(Cli.counts(ports.get("large"))).containsExactly(1, 0, 1, 0);
      assertThat(Cli.counts(ports.get("units"))).containsExactly(1, 0, 0, 0);
    }
    JsonNode trial =
        Cli.json(
                "whatif",
                product,
                "--port",
                "revenue",
                "--column",
                "sale.qty",
                "--error",
                "scale:2",
                "--rate",
                "50%")
            .tree()
            .at("/trials/0");
    assertThat(trial.at("/ports/revenue/columns/0/bias").asDouble()).isCloseTo(0.5, within(0.02));
    assertThat(Cli.run("whatif", product, "--column", "sale.total").err())
        .contains("is generated")
        .containsIgnoringCase("price");
  }

  @Test
  void aCheckOnItKeepsItsFlags() {
    String url = create("duckdb", "total INTEGER AS (qty * price)");

    Cli alike = Cli.json("assess", product(url, ", {type: fullness, column: total}"));
    assertThat(Cli.counts(alike.ports().get("whole"))).containsExactly(3, 1, 0, 0);
    assertThat(alike.doubts("revenue")).isEmpty();
    Cli idle = Cli.json("assess", product(url, ", {type: domain, column: total, min: 0}"));
    assertThat(idle.ports().get("revenue").at("/columns/0/bias").asDouble())
        .isCloseTo(-0.4, within(1e-9));
    Cli apart = Cli.json("assess", product(url, ", {type: domain, column: total, min: 15}"));
    assertThat(apart.doubts("revenue")).containsExactly("column-not-expanded");
    assertThat(apart.doubts("units"))
        .as("a wrong total may be a wrong qty")
        .containsExactly("generated-cell-flagged");
    assertThat(alike.doubts("units")).isEmpty();
  }

  @Test
  void oneThatTheCopyCannotComputeIsADoubt() {
    Cli run =
        Cli.json(
            "assess",
            product(create("sqlite", "total INT AS (qty * price + length(zeroblob(0)))"), ""));

    assertThat(run.doubts("revenue")).containsExactly("column-not-expanded");
    assertThat(run.doubts("units")).isEmpty();
  }

  @Test
  void aStagedCopyKeepsTheExpression() {
    String url = create("POSTGRES", "total INTEGER GENERATED ALWAYS AS (qty * price) STORED");
    Path product =
        new Folder(path).product(url, PRODUCT.formatted("") + "stage: {file: copy.duckdb}");
    assertThat(Cli.run("refresh", product).code()).isZero();

    Cli run = Cli.json("assess", product, "--source", "jdbc:duckdb:" + path.resolve("copy.duckdb"));
    assertThat(run.ports().get("revenue").at("/columns/0/bias").asDouble())
        .isCloseTo(-0.4, within(1e-9));
  }
}
