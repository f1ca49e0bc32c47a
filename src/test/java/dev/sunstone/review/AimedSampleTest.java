package dev.sunstone.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows a sheet gets, and how the fit allows for that. */
class AimedSampleTest {
  private static final int ROWS = 4000;
  private static final String PRODUCT =
      """
      inputs:
        sales: {key: [id], reviewed: %s, checks: [{type: fullness, column: note}, {type: domain, column: amount, max: 95}]}
      outputs:
        revenue: {sql: "SELECT region, sum(amount * rate) AS x FROM sales JOIN shops USING (shop) WHERE id <> 3 GROUP BY region"}
        weights: {sql: "SELECT sum(kilos) AS x FROM sales"}
        cities: {sql: "SELECT id, city, note FROM sales"}
      """;

  @TempDir Path path;

  /**
   * Amounts over 95 are right, but for those of ids 1 to 3, which are in cents. Shop 9's rate makes
   * id 4 large, and id 5 is heavy. A row with no note has a wrong city, and 1 in 100 of the rest
   * do.
   */
  private Folder sales() {
    Random random = new Random(1);
    List<String> clean = new ArrayList<>(List.of("id,shop,amount,kilos,city,note"));
    List<String> dirty = new ArrayList<>(clean);
    for (int id = 1; id <= ROWS; id++) {
      int amount = 20 + random.nextInt(80);
      int city = random.nextInt(4);
      String row =
          id + "," + (id == 4 ? 9 : id % 3) + ",%d," + (id == 5 ? 900 : 1 + id % 4) + ",c%d,%s";
      clean.add(row.formatted(amount, city, "n" + id % 2));
      boolean hasNoNote = id % 200 == 0;
      dirty.add(
          row.formatted(
              id <= 3 ? 100 * amount : amount,
              hasNoNote || id % 100 == 50 ? (city + 1) % 4 : city,
              hasNoNote ? "" : "n" + id % 2));
    }
    Folder folder =
        new Folder(path).table("shops", "shop,region,rate", "0,n,1", "1,n,1", "2,s,1", "9,s,400");
    folder.write("clean/sales.csv", String.join("\n", clean));
    return folder.table("sales", dirty.toArray(String[]::new));
  }

  private List<Map<String, String>> sheet(int rows, Object... options) {
    Path file = path.resolve("sheet.csv");
    Cli run =
        Cli.run(
            "review",
            sales().product(PRODUCT.formatted("[]")),
            "--input",
            "sales",
            "--rows",
            rows,
            "--output",
            file,
            "--force",
            options);
    assertThat(run.err()).isEmpty();
    return Reviewer.read(file);
  }

  private static List<String> chosen(List<Map<String, String>> lines, String why) {
    return lines.stream()
        .filter(line -> line.get("_why_chosen").contains(why))
        .map(line -> line.get("id"))
        .toList();
  }

  @Test
  void theRowsThatMakeUpMostOfAFigureAreTakenForCertain() {
    assertThat(chosen(sheet(40), "figure")).containsExactlyInAnyOrder("1", "2", "4", "5");
    assertThat(chosen(sheet(40, "--port", "revenue"), "figure"))
        .containsExactlyInAnyOrder("1", "2", "4");
    assertThat(chosen(sheet(40, "--port", "weights"), "figure")).containsExactly("5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(amount * (SELECT price FROM shops s WHERE s.shop = sales.shop)) AS x FROM"
            + " sales",
        "SELECT sum(amount * price) AS x FROM sales JOIN (SELECT shop, max(price) AS price FROM"
            + " shops GROUP BY shop) s USING (shop)"
      })
  void aLookupsRowIsAsLargeAsWhatItIsJoinedTo(String sql) {
    List<String> shops = new ArrayList<>(List.of("shop,price"));
    Util.range(500).forEach(shop -> shops.add(shop + "," + (10 + shop % 3)));
    Path product =
        sales()
            .table("shops", shops.toArray(String[]::new))
            .product("inputs: {shops: {key: [shop]}}\noutputs: {p: {sql: \"" + sql + "\"}}");
    Path sheet =
        Reviewer.review(
            product,
            "shops",
            20,
            1,
            path.resolve("s.csv"),
            line -> line.put("id", line.get("shop")));

    assertThat(chosen(Reviewer.read(sheet), "figure")).contains("0", "1", "2").hasSizeLessThan(5);
  }

  @Test
  void aChosenPortGetsMostOfTheSheetHoweverFewRowsItReads() {
    Path product =
        sales()
            .product(
                "inputs: {sales: {key: [id]}}\n"
                    + "outputs: {p: {sql: SELECT sum(kilos) AS x FROM sales WHERE id > 3700}}");
    Cli.run(
        "review", product, "--input", "sales", "--port", "p", "--output", path.resolve("s.csv"));

    assertThat(Reviewer.read(path.resolve("s.csv")))
        .filteredOn(line -> Integer.parseInt(line.get("id")) > 3700)
        .hasSizeBetween(50, 80);
  }

  @Test
  void valuesInTooLargeAUnitAreSoughtOutAmongSkewedOnes() {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>(List.of("id,salary"));
    Util.range(ROWS)
        .forEach(
            id ->
                rows.add(
                    id
                        + ","
                        + Math.round(
                            80_000 * Math.exp(random.nextGaussian()) / (id % 100 == 0 ? 100 : 1))));
    Path product =
        new Folder(path)
            .table("t", rows.toArray(String[]::new))
            .product(
                "inputs: {t: {key: [id]}}\noutputs: {p: {sql: SELECT sum(salary) AS x FROM t}}");

    assertThat(
            Reviewer.read(Reviewer.review(product, "t", 100, 1, path.resolve("s.csv"), line -> {})))
        .filteredOn(line -> line.get("id").endsWith("00"))
        .hasSizeGreaterThan(5);
  }

  @Test
  void aLargeRowThatIsPassedOverGetsAWarning() {
    Reviewer.review(
        sales().product(PRODUCT.formatted("[]")),
        "sales",
        40,
        1,
        path.resolve("s.csv"),
        line -> line.put("_verdict", line.get("id").equals("1") ? "" : "ok"));

    assertThat(
            Cli.json(
                    "assess",
                    new Folder(path).product(PRODUCT.formatted("s.csv")),
                    "--port",
                    "weights")
                .warnings())
        .containsExactly("review-not-uniform");
  }

  @Test
  void everyFirstPartHasEachChecksFlagsAndRowsAtRandom() {
    List<Map<String, String>> first = sheet(200).subList(0, 30);

    assertThat(List.of("sales.note.fullness", "sales.amount.domain"))
        .allSatisfy(why -> assertThat(chosen(first, why)).isNotEmpty());
    assertThat(chosen(first, "at random")).hasSizeGreaterThan(10);
  }

  @Test
  void rowsThatWereSoughtOutDoNotSpeakForTheRest() {
    Reviewer.review(
        sales().product(PRODUCT.formatted("[]")),
        "sales",
        200,
        1,
        path.resolve("sheet.csv"),
        Reviewer.from(path.resolve("clean/sales.csv"), "id"));
    Cli run =
        Cli.json(
            "blame", new Folder(path).product(PRODUCT.formatted("sheet.csv")), "--port", "cities");

    // A tenth of the sheet's cities are wrong, and 60 of the table's.
    assertThat(run.port().get("different").asDouble()).isBetween(20.0, 160.0);
    assertThat(run.warnings()).isEmpty();
    Map<String, JsonNode> checks =
        Maps.uniqueIndex(run.tree().get("checks"), check -> check.get("name").asText());
    assertThat(checks.get("sales.note.fullness").get("likelyReal").asDouble())
        .isCloseTo(20, within(1.0));
    assertThat(checks.get("sales.amount.domain").get("flagged").asInt()).isGreaterThan(150);
    assertThat(checks.get("sales.amount.domain").get("likelyReal").asDouble()).isBetween(3.0, 12.0);
    assertThat(
            run.tree()
                .get("checks")
                .valueStream()
                .map(check -> check.get("flagged").asInt() == 0)
                .toList())
        .isSorted();
  }

  @Test
  void falseAlarmsJustPastABoundDoNotClearAValueFarPastIt() {
    Folder folder = sales();
    Reviewer.uniform(
        path.resolve("data/sales.csv"),
        path.resolve("clean/sales.csv"),
        300,
        1,
        path.resolve("sheet.csv"));
    Path product = folder.product(PRODUCT.formatted("sheet.csv"));
    JsonNode rows =
        Cli.json(
                "rows",
                product,
                "--port",
                "revenue",
                "--check",
                "sales.amount.domain",
                "--expected")
            .tree();

    assertThat(Reviewer.read(path.resolve("sheet.csv")))
        .noneMatch(line -> line.get("id").matches("[123]"));
    assertThat(rows.findValuesAsText("id").subList(0, 2)).containsExactlyInAnyOrder("1", "2");
    assertThat(rows.at("/1/_effect").asDouble())
        .isGreaterThan(100 * rows.at("/2/_effect").asDouble());
    assertThat(
            Cli.json("assess", product, "--port", "cities")
                .tree()
                .findValuesAsText("unlikeAnyReviewed"))
        .contains("3");
  }

  @Test
  void whatTheChecksLeaveOpenStaysOpenWhereNoRowIsReviewed() {
    Folder folder = new Folder(path).table("t", "id,a", "1,5", "1,6", "2,7", "2,8", "3,9");
    folder.write("s.csv", "id,_verdict,a,true_a\n3,ok,9,9\n");
    Path product =
        folder.product("inputs: {t: {key: [id], reviewed: s.csv, checks: [{type: unique}]}}");

    assertThat(
            Cli.json("rows", product, "--check", "t.unique", "--expected")
                .tree()
                .findValues("_chance"))
        .hasSize(4)
        .allSatisfy(chance -> assertThat(chance.asDouble()).isBetween(0.35, 0.65));
  }
}
