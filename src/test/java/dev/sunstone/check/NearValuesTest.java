package dev.sunstone.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dirt that keeps a trace of the truth. */
class NearValuesTest {
  private static final List<String> CITIES =
      List.of("Birmingham", "Leeds", "Newcastle", "Plymouth", "York");
  private static final String IN_LIST = "{type: domain, column: v, values: " + CITIES + "}";

  @TempDir Path path;

  /** The odd cells have the ids from 1000 on. */
  private Path product(IntFunction<Object> usual, List<?> odd, String input, String condition) {
    List<String> lines = new ArrayList<>(List.of("id,v"));
    IntStream.range(0, 200).forEach(id -> lines.add(id + "," + usual.apply(id)));
    Ord.forEach(odd, (cell, i) -> lines.add(1000 + i + "," + cell));
    return new Folder(path)
        .table("t", lines.toArray(String[]::new))
        .product(
            "inputs: {t: {key: [id], %s}}\noutputs: {p: {sql: \"SELECT id FROM t WHERE id >= 1000 AND %s\"}}"
                .formatted(input, condition));
  }

  private static double missed(Path product, Object... options) {
    return Cli.json("assess", product, options).port().get("missed").asDouble();
  }

  private Path cities(String odd, String condition) {
    return product(
        id -> CITIES.get(id % CITIES.size()), List.of(odd), "checks: [" + IN_LIST + "]", condition);
  }

  @ParameterizedTest
  @CsvSource({
    "Brimingham, Birmingham",
    "Birmigham, Birmingham",
    "'Leeds ', Leeds",
    "YORK, York",
    "Plymouth UK, Plymouth"
  })
  void aSpoiltTextIsMostLikelyItsNeighbour(String odd, String truth) {
    Path product = cities(odd, "v = '" + truth + "'");

    assertThat(missed(product)).isBetween(0.95, 0.999);
    assertThat(missed(product, "--method", "worlds", "--worlds", 200)).isBetween(0.93, 1.0);
    assertThat(missed(product, "--prior", "marginal")).isCloseTo(0.2, within(1e-9));
  }

  @Test
  void aTextWithNoTraceKeepsTheWholePrior() {
    assertThat(missed(cities("Somewhere else", "v = 'York'"))).isCloseTo(0.2, within(1e-9));
  }

  @Test
  void aPlaceholderIsNullUnlessThatWouldFailACheck() {
    assertThat(missed(cities("N/A", "v IS NULL"))).isGreaterThan(0.95);
    assertThat(
            missed(
                product(
                    id -> CITIES.get(id % 5),
                    List.of("N/A"),
                    "checks: [{type: fullness, column: v}, " + IN_LIST + "]",
                    "v IS NULL")))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          types: {v: varchar}, checks: [{type: domain, column: v, pattern: '[0-9.]+'}] | v = '12'
          types: {v: integer}                                                          | v = 12
          """)
  void aNumberLosesItsUnitThoughNoOtherCellHoldsIt(String input, String condition) {
    assertThat(missed(product(id -> 16 + id % 3, List.of("12.0 oz"), input, condition)))
        .isGreaterThan(0.95);
  }

  @Test
  void centsAreDollarsOnlyIfTheyAreSpreadAsTheOthersAre() {
    String input = "checks: [{type: domain, column: v, max: 100}]";
    String isItsHundredth = "v = 10.5 + (id - 1000) * %d";
    IntFunction<List<Integer>> cents =
        step -> IntStream.range(0, 40).mapToObj(i -> 1050 + 100 * step * i).toList();

    assertThat(
            missed(
                product(id -> 10.25 + id % 80, cents.apply(2), input, isItsHundredth.formatted(2))))
        .isGreaterThan(37);
    assertThat(
            missed(
                product(id -> 10.25 + id % 80, cents.apply(0), input, isItsHundredth.formatted(0))))
        .isZero();
  }

  @Test
  void inPostgres() throws Exception {
    inServer(Server.POSTGRES);
  }

  @Test
  void inSpark() throws Exception {
    inServer(Server.SPARK);
  }

  private void inServer(Server server) throws Exception {
    List<String> lines = new ArrayList<>(List.of("id,city,amount"));
    IntStream.range(0, 200)
        .forEach(id -> lines.add(id + "," + CITIES.get(id % 5) + "," + (10.25 + id % 80)));
    IntStream.range(0, 20)
        .forEach(
            i ->
                lines.add(
                    1000
                        + i
                        + ","
                        + (i % 2 == 0 ? "Brimingham," : "Birmingham UK,")
                        + (1050 + 400 * i)));
    Path product =
        new Folder(path)
            .table("t", lines.toArray(String[]::new))
            .product(
                "inputs: {t: {key: [id], checks: [%s, {type: domain, column: amount, max: 100}]}}\n"
                        .formatted(IN_LIST.replace("v,", "city,"))
                    + "outputs: {p: {sql: \"SELECT id FROM t WHERE city = 'Birmingham' AND amount ="
                    + " 10.5 + (id - 1000) * 4\"}}");

    assertThat(missed(ServerCopy.of(server, product, path), "--worlds", 16)).isBetween(17.5, 20.0);
  }
}
