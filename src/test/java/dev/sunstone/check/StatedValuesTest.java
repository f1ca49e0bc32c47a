package dev.sunstone.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the checks state of a flagged cell is its value in every world. */
class StatedValuesTest {
  private static final String FORMULA =
      "{type: consistency, column: total, condition: total = qty * price}";
  private static final String BOOKED = "(SELECT booked FROM ledger l WHERE l.id = t.id)";

  @TempDir Path path;

  /** The last row is in truth 7, 11, 77, 3, 80, and no other row has any of those values. */
  private Path product(String last, String... checks) {
    return new Folder(path)
        .table(
            "t",
            "id,qty,price,total,tax,gross",
            "1,1,10,10,1,11",
            "2,2,10,20,2,22",
            "3,4,5,20,2,22",
            "9," + last)
        .table("ledger", "id,booked", "1,10", "2,20", "9,77")
        .product(
            "inputs:\n  t:\n    key: [id]\n    checks:\n      - "
                + String.join("\n      - ", checks)
                + "\n");
  }

  private static String consistency(String column, String condition) {
    return "{type: consistency, column: %s, condition: \"%s\"}".formatted(column, condition);
  }

  private static String fullness(String column) {
    return "{type: fullness, column: " + column + "}";
  }

  /** The chance that the last row meets a condition in truth, which it does not today. */
  private static double chance(Path product, String condition, Object... options) {
    return Cli.json(
            "assess",
            product,
            "--worlds",
            4,
            "--sql",
            "SELECT id FROM t WHERE id = 9 AND " + condition,
            options)
        .port()
        .get("missed")
        .asDouble(Double.NaN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "total = qty * price",
        "qty BETWEEN 1 AND 9 AND (t.price * qty = t.total)",
        "NOT (total <> qty * price OR qty < 0)",
        "abs(total - qty * price) <= 0.5",
        "total + tax = gross",
        "total = " + BOOKED
      })
  void aConditionStatesAValueThatSplitTakesExactly(String condition) {
    Path product = product("7,11,5,3,80", consistency("total", condition));

    assertThat(chance(product, "total = 77", "--method", "split")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7,11,,3,80 | total | total = qty * price | 77",
        ",11,77,3,80 | qty | total = qty * price | 7",
        "7,11,77,,80 | tax | abs(gross - total - tax) < 0.5 | 3"
      })
  void itServesACellThatAnotherCheckFlags(String last, String column, String condition, int truth) {
    Path product = product(last, consistency("total", condition), fullness(column));

    assertThat(chance(product, column + " = " + truth, "--method", "worlds")).isEqualTo(1);
  }

  @Test
  void aBoundOnTheSizeStatesNothing() {
    Path product = product("7,11,500,3,80", consistency("total", "abs(total) <= 100"));

    assertThat(chance(product, "total = 20")).isCloseTo(2 / 3.0, within(1e-9));
  }

  @Test
  void aSumOfFloatsIsSolvedToTheLastDigit() {
    Path product =
        new Folder(path)
            .table(
                "t",
                "id,a,b,c",
                "1,1.5,1.0,2.5",
                "9,0.3,,0.9000000000000001",
                "2,0.5,0.25,0.75",
                "3,0.1,,0.4")
            .product(
                "inputs: {t: {key: [id], types: {a: DOUBLE, b: DOUBLE, c: DOUBLE}, checks: [%s, %s]}}"
                    .formatted(consistency("c", "a + b = c"), fullness("b")));

    assertThat(chance(product, "abs(b - 0.6) < 1e-9")).isEqualTo(1);
  }

  @Test
  void oneRepairFeedsTheNext() {
    Path product =
        product(
            "7,11,5,3,", consistency("gross", "gross = total + tax"), fullness("gross"), FORMULA);

    assertThat(chance(product, "total = 77 AND gross = 80")).isEqualTo(1);
  }

  @Test
  void aLedgerGivesTheTotalAndThatGivesItsLostPart() {
    Path product =
        product(",11,5,3,80", FORMULA, fullness("qty"), consistency("total", "total = " + BOOKED));

    assertThat(chance(product, "total = 77 AND qty = 7")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"learned", "marginal"})
  void shouldBeAppliesUnderEveryPrior(String prior) {
    Path product = product("-7,11,77,3,80", "{type: domain, column: qty, min: 1, shouldBe: -qty}");

    assertThat(chance(product, "qty = 7", "--prior", prior, "--method", "split")).isEqualTo(1);
    assertThat(chance(product, "qty = 7", "--prior", prior, "--method", "rerun")).isEqualTo(1);
  }

  @Test
  void thePapersPriorReadsNoCondition() {
    assertThat(chance(product("7,11,5,3,80", FORMULA), "total = 20", "--prior", "marginal"))
        .isCloseTo(2 / 3.0, within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(strings = {"qty + 1", "\"NULLIF(qty, -7)\""})
  void aShouldBeThatFailsOrIsNullGivesWayToADraw(String shouldBe) {
    Path product =
        product("-7,11,77,3,80", "{type: domain, column: qty, min: 1, shouldBe: " + shouldBe + "}");

    assertThat(chance(product, "qty = 4")).isCloseTo(1 / 3.0, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "qty + | (?i).*syntax.*",
        "nothing | .*nothing.*",
        "'seven' | .*gives VARCHAR, and column qty is.*",
        "(SELECT booked FROM ledger) | (?i).*more than one row.*",
        "max(qty) OVER () | (?i).*window.*"
      })
  void aFaultyShouldBeIsAnErrorAtItsLine(String shouldBe, String message) {
    Path product =
        product(
            "-7,11,77,3,80",
            "{type: fullness, column: qty, shouldBe: '1'}",
            "{type: domain, column: qty, min: 1, shouldBe: \"" + shouldBe + "\"}");

    Cli run = Cli.run("assess", product, "--sql", "SELECT sum(qty) FROM t");

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err() + run.out()).contains("product.yaml:7").matches("(?s)" + message);
  }

  @Test
  void aStatedKeyMayBeOneThatAnotherRowHasToday() {
    Path product =
        new Folder(path)
            .table("t", "id,ref", "1,2", "2,1", "3,3")
            .product("inputs: {t: {key: [id], checks: [" + consistency("id", "id = ref") + "]}}");

    JsonNode port = Cli.json("assess", product, "--sql", "SELECT id FROM t").port();

    assertThat(Cli.counts(port)).containsExactly(3, 0, 0, 0);
  }

  @Test
  void aGroupWithNoVoterLeavesATraceItsWeight() {
    List<String> lines = new ArrayList<>(List.of("id,zip,city", "9,99,Brimingham"));
    List<String> cities = List.of("Birmingham", "Leeds", "York", "Plymouth");
    IntStream.range(10, 30).forEach(id -> lines.add(id + "," + id % 4 + "," + cities.get(id % 4)));
    Path product =
        new Folder(path)
            .table("t", lines.toArray(String[]::new))
            .product(
                "inputs: {t: {key: [id], checks: [{type: domain, column: city, values: %s}, {type: dependency, column: city, determinedBy: [zip]}]}}"
                    .formatted(cities));

    assertThat(chance(product, "city = 'Birmingham'")).isGreaterThan(0.9);
  }
}
