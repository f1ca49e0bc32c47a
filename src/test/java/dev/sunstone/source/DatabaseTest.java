package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The same tables behind a JDBC URL, in each kind of database. */
class DatabaseTest {
  private static final String[] TABLES = {
    "CREATE TABLE shops (id INTEGER PRIMARY KEY, town VARCHAR(20))",
    "INSERT INTO shops VALUES (1, 'Ely'), (2, 'Ely'), (3, NULL)",
    "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop INTEGER, sold DATE, price DECIMAL(8, 2))",
    "INSERT INTO sales VALUES (1, 1, '2026-01-01', 5), (2, 1, '2026-01-02', 7.5), (3, 3,"
        + " '2026-01-03', -1), (4, 9, '2026-01-04', 5), (5, 2, '2026-01-05', 7.5)",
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
            - {type: reference, column: shop, to: shops.id, fault: child}
      outputs:
        dear: {sql: SELECT id FROM dear}
        towns: {sql: "SELECT town, COUNT(*) AS n FROM shops GROUP BY town"}
      """;

  @TempDir Path path;
  private final Map<String, String> urls = new HashMap<>();

  static List<String> kinds() {
    return List.of("duckdb", "hsqldb", "sqlite", "postgres", "mariadb");
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void checksKeysViewsAndParametersWork(String kind) throws IOException {
    Path product = product(kind, "dirty");
    Map<Path, String> before = Folder.contents(path);
    Cli run = Cli.json("assess", product);
    assertThat(warnings(kind, run.err())).isEmpty();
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
  @MethodSource("kinds")
  void auditRunsThePortsOnBothCopies(String kind) {
    product(
        kind,
        "clean",
        "UPDATE sales SET price = 9 WHERE id = 3",
        "UPDATE shops SET town = 'Rye' WHERE id = 3");
    Map<String, JsonNode> ports =
        Cli.json("audit", product(kind, "dirty"), "--reference", url("clean")).ports();
    assertThat(Cli.counts(ports.get("dear"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(ports.get("towns"))).containsExactly(1, 0, 1, 1);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aMisspeltColumnGetsASuggestion(String kind) {
    Cli run = Cli.run("assess", product(kind, "dirty"), "--sql", "SELECT prise FROM sales");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).containsIgnoringCase("did you mean `price`?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id < :bound | 2.5",
        "id * :bound < 4 | 1.5",
        "sold < :bound | 2026-01-02 10:00",
        "sold < :bound | 2026-01-03T01:00:00+02:00"
      })
  void aParameterKeepsItsFraction(String condition, String value) {
    Path product = product("hsqldb", "dirty");
    assertThat(
            Cli.json(
                    "audit",
                    product,
                    "--reference",
                    url("dirty"),
                    "--sql",
                    "SELECT id FROM sales WHERE " + condition,
                    "--param",
                    "bound=" + value)
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"duckdb, 0, 1", "hsqldb, 2, 0", "sqlite, 2, 0", "postgres, 2, 1", "mariadb, 0, 0"})
  void divisionAndTheOrderOfNullsAreTheSources(String kind, int halves, int knownFirst) {
    Path product = product(kind, "dirty");
    Cli division =
        Cli.json(
            "assess",
            product,
            "--sql",
            "SELECT id FROM sales WHERE id / 2 = 2 AND id > 4 OR id / 2 = 1 AND id > 2");
    Cli order =
        Cli.json(
            "assess",
            product,
            "--sql",
            "SELECT id FROM (SELECT id, town FROM shops ORDER BY town, id LIMIT 1) s WHERE town IS"
                + " NOT NULL");
    assertThat(warnings(kind, division.err() + order.err())).isEmpty();
    assertThat(List.of(division.port().get("rows").asInt(), order.port().get("rows").asInt()))
        .containsExactly(halves, knownFirst);
  }

  @Test
  void aSqliteCellOfAnotherTypeIsNotRounded() {
    Cli run =
        Cli.run("assess", product("sqlite", "dirty", "UPDATE sales SET shop = 1.5 WHERE id = 1"));
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("table sales", "column shop holds `1.5`");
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
              new Folder(path).write("product.yaml", "source: " + url("dirty") + login + PRODUCT),
              "--debug");
      assertThat(run.code()).isEqualTo(3);
      assertThat(run.out() + run.err()).contains("cannot connect").doesNotContain("hunter2");
    }
  }

  @Test
  void parquetFilesAreTables() {
    Path product = product("duckdb", "dirty");
    Folder.execute(
        url("dirty"),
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
    String[] statements = ObjectArrays.concat(TABLES, changes, String.class);
    if (kind.matches("postgres|mariadb")) {
      urls.put(name, Server.valueOf(kind.toUpperCase(Locale.ROOT)).create(statements).readerUrl());
    } else {
      urls.put(
          name, "jdbc:" + kind + (kind.equals("hsqldb") ? ":file:" : ":") + path.resolve(name));
      Folder.execute(
          url(name),
          kind.equals("hsqldb") ? ObjectArrays.concat(statements, "SHUTDOWN") : statements);
    }
    return new Folder(path).product(url(name), PRODUCT);
  }

  private String url(String name) {
    return urls.get(name);
  }

  /** MariaDB's towns have a collation, which drawn ones lack. */
  private static Stream<String> warnings(String kind, String err) {
    return err.lines()
        .filter(line -> !(kind.equals("mariadb") && line.contains("values drawn for shops.town")));
  }
}
