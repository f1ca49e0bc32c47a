package dev.sunstone.analysis.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code whatif} says would be caught, and what it advises. */
class CatchesTest extends Sales {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sales: {checks: [{type: fullness, column: amount}]} | null | amount | 1
          sales: {checks: [{type: fullness, column: amount, where: id < 100}]} | null | amount | 0.25
          sales: {checks: [{type: domain, column: amount, min: 0}]} | null | amount | 0
          sales: {checks: [{type: consistency, column: kind, condition: amount < 100}]} | scale:100 | amount | 1
          sales: {checks: [{type: dependency, column: kind, determinedBy: shop}]} | swap | kind | 1
          sales: {where: id < 160, checks: [{type: dependency, column: kind, determinedBy: shop}]} | swap | kind | 1
          sales: {checks: [{type: reference, column: shop, to: shops.shop}]} | swap | shop | 0
          sales: {checks: [{type: reference, column: shop, to: shops.shop}]} | scale:100 | shop | 1
          sales: {key: id, checks: [{type: unique}]} | swap | id | 1
          sales: {key: id, checks: [{type: unique, where: id < 200}]} | duplicate | | 0.5
          sales: {where: amount > 0, checks: [{type: fullness, column: amount}]} | null | amount | 0
          sales: {checks: [{type: domain, column: kind, values: [p, q, r]}]} | typo | kind | 1
          sales: {key: id} | duplicate | | 0
          sales: {checks: [{type: missing, expected: 400}]} | drop | | 1
          shops: {checks: [{type: reference, column: shop, to: sales.id}]} | drop | | 0.2025
          """)
  void caughtIsWhatTheChecksWouldFlag(String input, String error, String column, double caught) {
    JsonNode trial =
        trial(
            folder.product("inputs: {" + input + "}\n" + PORTS),
            error,
            column,
            "--port",
            "plain",
            "--worlds",
            1,
            "--rate",
            "0.001%");

    assertThat(trial.get("caught").asDouble()).isEqualTo(caught);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sales JOIN shops USING (shop) | shop | 0
          sales JOIN shops USING (shop) WHERE region = 'r0' | amount | 0.25
          sales WHERE amount > 0 | amount | 0
          sales WHERE id < 100 | amount | 0.25
          """)
  void aPortsCheckCatchesOnlyWhatReachesThePort(String from, String column, double caught) {
    Path product =
        folder.product(
            "outputs: {p: {sql: \"SELECT id, sales.shop, amount FROM %s\", checks: [{type: fullness, column: %s}]}}"
                .formatted(from, column));

    assertThat(trial(product, "null", column, "--worlds", 1).get("caught").asDouble())
        .isEqualTo(caught);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void caughtIsAlsoWhatTheDatabaseWouldRefuse(boolean inPostgres) {
    String[] statements = {
      "CREATE TABLE p (id INT PRIMARY KEY, code INT UNIQUE, n INT NOT NULL CHECK (n < 250), small"
          + " SMALLINT)",
      "CREATE TABLE c (p INT REFERENCES p (id))",
      "INSERT INTO p VALUES (1, 1, 1, 1), (2, 2, 2, 2), (3, 3, 3, 3), (4, 4, 4, 400)",
      "INSERT INTO c VALUES (1)"
    };
    String url =
        inPostgres
            ? Server.POSTGRES.create(statements).readerUrl()
            : "jdbc:duckdb:" + path.resolve("d.duckdb");
    if (!inPostgres) {
      Folder.execute(url, statements);
    }

    Map<String, Double> caught = new HashMap<>();
    Cli.json(
            "whatif",
            folder.product(url, "outputs: {p: {sql: SELECT * FROM p}, c: {sql: SELECT * FROM c}}"),
            "--worlds",
            1)
        .tree()
        .get("trials")
        .forEach(trial -> caught.put(name(trial), trial.get("caught").asDouble()));

    assertThat(caught)
        .containsAllEntriesOf(
            Map.of(
                "p.id null",
                1.0,
                "p.code null",
                0.0,
                "p.code swap",
                1.0,
                "p.n null",
                1.0,
                "p.n scale:100",
                0.5,
                "p.small scale:100",
                0.25,
                "p.null duplicate",
                1.0,
                "p.null drop",
                0.25,
                "c.p scale:100",
                1.0,
                "c.null duplicate",
                0.0));
  }

  @ParameterizedTest
  @CsvSource({"null, amount", "scale:100, amount", "swap, kind", "swap, id", "duplicate,"})
  void itsAdviceCatchesTheErrorAndFlagsNothingToday(String error, String column) {
    String port = "outputs: {p: {sql: SELECT * FROM sales}}";
    JsonNode before = trial(folder.product(port), error, column);
    Path advised =
        folder.product(
            "inputs:\n  sales:\n    checks:\n      "
                + before.at("/advice/product").asText()
                + "\n"
                + port);

    assertThat(before.get("caught").asDouble()).isZero();
    assertThat(trial(advised, error, column).get("caught").asDouble()).isGreaterThan(0.95);
    assertThat(Cli.json("assess", advised).flagged().values()).containsExactly(0L);
  }

  @Test
  void aSurplusHidesOnlyTheFirstRowsThatAWorldLoses() {
    Path product =
        folder.product("inputs: {sales: {checks: [{type: missing, expected: 360}]}}\n" + PORTS);
    ToDoubleFunction<String> caught =
        rate ->
            IntStream.range(1, 6)
                .mapToDouble(
                    seed ->
                        trial(
                                product,
                                "drop",
                                null,
                                "--port",
                                "plain",
                                "--rate",
                                rate,
                                "--seed",
                                seed,
                                "--worlds",
                                1)
                            .get("caught")
                            .asDouble())
                .average()
                .orElseThrow();

    assertThat(caught.applyAsDouble("1%")).isZero();
    assertThat(caught.applyAsDouble("40%")).isCloseTo((160 - 40) / 160.0, within(0.05));
  }

  @Test
  void aControlTotalOnAPortCatchesEachStrikeAndCountsAsCoverage() {
    String yaml =
        """
        outputs:
          total: {sql: SELECT sum(amount) AS s FROM sales, checks: [{type: consistency, column: s, condition: s = %s}]}
          filled: {sql: "SELECT coalesce(kind, 'p') AS kind FROM sales", checks: [{type: fullness, column: kind}]}
        """;
    double total = sales.stream().mapToDouble(row -> Double.parseDouble(row[2])).sum();
    Path product = folder.product(yaml.formatted(total));

    assertThat(trial(product, "null", "amount", "--rate", "10%").get("caught").asDouble())
        .isEqualTo(1);
    assertThat(trial(product, "null", "kind").get("caught").asDouble()).isZero();
    assertThat(Cli.json("assess", product).tree().findValues("unchecked"))
        .map(JsonNode::toString)
        .containsExactly("[]", "[\"sales.kind\"]");
    assertThat(trial(folder.product(yaml.formatted(1)), "null", "amount").get("caught").asDouble())
        .isZero();
  }

  @Test
  void sqliteRefusesLessThanItDeclares() {
    String url = "jdbc:sqlite:" + path.resolve("s.db");
    Folder.execute(
        url,
        "CREATE TABLE p (code TEXT PRIMARY KEY, n INT NOT NULL)",
        "CREATE TABLE c (code TEXT REFERENCES p (code), n INT)",
        "CREATE TABLE one (id INTEGER PRIMARY KEY)",
        "INSERT INTO one VALUES (1)",
        "CREATE UNIQUE INDEX few ON c (n) WHERE n > 100",
        "CREATE UNIQUE INDEX mixed ON p (n, lower(code))",
        "INSERT INTO p VALUES ('a', 1), ('b', 2)",
        "INSERT INTO c VALUES ('a', 1), ('b', 2)");
    JsonNode trials =
        Cli.json(
                "whatif",
                folder.product(
                    url, "outputs: {p: {sql: 'SELECT * FROM p, one'}, c: {sql: SELECT * FROM c}}"))
            .tree()
            .get("trials");

    assertThat(
            trials
                .valueStream()
                .filter(trial -> trial.get("caught").asDouble() > 0)
                .map(Sales::name))
        .containsExactlyInAnyOrder(
            "p.n null", "p.code swap", "p.null duplicate", "one.id null", "one.null duplicate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sales: {checks: [{type: domain, column: amount, max: 150}]}                | amount | scale:2
          sales: {where: id < 3}                                                     | shop   | swap
          sales: {checks: [{type: domain, column: amount, min: 0}]}                  |        | drop
          """)
  void noLineIsAdvisedThatWouldNotHelpOrNotLast(String input, String column, String error) {
    Path product =
        folder.product(
            "inputs: {"
                + input
                + "}\noutputs: {p: {sql: SELECT * FROM sales JOIN shops USING (shop)}}");
    JsonNode advice = trial(product, error, column).get("advice");

    assertThat(advice.get("product").isNull()).as(advice.toString()).isTrue();
    assertThat(advice.get("remark").asText()).isNotBlank();
  }

  @Test
  void lostParentsAreToBeCaughtByTheirChildren() {
    Path product =
        folder.product("outputs: {p: {sql: SELECT * FROM sales JOIN shops USING (shop)}}");
    JsonNode advice =
        Cli.json("whatif", product, "--input", "shops", "--error", "drop")
            .tree()
            .at("/trials/0/advice");

    assertThat(advice.get("where").asText() + " " + advice.get("product").asText())
        .isEqualTo("the checks of input sales - {type: reference, column: shop, to: shops.shop}");
    assertThat(advice.get("caught").asDouble()).isCloseTo(80 / 81.0, within(1e-9));
  }

  @Test
  void everyTrialStrikesTheRowsOfASmallTable() {
    String columns = Sql.list(Util.range(40), i -> "c" + i);
    folder.table(
        "wide",
        columns,
        Sql.list(Util.range(40), String::valueOf),
        Sql.list(Util.range(1, 41), String::valueOf));
    Path product =
        folder.product(
            "outputs: {all: {sql: SELECT * FROM wide}, one: {sql: SELECT sum(c1) AS s FROM wide}}");
    JsonNode trials = Cli.json("whatif", product).tree().get("trials");

    assertThat(trials).hasSize(122);
    assertThat(trials.valueStream().filter(trial -> name(trial).equals("wide.c1 null")))
        .singleElement()
        .satisfies(
            trial ->
                assertThat(trial.at("/ports/one/loss").asDouble()).isCloseTo(0.02, within(1e-9)));
    assertThat(trials)
        .allSatisfy(trial -> assertThat(trial.at("/ports/all/loss").asDouble()).isPositive());
  }

  @Test
  void theHeadlineShowsNoIdAndNoPortWithoutWeight() {
    DbtProjects project = new DbtProjects();
    project.source("raw", "sales").put("original_file_path", "models/sources.yml");
    project.model("stg", "SELECT id, shop AS shop_id, amount FROM @sales");
    project.model(
        "mart",
        "SELECT amount > 50 AS large, count(DISTINCT shop_id) > 0 AS sold, string_agg(shop_id, ''"
            + " ORDER BY id) AS shops FROM @stg GROUP BY 1");
    project.exposure("board", "@mart");
    String text =
        Cli.run(
                "whatif",
                project.write(folder, "data", ""),
                "--column",
                "sales.shop",
                "--error",
                "null")
            .out();

    assertThat(text)
        .containsPattern("In mart, \\d+% of the rows would be wrong")
        .contains("source raw.sales in models/sources.yml")
        .doesNotContain("shop_id");
  }

  @Test
  void theWorstUncaughtErrorComesFirstInEveryForm() {
    Path product =
        folder.product(
            "inputs: {sales: {key: id, checks: [{type: fullness, column: amount}]}}\n" + PORTS);

    List<JsonNode> trials = Lists.newArrayList(Cli.json("whatif", product).tree().get("trials"));

    assertThat(trials)
        .isSortedAccordingTo(
            Comparator.comparing(
                trial ->
                    -Math.rint(
                        1e9
                            * trial.get("loss").asDouble()
                            * (1 - trial.get("caught").asDouble()))));
    assertThat(name(trials.get(0))).isEqualTo("sales.amount scale:100");
    assertThat(trials)
        .extracting(Sales::name)
        .doesNotContain("sales.kind null", "sales.id scale:100");
    Stream.of("text", "markdown")
        .forEach(
            format ->
                assertThat(Cli.run("whatif", product, "--format", format).out())
                    .contains(
                        "values multiplied by 100 in sales.amount",
                        "- {type: domain, column: amount, min: 0, max: 200}"));
  }
}
