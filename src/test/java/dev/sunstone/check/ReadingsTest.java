package dev.sunstone.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The worlds share out what the checks leave open, until a field settles it. */
class ReadingsTest {
  private static final String SUM =
      "{type: consistency, name: adds_up, condition: net + tax = gross%s}";
  private static final String CITY = "{type: dependency, column: city, determinedBy: [zip]%s}";

  @TempDir Path path;

  private Path product(String checks, String... more) {
    return new Folder(path)
        .table(
            "t",
            "id,net,tax,gross,zip,city,parent",
            "1,10,1,11,1,York,1",
            "2,20,2,22,1,York,1",
            "3,30,3,33,1,York,1",
            String.join("\n", more))
        .table("p", "id", "1")
        .product(
            "inputs: {t: {key: [id], checks: ["
                + checks
                + "]}}\noutputs: {all: {sql: SELECT * FROM t, key: [id]}}");
  }

  private static JsonNode port(Path product, String sql, Object... options) {
    return Cli.json("assess", product, "--worlds", 6, "--sql", sql, options).port();
  }

  /** In the mean world, how many more rows than today meet a condition. */
  private static double gained(Path product, String condition) {
    JsonNode port = port(product, "SELECT id FROM t WHERE " + condition);
    return port.get("missed").asDouble(Double.NaN) - port.get("extra").asDouble();
  }

  @ParameterizedTest
  @CsvSource({
    "'', 2, 2",
    "', column: tax', 6, 0",
    "', flag: tax', 6, 0",
    "', column: [tax, gross]', 3, 3"
  })
  void eachCellThatCanMendTheRowIsWrongInItsShareOfWorlds(String field, int tax, int gross) {
    Path product = product(SUM.formatted(field), "8,20,2,25,1,York,1", "9,10,1,15,1,York,1");

    assertThat(gained(product, "tax = 5")).isCloseTo(2 * tax / 6.0, within(1e-9));
    assertThat(gained(product, "gross IN (11, 22)")).isCloseTo(2 * gross / 6.0, within(1e-9));
  }

  @Test
  void whereNoOneRepairWillDoEveryNullIsWrong() {
    Path product =
        product("{type: consistency, condition: net + tax + zip IS NOT NULL}", "8,,,25,1,York,1");

    assertThat(gained(product, "net IN (10, 20, 30) AND tax IN (1, 2, 3) AND zip = 1"))
        .isEqualTo(1);
  }

  @Test
  void aColumnThatIsMostlyFlaggedNeedsNoWarningIfItsValuesAreStated() {
    String[] wrong = {
      "5,10,1,0,1,York,1", "6,10,1,0,1,York,1", "7,10,1,0,1,York,1", "8,10,1,0,1,York,1"
    };

    assertThat(Cli.json("assess", product(SUM.formatted(", column: gross"), wrong)).warnings())
        .isEmpty();
    assertThat(
            Cli.json("assess", product("{type: domain, column: gross, min: 1}", wrong)).warnings())
        .contains("mostly-flagged");
  }

  @Test
  void twinsThatTieUnderKeepEachStayInTheirShareOfWorlds() {
    Path product =
        product(
            "{type: unique, keep: zip DESC}",
            "8,1,0,1,2,York,1",
            "8,2,0,2,2,York,1",
            "8,3,0,3,1,York,1");

    assertThat(Stream.of(1, 2, 3).map(net -> gained(product, "net = " + net + " AND gross > 0")))
        .containsExactly(-0.5, -0.5, -1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "condition: gross = net + tax + 0.5 * zip - 0.5 | true",
        "condition: gross > 20 * zip - 10 | true",
        "where: zip = 4, condition: gross IS NULL | false"
      })
  void aNullIsNoWayRoundAConditionThatNothingElsePasses(String fields, boolean isUnknown) {
    Path product =
        product(
            "{type: consistency, column: gross, " + fields + "}",
            "8,1,0,,1,York,1",
            "9,10,1,15,4,York,1");

    JsonNode total =
        Cli.json("figures", product, "--sql", "SELECT sum(gross) FROM t")
            .tree()
            .at("/figures/0/expected");

    assertThat(total.isNull() ? null : total.asInt()).isEqualTo(isUnknown ? null : 66);
  }

  @ParameterizedTest
  @CsvSource({"total = 7 * id, 0", "total + other = 2 * 7 * id, 0.5"})
  void aPortsConditionFindsNoFaultWithItsKey(String condition, double other) {
    Path product =
        new Folder(path)
            .table("t", "id,n", "1,7", "2,14", "3,21", "4,30")
            .product(
                "outputs: {p: {sql: 'SELECT id, sum(n) AS total, sum(7 * id) AS other FROM t GROUP"
                    + " BY id', checks: [{type: consistency, condition: "
                    + condition
                    + "}]}}");

    JsonNode port = Cli.json("assess", product, "--worlds", 6).port();

    assertThat(Cli.counts(port)).containsExactly(3, 1, 0, 0);
    assertThat(port.at("/columns/1/wrong").asDouble()).isEqualTo(other);
  }

  @Test
  void aWorldTakesOneReadingForAllRows() {
    Path product = product(SUM.formatted(""), "8,20,2,25,1,York,1", "9,10,1,15,1,York,1");

    assertThat(
            port(product, "SELECT tax FROM t WHERE tax = 5 GROUP BY tax HAVING count(*) = 1")
                .get("missed")
                .asDouble(Double.NaN))
        .isZero();
    assertThat(Cli.json("assess", product, "--worlds", 6).flagged()).containsEntry("adds_up", 2L);
  }

  @Test
  void aReadingThatLeavesAFarValueGivesWay() {
    assertThat(gained(product(SUM.formatted(""), "9,20,5,2500,1,York,1"), "gross = 25"))
        .isEqualTo(1);
  }

  @Test
  void soDoesEachToACellThatAnotherCheckNames() {
    Path product =
        product(SUM.formatted("") + ", {type: domain, column: tax, min: 0}", "9,20,-1,25,1,York,1");

    assertThat(gained(product, "tax = 5 AND net = 20 AND gross = 25")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"'', -0.5", "', keep: net DESC', 0", "', keep: net', -1"})
  void theLeastTwinOrTheGreatestStays(String field, double gained) {
    Path product =
        product("{type: unique" + field + "}", "9,15,1,11,1,York,1", "9,25,1,11,1,York,1");

    assertThat(gained(product, "net = 25")).isCloseTo(gained, within(1e-9));
  }

  @Test
  void aSpuriousTwinGivesWayForEveryReader() {
    Path product =
        product(
            "{type: unique}, {type: spurious, where: net = 15}",
            "9,15,1,11,1,York,1",
            "9,25,1,11,1,York,1");

    assertThat(gained(product, "id = 9")).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({"'', 0.5", "', fault: child', 0", "', fault: parent', 1"})
  void anOrphanIsWrongOrHasLostItsParent(String field, double lost) {
    Path product =
        product("{type: reference, column: parent, to: p.id" + field + "}", "9,10,1,11,1,York,7");

    assertThat(port(product, "SELECT id FROM p").get("missed").asDouble()).isEqualTo(lost);
    assertThat(gained(product, "parent = 1")).isEqualTo(1 - lost);
    assertThat(Cli.counts(port(product, "SELECT t.id FROM t JOIN p ON p.id = t.parent")))
        .containsExactly(3, 0, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "', shouldBe: \"''Leeds''\"', 1", "', shouldBe: \"''Bath''\"', -1"})
  void eachValueThatTiesLeadsInItsShareOfWorlds(String field, double gained) {
    Path product = product(CITY.formatted(field), "8,10,1,11,2,Bath,1", "9,10,1,11,2,Leeds,1");

    assertThat(gained(product, "city = 'Leeds'")).isEqualTo(gained);
    assertThat(Cli.counts(port(product, "SELECT id, city FROM t"))).containsExactly(4, 1, 0, 0);
  }

  /** All the rows of the web but one are guests, who have no number. */
  @ParameterizedTest
  @CsvSource({"'', 29, 36", "'given: {customer: [channel]}, ', 60, 60"})
  void aFewCellsSpeakForTheirGroupInHalfTheWorlds(String field, double least, double most) {
    List<String> lines = new ArrayList<>(List.of("id,channel,customer"));
    IntStream.range(0, 200).forEach(id -> lines.add(id + ",shop" + id % 4 + "," + id % 4));
    IntStream.range(200, 266).forEach(id -> lines.add(id + ",web," + (id < 206 ? "99" : "")));
    Path product =
        new Folder(path)
            .table("t", lines.toArray(String[]::new))
            .product(
                "inputs: {t: {key: [id], "
                    + field
                    + "checks: [{type: fullness, column: customer}]}}");

    assertThat(gained(product, "customer = 99")).isBetween(least - 1e-9, most + 1e-9);
  }

  @Test
  void splitDeclinesAnOpenReadingAndSaysWhy() {
    Path product = product(SUM.formatted(""), "9,20,2,25,1,York,1");

    Cli run = Cli.run("assess", product, "--method", "split");

    assertThat(run.code()).isNotZero();
    assertThat(run.out() + run.err()).contains("adds_up leaves open which cell is wrong");
    assertThat(Cli.json("assess", product, "--worlds", 6).port().get("method").asText())
        .isEqualTo("worlds");
  }

  private Path allOpen() {
    return product(
        String.join(
            ", ",
            SUM.formatted(""),
            CITY.formatted(", name: city"),
            "{type: unique, name: once}",
            "{type: reference, column: parent, to: p.id, name: orphan}"),
        "4,20,2,25,1,York,1",
        "5,10,1,11,2,Bath,1",
        "6,10,1,11,2,Leeds,1",
        "7,10,1,11,1,York,7",
        "8,10,1,11,1,York,1",
        "8,20,2,22,1,York,1");
  }

  @Test
  void worldsAndRerunTakeTheSameReadings() {
    Path product = allOpen();
    String sql =
        "SELECT city, net, tax, count(p.id) AS n FROM t LEFT JOIN p ON p.id = parent GROUP BY 1, 2,"
            + " 3";

    JsonNode worlds = port(product, sql, "--method", "worlds");

    assertThat(Cli.counts(port(product, sql, "--method", "rerun")))
        .containsExactly(Cli.counts(worlds), within(1e-9));
    assertThat(worlds.get("quality").asDouble()).isStrictlyBetween(0.0, 1.0);
  }

  /** Of nine rows, one is extra, two are different, and the orphan is in half the worlds. */
  @Test
  void blameGivesEachCheckItsReadings() {
    Map<String, Double> gains = new HashMap<>();
    Cli.json("blame", allOpen(), "--worlds", 6)
        .tree()
        .get("checks")
        .forEach(check -> gains.put(check.get("name").asText(), check.get("gain").asDouble()));

    assertThat(gains.get("adds_up")).isCloseTo(1 / 9.0, within(1e-9));
    assertThat(gains.get("city")).isCloseTo(1 / 9.0, within(1e-9));
    assertThat(gains.get("orphan")).isCloseTo(0.5 / 9, within(1e-9));
    assertThat(gains.get("once")).isCloseTo(5.5 / 8 - 5.5 / 9, within(1e-9));
  }
}
