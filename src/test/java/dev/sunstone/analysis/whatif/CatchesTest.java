package dev.sunstone.analysis.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
          sales: {where: id < 160, checks: [{type: dependency, column: kind, determinedBy: shop}]} | swap | kind | 0
          sales: {checks: [{type: reference, column: shop, to: shops.shop}]} | swap | shop | 0
          sales: {checks: [{type: reference, column: shop, to: shops.shop}]} | scale:100 | shop | 1
          sales: {key: id, checks: [{type: unique}]} | swap | id | 1
          sales: {key: id, checks: [{type: unique, where: id < 200}]} | duplicate | | 0.5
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
            1);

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
  @CsvSource({"null, amount", "scale:100, amount", "swap, kind", "swap, id", "duplicate,", "drop,"})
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
