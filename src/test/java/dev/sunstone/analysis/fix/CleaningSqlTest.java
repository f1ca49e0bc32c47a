package dev.sunstone.analysis.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Session;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cleaning SQL is run in a plain session of the source, and must give the true table. */
class CleaningSqlTest {
  private static final String ODD = "O'Hare\\ {{ x }}";
  private static final String CHECKS =
      """
      params: {since: 2026-01-01}
      inputs:
        t:
          key: [id]
          where: seen >= :since
          checks:
            - {type: domain, column: city, values: [Chicago, "O'Hare\\\\ {{ x }}"]}
            - {type: domain, column: amount, min: 0, shouldBe: -amount}
            - {type: fullness, column: amount}
            - {type: unique, keep: seen DESC}
            - {type: spurious, where: amount = 999}
      outputs: {p: {sql: "SELECT city, sum(amount) AS x FROM t GROUP BY city"}}
      """;

  @TempDir Path path;

  /** Each row as {@code id, city, amount, day of January}. */
  private static List<List<Object>> rows(boolean areDirty) {
    List<List<Object>> rows = new ArrayList<>();
    for (int id = 1; id <= 40; id++) {
      String city = id % 2 == 0 ? "Chicago" : ODD;
      String slip = id <= 6 && id % 2 == 0 ? "Chicgo" : id == 7 ? ODD + " " + "x" : city;
      rows.add(
          Arrays.asList(
              id,
              areDirty ? slip : city,
              id == 20 ? null : areDirty && id % 9 == 0 ? -id : id,
              "2026-01-05"));
    }
    if (areDirty) {
      rows.addAll(
          List.of(
              rows.get(9),
              rows.get(9),
              List.of(11, ODD, 77, "2026-01-04"),
              List.of(50, ODD, 999, "2026-01-05"),
              List.of(12, ODD, 1, "2025-01-01")));
    }
    return rows;
  }

  private static String[] statements(String text, String date, boolean escapes) {
    String values =
        Sql.list(
            rows(true),
            row ->
                "(%s, %s, %s, %s'%s')"
                    .formatted(
                        row.get(0),
                        Sql.string(((String) row.get(1)).replace("\\", escapes ? "\\\\" : "\\")),
                        row.get(2),
                        date,
                        row.get(3)));
    return new String[] {
      "CREATE TABLE t (id INTEGER, city %s, amount INTEGER, seen DATE)".formatted(text),
      "INSERT INTO t VALUES " + values
    };
  }

  private String cleaning(String source) {
    Path product = new Folder(path).product(source, CHECKS);
    assertThat(
            Cli.json("rows", product, "--check", "t.amount.domain", "--expected")
                .tree()
                .findValuesAsText("_suggested"))
        .containsExactly("36", "27", "18", "9");
    Cli run = Cli.run("rows", product, "--input", "t", "--format", "sql");
    assertThat(run.out())
        .as(run.err())
        .startsWith("-- Corrects 8 cells and removes 4 rows")
        .doesNotContain("{{");
    return run.out();
  }

  private static List<String> read(Connection plain, String sql) throws SQLException {
    try (Statement statement = plain.createStatement()) {
      return Engine.all(statement.executeQuery(sql), row -> Engine.cells(row, 1, 4).toString());
    }
  }

  private void assertCleans(String source, String url) throws SQLException {
    String sql = cleaning(source);
    try (Connection plain = DriverManager.getConnection(url)) {
      assertThat(read(plain, sql))
          .containsExactlyInAnyOrderElementsOf(Sql.map(rows(false), List::toString));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "sqlite"})
  void inAFile(String kind) throws SQLException {
    String url = "jdbc:" + kind + ":" + path.resolve("source.db");
    Folder.execute(url, statements("TEXT", "", false));
    assertCleans(url, url);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "TRINO"})
  void onAServer(Server server) throws SQLException {
    Server.Database database =
        server == Server.MARIADB
            ? server.create(statements("VARCHAR(30) COLLATE utf8mb4_nopad_bin", "DATE ", true))
            : server.create(statements("VARCHAR(30)", "DATE ", false));
    assertCleans(database.inPlace(), database.readerUrl());
  }

  @Test
  void inSpark() {
    Server.Database database = Server.SPARK.create(statements("STRING", "DATE ", true));
    String sql = cleaning(database.inPlace());
    try (Session session = database.session()) {
      List<String> cleaned =
          session.read(
              sql, List.of(), rows -> Engine.all(rows, row -> Engine.cells(row, 1, 4).toString()));
      assertThat(cleaned).containsExactlyInAnyOrderElementsOf(Sql.map(rows(false), List::toString));
    }
  }

  @Test
  void laterRowsGetTheRecurringRewritesAndFixesInTheSourceStand() throws SQLException {
    String url = "jdbc:duckdb:" + path.resolve("source.db");
    Folder.execute(url, statements("TEXT", "", false));
    String sql = cleaning(url);
    Folder.execute(
        url,
        "UPDATE t SET amount = 90 WHERE id = 9",
        "INSERT INTO t VALUES (60, 'Chicgo', -9, '2026-02-01')");

    assertThat(
            Folder.query(
                url,
                "SELECT city[1:7] || amount FROM (%s) WHERE id IN (9, 60) ORDER BY id"
                    .formatted(sql)))
        .containsExactly("O'Hare\\90", "Chicago-9");
  }

  @Test
  void noRowGoesThatTheSourceCannotTellFromAnother() {
    String url = "jdbc:sqlite:" + path.resolve("source.db");
    Folder.execute(
        url,
        "CREATE TABLE t (id INTEGER, name TEXT COLLATE NOCASE)",
        "INSERT INTO t VALUES (1, 'ann'), (1, 'ANN'), (2, 'bob')");
    Path product =
        new Folder(path)
            .product(
                url, "inputs: {t: {key: [id], checks: [{type: unique, keep: unicode(name)}]}}");
    Cli run = Cli.run("rows", product, "--input", "t", "--format", "sql");

    assertThat(Folder.query(url, run.out())).as(run.err()).containsExactlyInAnyOrder("1", "1", "2");
    assertThat(run.out()).contains("removes 0 rows", "leaves out 1 more");
  }

  @Test
  void aMomentInSqliteIsFoundInAnySpellingAndOnlyWhileItIsThere() {
    String url = "jdbc:sqlite:" + path.resolve("source.db");
    Folder.execute(
        url,
        "CREATE TABLE t (at DATETIME, due DATE, sunstone_copy INTEGER)",
        "INSERT INTO t VALUES ('2026-01-01T10:00:00', '1900-01-01', 5), ('2026-01-02 10:00:00.500',"
            + " '1900-01-01', 5), ('2026-01-03 10:00', '2026-01-05', 5), ('2026-01-03T10:00:00',"
            + " '2026-01-05', 5)");
    Path product =
        new Folder(path)
            .product(
                url,
                "inputs: {t: {key: [at], checks: [{type: unique}, {type: domain, column: due, min:"
                    + " 2000-01-01, shouldBe: \"'2026-02-02'\"}]}}");
    Cli run = Cli.run("rows", product, "--input", "t", "--format", "sql");
    Folder.execute(url, "UPDATE t SET due = '2026-07-04' WHERE rowid = 2");

    assertThat(Folder.query(url, "SELECT due FROM (%s) ORDER BY at".formatted(run.out())))
        .as(run.err())
        .containsExactly("2026-02-02", "2026-07-04", "2026-01-05");
  }

  @Test
  void aValueThatOnlyAReviewCorrectsIsNotRewrittenInLaterRows() {
    List<String> rows = new ArrayList<>(List.of("id,land"));
    Util.range(200)
        .forEach(id -> rows.add(id + "," + (id % 5 == 0 ? "Iraq" : id % 2 == 0 ? "Iran" : "Oman")));
    Folder folder = new Folder(path).table("t", rows.toArray(String[]::new));
    Path product =
        folder.product(
            "inputs: {t: {key: [id], reviewed: s.csv}}\noutputs: {p: {sql: SELECT * FROM t}}");
    Reviewer.review(
        product,
        "t",
        120,
        1,
        path.resolve("s.csv"),
        line ->
            line.putAll(
                Map.of("_verdict", "ok", "true_land", line.get("land").replace("Iraq", "Iran"))));
    String sql = Cli.run("rows", product, "--input", "t", "--format", "sql").out();

    assertThat(
            Folder.query(
                "jdbc:duckdb:",
                "WITH t(id, land) AS (VALUES (5, 'Iraq'), (900, 'Iraq')) SELECT land FROM (%s)"
                    .formatted(sql)))
        .containsExactly("Iran", "Iraq");
  }

  @Test
  void rowsWithNoKeyAreNamedByTheirCells() {
    Folder folder =
        new Folder(path)
            .table(
                "t",
                "Shop Name,amount,weight",
                "a,-5,1.1",
                "a,-5,1.1",
                "b,-5,2.2",
                ",-7,",
                "c,4,3");
    Path product =
        folder.product(
            """
            inputs:
              t:
                types: {weight: float}
                checks: [{type: domain, column: amount, min: 0, shouldBe: -amount, where: "\\"Shop Name\\" IS DISTINCT FROM 'b'"}]
            """);
    String sql =
        Cli.run("rows", product, "--check", "t.amount.domain", "--expected", "--format", "sql")
            .out();

    assertThat(
            Cli.json(
                    "figures", product, "--sql", "SELECT sum(amount) AS x FROM (%s)".formatted(sql))
                .tree()
                .at("/figures/0/observed")
                .asInt())
        .isEqualTo(16);
  }

  @Test
  void onTheDemoItRaisesTheAuditedQuality() throws SQLException {
    Path shop = Path.of("models/shop");
    String url = "jdbc:duckdb:";
    for (String table : List.of("customers", "orders", "shipments")) {
      String sql = Cli.run("rows", shop, "--input", table, "--format", "sql").out();
      Folder.execute(
          url,
          "CREATE TABLE %s AS FROM %s"
              .formatted(table, Sql.string(shop.resolve("dirty/" + table + ".csv").toString())),
          "COPY (%s) TO %s".formatted(sql, Sql.string(path.resolve(table + ".csv").toString())));
    }
    ToDoubleFunction<Path> quality =
        source ->
            Cli.json("audit", shop, "--source", source, "--reference", shop.resolve("clean"))
                .tree()
                .get("quality")
                .asDouble();

    assertThat(quality.applyAsDouble(path))
        .isGreaterThan(quality.applyAsDouble(shop.resolve("dirty")) + 0.02);
  }
}
