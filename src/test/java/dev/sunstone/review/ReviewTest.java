package dev.sunstone.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.math.StatsAccumulator;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Worlds that are fitted to reviewed rows. */
class ReviewTest {
  @TempDir Path path;

  private Sales sales(int rows) {
    return new Sales(path).generate(rows, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"worlds", "rerun"})
  void aReviewOfEveryRowGivesTheAudit(String method) {
    Sales sales = sales(80);
    assertIsTheAudit(sales.reviewed(80, 1), sales.truth(), "--method", method, "--worlds", 8);
  }

  @Test
  void inPostgres() throws Exception {
    inServer(Server.POSTGRES, "large", "first");
  }

  @Test
  void inSpark() throws Exception {
    inServer(Server.SPARK, "large");
  }

  /** The server's own sheet has every row, and then only the first 60 keep their verdict. */
  private void inServer(Server server, String... ports) throws Exception {
    Sales sales = sales(80);
    Path product = ServerCopy.of(server, sales.product("sheet.csv"), path);
    Path sheet =
        Reviewer.review(
            product,
            "sales",
            80,
            1,
            path.resolve("sheet.csv"),
            Reviewer.from(path.resolve("clean/sales.csv"), "id"));
    Object[] chosen = Stream.of(ports).flatMap(port -> Stream.of("--port", port)).toArray();
    Map<String, JsonNode> truth = sales.truth();
    assertIsTheAudit(product, truth, chosen, "--worlds", 8, "--method", "worlds");

    Reviewer.write(sheet, Reviewer.read(sheet).subList(0, 60), ',');
    JsonNode port = Cli.json("assess", product, "--port", "large", "--worlds", 8).port();
    assertThat(port.get("method").asText()).isEqualTo("worlds");
    assertThat(port.get("quality").asDouble())
        .isCloseTo(truth.get("large").get("quality").asDouble(), within(0.12));
  }

  private static void assertIsTheAudit(
      Path product, Map<String, JsonNode> truth, Object... options) {
    Cli.json("assess", product, options)
        .ports()
        .forEach(
            (name, port) -> {
              assertThat(Cli.counts(port)).as(name).containsExactly(Cli.counts(truth.get(name)));
              assertThat(port.at("/interval/1").asDouble())
                  .isCloseTo(port.at("/interval/0").asDouble(), within(1e-9));
            });
  }

  @Test
  void intervalsHoldWhereTheChecksAloneAreFarOff() {
    StatsAccumulator errors = new StatsAccumulator();
    StatsAccumulator holds = new StatsAccumulator();
    for (int seed = 1; seed <= 5; seed++) {
      Sales sales = new Sales(path).generate(1000, seed);
      Map<String, JsonNode> ports =
          Cli.json(
                  "assess",
                  sales.reviewed(150, seed),
                  "--port",
                  "amounts",
                  "--port",
                  "notes",
                  "--port",
                  "large")
              .ports();
      Map<String, JsonNode> truth = sales.truth();
      ports.forEach(
          (name, port) -> {
            double right = truth.get(name).get("quality").asDouble();
            errors.add(Math.abs(port.get("quality").asDouble() - right));
            holds.add(
                port.at("/interval/0").asDouble() <= right
                        && right <= port.at("/interval/1").asDouble()
                    ? 1
                    : 0);
          });
    }
    assertThat(errors.count()).isEqualTo(15);
    assertThat(errors.mean()).isLessThan(0.03);
    assertThat(holds.sum()).isGreaterThanOrEqualTo(14);
    assertThat(
            Cli.json("assess", new Sales(path).product(), "--port", "amounts")
                .port()
                .get("quality")
                .asDouble())
        .isEqualTo(1);
  }

  @Test
  void allMethodsPortsAndBatchesSeeTheSameWorlds() {
    Path product = sales(120).reviewed(30, 1);
    Map<String, JsonNode> all = Cli.json("assess", product, "--worlds", 64).ports();
    JsonNode alone =
        Cli.json("assess", product, "--worlds", 64, "--method", "rerun", "--port", "large").port();

    assertThat(Cli.counts(alone)).containsExactly(Cli.counts(all.get("large")), within(1e-9));
    assertThat(Cli.run("assess", product, "--method", "split", "--port", "amounts").err())
        .contains("`split` cannot follow", "review");
  }

  @Test
  void theReportHasTheSheetsRatesAndBlameRanksWhatNoCheckFinds() {
    Path product = sales(1000).reviewed(200, 1);
    List<Map<String, String>> lines = Reviewer.read(path.resolve("sheet.csv"));
    Multiset<String> strata = HashMultiset.create(Sql.map(lines, line -> line.get("_why_chosen")));
    ToDoubleFunction<Predicate<Map<String, String>>> rows =
        test ->
            lines.stream()
                .filter(test)
                .mapToDouble(
                    line ->
                        Double.parseDouble(line.get("_chosen_from"))
                            / strata.count(line.get("_why_chosen")))
                .sum();
    double kept = rows.applyAsDouble(line -> line.get("_verdict").equals("ok"));
    double wrong = rows.applyAsDouble(line -> !line.get("amount").equals(line.get("true_amount")));

    JsonNode review = Cli.json("assess", product, "--port", "amounts").tree().at("/review/0");
    assertThat(review.get("rows").asInt()).isEqualTo(200);
    assertThat(review.at("/spurious/missedRate").asDouble())
        .isCloseTo(1 - kept / 1000, within(1e-9));
    Map<String, JsonNode> columns =
        Maps.uniqueIndex(review.get("columns"), column -> column.get("name").asText());
    assertThat(columns.get("amount").get("missedRate").asDouble())
        .isCloseTo(wrong / kept, within(1e-9));
    assertThat(columns.get("amount").get("falseAlarmRate").isNull()).isTrue();
    assertThat(columns.get("note").get("falseAlarmRate").asDouble()).isEqualTo(1);

    JsonNode checks =
        Cli.json("blame", product, "--port", "amounts", "--worlds", 16).tree().get("checks");
    assertThat(checks.findValuesAsText("name")).startsWith("sales.amount.unfound", "sales.unfound");
    assertThat(checks.at("/0/gain").asDouble()).isCloseTo(0.1, within(0.03));
    assertThat(checks.at("/1/gain").asDouble()).isCloseTo(0.035, within(0.025));
    assertThat(Cli.run("blame", product, "--port", "amounts", "--worlds", 8).out())
        .contains("errors that no check finds in sales.amount");
    assertThat(Cli.run("assess", product, "--port", "notes").out())
        .contains(
            "The review of sales has 200 rows, of which none has changed",
            "100 more would narrow the intervals by up to about 24%")
        .containsPattern("sales.note.fullness +false alarms +100%")
        .doesNotContain("if the checks are right");
  }

  @Test
  void figuresLearnWhatTheCorrectionsHaveInCommon() {
    Sales sales = sales(1000);
    JsonNode figure =
        Cli.json("figures", sales.reviewed(200, 1), "--port", "total", "--column", "amount")
            .tree()
            .at("/figures/0");
    double truth =
        Reviewer.read(path.resolve("clean/sales.csv")).stream()
            .mapToDouble(row -> Double.parseDouble(row.get("amount")))
            .sum();

    assertThat(figure.get("observed").asDouble()).isGreaterThan(8 * truth);
    assertThat(figure.get("expected").asDouble()).isCloseTo(truth, withinPercentage(25));
    assertThat(truth).isBetween(figure.get("low").asDouble(), figure.get("high").asDouble());
  }

  @Test
  void withNoReviewTheReportSaysWhatItAssumes() {
    assertThat(Cli.run("assess", sales(100).product(), "--port", "notes").out())
        .contains("if the checks are right and complete", "`sunstone review`");
  }

  @Test
  void theRatesStayWhenTheReviewedRowsAreMendedOrDeleted() {
    Path product = sales(400).reviewed(100, 1);
    JsonNode before = Cli.json("assess", product, "--port", "amounts").tree();
    Set<String> listed =
        Reviewer.read(path.resolve("sheet.csv")).stream()
            .map(line -> line.get("id"))
            .collect(Collectors.toSet());
    List<Map<String, String>> rows = Reviewer.read(path.resolve("data/sales.csv"));
    int size = rows.size();
    rows.removeIf(row -> listed.contains(row.get("id")) && row.get("id").endsWith("1"));
    rows.stream()
        .filter(row -> listed.contains(row.get("id")))
        .forEach(
            row ->
                row.putAll(Map.of("amount", "7", "note", "n1", "shop", "0", "city", "Birmingham")));
    Reviewer.write(path.resolve("data/sales.csv"), rows, ',');

    JsonNode after = Cli.json("assess", product, "--port", "amounts").tree();
    assertThat(rows).hasSizeLessThan(size);
    assertThat(after.at("/review/0/changedRows").asInt()).isEqualTo(100);
    for (int column : List.of(0, 2, 3)) {
      assertThat(after.at("/review/0/columns/" + column))
          .isEqualTo(before.at("/review/0/columns/" + column));
    }
    assertThat(after.at("/review/0/columns/1/flagged").asInt()).isPositive();
    Map<String, String> truth =
        Reviewer.read(path.resolve("clean/sales.csv")).stream()
            .collect(Collectors.toMap(row -> row.get("id"), row -> row.get("amount")));
    long wrong =
        rows.stream()
            .filter(
                row ->
                    !listed.contains(row.get("id"))
                        && !row.get("amount").equals(truth.get(row.get("id"))))
            .count();
    assertThat(wrong).isPositive();
    assertThat(1 - (double) wrong / rows.size())
        .isBetween(after.at("/interval/0").asDouble(), after.at("/interval/1").asDouble());
    assertThat(after.get("quality").asDouble()).isLessThan(0.99);
  }

  @Test
  void aCorrectionSpreadsToItsGroupAndToItsForm() {
    List<String> lines = new ArrayList<>(List.of("id,flight,gate,pilot"));
    IntStream.range(0, 600)
        .forEach(
            id ->
                lines.add(
                    "%d,f%d,%s,\"Name%d, First%1$d\""
                        .formatted(id, id % 20, id % 7 == 0 ? "" : "old" + id % 20, id)));
    Folder folder = new Folder(path).table("t", lines.toArray(String[]::new));
    String yaml =
        "inputs: {t: {key: [id], reviewed: %s, checks: [{type: fullness, column: gate}, {type:"
            + " dependency, column: gate, determinedBy: [flight]}]}}\n"
            + "outputs: {p: {sql: \"SELECT count(*) FILTER (gate = 'new' || substr(flight, 2)) AS"
            + " gates, count(*) FILTER (pilot = 'First' || id || ' Name' || id) AS pilots FROM"
            + " t\"}}";
    Reviewer.review(
        folder.product(yaml.formatted("[]")),
        "t",
        120,
        1,
        path.resolve("s.csv"),
        line ->
            line.putAll(
                Map.of(
                    "_verdict",
                    "ok",
                    "true_gate",
                    "new" + line.get("flight").substring(1),
                    "true_pilot",
                    "First%s Name%1$s".formatted(line.get("id")))));

    assertThat(Cli.json("figures", folder.product(yaml.formatted("s.csv"))).tree().get("figures"))
        .hasSize(2)
        .allSatisfy(figure -> assertThat(figure.get("expected").asDouble()).isGreaterThan(570));
  }

  @Test
  void correctionsShowThatTheLargeValuesWereTheOnesLost() {
    Random random = new Random(1);
    List<String> clean = new ArrayList<>(List.of("id,amount"));
    List<String> dirty = new ArrayList<>(clean);
    for (int id = 0; id < 2000; id++) {
      int amount = random.nextInt(1000);
      clean.add(id + "," + amount);
      dirty.add(id + "," + (amount > 700 && random.nextInt(3) > 0 ? "" : amount));
    }
    Folder folder = new Folder(path).table("t", dirty.toArray(String[]::new));
    String yaml =
        "inputs: {t: {key: [id], reviewed: %s, checks: [{type: fullness, column: amount}]}}\n"
            + "outputs: {p: {sql: SELECT id FROM t WHERE amount > 600}}";
    Reviewer.review(
        folder.product(yaml.formatted("[]")),
        "t",
        200,
        1,
        path.resolve("s.csv"),
        Reviewer.from(folder.write("clean/t.csv", String.join("\n", clean)), "id"));

    Cli run = Cli.json("assess", folder.product(yaml.formatted("s.csv")));
    assertThat(run.port().get("missed").asDouble())
        .isCloseTo(run.flagged().get("t.amount.fullness"), withinPercentage(10));
  }

  @Test
  void aTextColumnIsReviewedInPostgres() {
    String url =
        Server.POSTGRES
            .create(
                "CREATE DOMAIN label AS text; CREATE TABLE t (id INT PRIMARY KEY, city TEXT, town"
                    + " VARCHAR(9), place label)",
                "INSERT INTO t SELECT i, c, c, c FROM generate_series(1, 30) i, LATERAL (SELECT"
                    + " CASE WHEN i % 10 = 0 THEN 'Yrok' ELSE 'York' END AS c) x")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url, "inputs: {t: {reviewed: sheet.csv}}\noutputs: {p: {sql: SELECT * FROM t}}");
    Reviewer.review(
        product,
        "t",
        30,
        1,
        path.resolve("sheet.csv"),
        line ->
            line.putAll(
                Map.of(
                    "_verdict",
                    "ok",
                    "true_city",
                    "York",
                    "true_town",
                    "York",
                    "true_place",
                    "York")));

    assertThat(Cli.counts(Cli.json("assess", product, "--worlds", 8).port()))
        .containsExactly(27, 3, 0, 0);
  }
}
