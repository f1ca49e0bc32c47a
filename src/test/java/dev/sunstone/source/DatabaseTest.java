package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same tables behind a JDBC URL, in the engine's own database and in another. */
class DatabaseTest {
  private static final String[] TABLES = {
    "CREATE TABLE shops (id INTEGER PRIMARY KEY, town VARCHAR(20))",
    "INSERT INTO shops VALUES (1, 'Ely'), (2, 'Ely'), (3, NULL)",
    "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop INTEGER, sold DATE, price DECIMAL(8, 2))",
    "INSERT INTO sales VALUES (1, 1, DATE '2026-01-01', 5), (2, 1, DATE '2026-01-02', 7.5), (3, 3,"
        + " DATE '2026-01-03', -1), (4, 9, DATE '2026-01-04', 5), (5, 2, DATE '2026-01-05', 7.5)",
    "CREATE VIEW dear AS SELECT id, price FROM sales WHERE price > 6",
  };
  private static final String PRODUCT =
      """
      params: {since: 2026-01-01}
      inputs:
        shops:
          checks: [{type: fullness, column: town}]
        sales:
          where: sold >= :since
          checks:
            - {type: domain, column: price, min: 0}
            - {type: reference, column: shop, to: shops.id}
      outputs:
        dear: {sql: SELECT id FROM dear}
        towns: {sql: "SELECT town, COUNT(*) AS n FROM shops GROUP BY town"}
      """;

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "hsqldb"})
  void checksKeysViewsAndParametersWork(String kind) throws IOException {
    Path product = product(kind, "dirty");
    Map<Path, String> before = Folder.contents(path);
    Cli run = Cli.json("assess", product);
    assertThat(run.warnings()).as(run.err()).isEmpty();
    assertThat(run.flagged().values()).containsExactly(1L, 1L, 1L);
    assertThat(Cli.counts(run.ports().get("dear"))).containsExactly(2, 0, 0.5, 0);
    assertThat(run.ports().get("dear").get("key").toString()).isEqualToIgnoringCase("[\"id\"]");
    assertThat(Cli.counts(run.ports().get("towns"))).containsExactly(0, 1, 0, 1);

    Cli later =
        Cli.json(
            "assess",
            product,
            "--param",
            "since=2026-01-03",
            "--port",
            "dear",
            "--method",
            "rerun",
            "--worlds",
            1);
    assertThat(later.port().get("rows").asInt()).isEqualTo(1);
    assertThat(later.tree().get("checks").findValuesAsText("rows")).containsExactly("3", "3", "3");
    assertThat(Folder.contents(path)).as("the source is never written").isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "hsqldb"})
  void auditRunsThePortsOnBothCopies(String kind) {
    product(
        kind,
        "clean",
        "UPDATE sales SET price = 9 WHERE id = 3",
        "UPDATE shops SET town = 'Rye' WHERE id = 3");
    Map<String, JsonNode> ports =
        Cli.json("audit", product(kind, "dirty"), "--reference", url(kind, "clean")).ports();
    assertThat(Cli.counts(ports.get("dear"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(ports.get("towns"))).containsExactly(1, 0, 1, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "hsqldb"})
  void aMisspeltColumnGetsASuggestion(String kind) {
    Cli run = Cli.run("assess", product(kind, "dirty"), "--sql", "SELECT prise FROM sales");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).containsIgnoringCase("did you mean `price`?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"id < :bound | 2.5", "id * :bound < 4 | 1.5", "sold < :bound | 2026-01-02 10:00"})
  void aParameterKeepsItsFraction(String condition, String value) {
    Path product = product("hsqldb", "dirty");
    assertThat(
            Cli.json(
                    "audit",
                    product,
                    "--reference",
                    url("hsqldb", "dirty"),
                    "--sql",
                    "SELECT id FROM sales WHERE " + condition,
                    "--param",
                    "bound=" + value)
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void aSourceThatComputesOtherwiseIsReported() {
    Cli run =
        Cli.json("assess", product("hsqldb", "dirty"), "--sql", "SELECT AVG(shop) AS a FROM sales");
    assertThat(run.warnings()).containsExactly("source-differs");
  }

  @Test
  void aRefusedLoginNeverShowsThePassword() {
    product("hsqldb", "dirty");
    for (String login : List.of("\nuser: SA\npassword: hunter2\n", ";user=SA;password=hunter2\n")) {
      Cli run =
          Cli.run(
              "assess",
              new Folder(path)
                  .write("product.yaml", "source: " + url("hsqldb", "dirty") + login + PRODUCT),
              "--debug");
      assertThat(run.code()).isEqualTo(3);
      assertThat(run.out() + run.err()).contains("cannot connect").doesNotContain("hunter2");
    }
  }

  @Test
  void parquetFilesAreTables() {
    Path product = product("duckdb", "dirty");
    Folder.execute(
        url("duckdb", "dirty"),
        "COPY sales TO '" + path.resolve("sales.parquet") + "'",
        "COPY shops TO '" + path.resolve("shops.parquet") + "'");
    assertThat(
            Cli.counts(
                Cli.json(
                        "assess",
                        product,
                        "--source",
                        path,
                        "--sql",
                        "SELECT id FROM sales WHERE price > 6",
                        "--method",
                        "split")
                    .port()))
        .containsExactly(2, 0, 0.5, 0);
  }

  private Path product(String kind, String name, String... changes) {
    Stream<String> closing = kind.equals("hsqldb") ? Stream.of("SHUTDOWN") : Stream.of();
    Folder.execute(
        url(kind, name),
        Streams.concat(Stream.of(TABLES), Stream.of(changes), closing).toArray(String[]::new));
    return new Folder(path).write("product.yaml", "source: " + url(kind, name) + "\n" + PRODUCT);
  }

  private String url(String kind, String name) {
    return kind.equals("hsqldb")
        ? "jdbc:hsqldb:file:" + path.resolve(name)
        : "jdbc:duckdb:" + path.resolve(name + ".duckdb");
  }
}
