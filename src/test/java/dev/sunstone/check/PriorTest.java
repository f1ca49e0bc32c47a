package dev.sunstone.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.base.Joiner;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The learned prior, on tables in which one other column settles each lost value. */
class PriorTest {
  @TempDir Path path;

  /**
   * Only rows that truly pass `y > 0` lose their value, so 40 rows are missed, and the marginal
   * expects few.
   */
  @ParameterizedTest
  @CsvSource({"kind, kind", "gone, null(gone)", "size, range(size)"})
  void findsWhatPredictsTheValueAndCanBePinned(String cause, String chosen) {
    Path product = table(cause, "");

    Cli learned = Cli.json("assess", product);

    assertThat(learned.tree().at("/priors/0/given").toString()).isEqualTo("[\"" + chosen + "\"]");
    assertThat(learned.port().get("missed").asDouble()).isCloseTo(40, within(1.5));
    assertThat(Cli.json("assess", product, "--prior", "marginal").port().get("missed").asDouble())
        .isLessThan(12);
    assertThat(
            Cli.counts(
                Cli.json(
                        "assess",
                        table(cause, "given: {y: [\"" + chosen + "\"]}"),
                        "--prior",
                        "marginal")
                    .port()))
        .containsExactly(Cli.counts(learned.port()), within(1e-9));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SPARK"})
  void learnsTheSameInPlace(Server server) throws Exception {
    Cli run = Cli.json("assess", ServerCopy.of(server, table("size", ""), path), "--worlds", 8);

    assertThat(run.tree().at("/priors/0/given").toString()).isEqualTo("[\"range(size)\"]");
    assertThat(run.port().get("missed").asDouble()).isCloseTo(40, within(2.0));
  }

  /**
   * One of ten kinds has y = 1 and loses it in 2,000 rows. A key with a wide gap gives no windows.
   */
  @ParameterizedTest
  @ValueSource(strings = {"i", "CASE WHEN i < 300000 THEN i ELSE i + 100000000 END"})
  void learnsFromAPartOfALargeTable(String key) {
    String url = "jdbc:duckdb:" + path.resolve("large.duckdb");
    Folder.execute(
        url,
        """
        CREATE TABLE t AS SELECT %s AS id, i %% 10 AS kind, hash(i) %% 7 AS noise,
          CASE WHEN i %% 10 > 0 THEN 0 WHEN i %% 300 > 0 THEN 1 END AS y FROM range(600000) AS r(i)
        """
            .formatted(key));
    Path product =
        new Folder(path).product("inputs: {t: {key: [id], checks: [{type: fullness, column: y}]}}");

    Cli run =
        Cli.json(
            "assess",
            product,
            "--source",
            url,
            "--sql",
            "SELECT id FROM t WHERE y > 0",
            "--worlds",
            8);

    assertThat(run.tree().at("/priors/0/given").toString()).isEqualTo("[\"kind\"]");
    assertThat(Cli.counts(run.port())).containsExactly(58_000, 0, 2_000, 0);
  }

  /** In rows below 100, y is 1, and 40 of them lose it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "i",
        "TIME '00:00' + to_minutes(i)",
        "CAST(CASE WHEN i < 100 THEN 'NaN' WHEN i % 2 = 0 THEN '1' END AS DOUBLE)"
      })
  void learnsFromTheKeyATimeAndNan(String telling) {
    boolean isKey = telling.equals("i");
    Cli run =
        assessTable(
            "SELECT %s AS id, %s AS x, CASE WHEN i >= 100 THEN 0 WHEN i %% 5 > 1 THEN 1 END AS y FROM range(800) r(i)"
                .formatted(isKey ? "i" : "hash(i)", isKey ? "0" : telling),
            "{type: fullness, column: y}");
    assertThat(run.port().get("missed").asDouble()).isCloseTo(40, within(2.0));
  }

  @Test
  void warnsOfCellsThatNoRowCanStandFor() {
    String select =
        "SELECT i AS id, i % 4 AS shop, CASE WHEN i % 4 > 0 THEN i % 7 END AS y FROM range(400)"
            + " r(i)";
    assertThat(assessTable(select, "{type: fullness, column: y}").warnings())
        .containsExactly("whole-group-flagged");
  }

  @Test
  void aCellThatNoOtherRowFitsTakesWhatItsCheckStates() {
    Cli run =
        assessTable(
            "SELECT i AS id, i * i AS x, CASE WHEN i % 9 > 0 THEN i * i ELSE -1 END AS y FROM"
                + " range(400) r(i)",
            "{type: consistency, column: y, condition: y = x}");
    assertThat(run.warnings()).isEmpty();
    assertThat(run.tree().at("/cells/stated").asInt()).isEqualTo(45);
  }

  @Test
  void aColumnPastTheSampledOnesIsWarnedOfAndCanBeGiven() {
    String select =
        "SELECT i AS id, %s, i AS late, CASE WHEN i >= 100 THEN 0 WHEN i %% 5 > 1 THEN 1 END AS y FROM range(800) r(i)"
            .formatted(IntStream.range(0, 200).mapToObj(i -> "0 AS c" + i).collect(joining(", ")));
    assertThat(assessTable(select, "{type: fullness, column: y}").warnings())
        .containsExactly("wide-table");
    assertThat(
            assessTable(select, "{type: fullness, column: y}", "given: {y: [range(late)]}")
                .port()
                .get("missed")
                .asDouble())
        .isCloseTo(40, within(2.0));
  }

  @Test
  void staysWithTheMarginalWhenNothingHelps() {
    Path product = table("nothing", "");

    Cli run = Cli.json("assess", product);

    assertThat(run.tree().at("/priors/0/given")).isEmpty();
    assertThat(run.port()).isEqualTo(Cli.json("assess", product, "--prior", "marginal").port());
  }

  /** Row 4 was paid on day 25 or later, and the only such day that others were paid on is 30. */
  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds", "rerun", "postgres"})
  void avoidsValuesThatWouldFailTheCellsChecks(String method) throws Exception {
    Path product =
        new Folder(path)
            .table("t", "id,placed,paid", "1,1,2", "2,3,10", "3,5,30", "4,25,7")
            .product(
                """
                inputs:
                  t: {key: [id], checks: [{type: consistency, column: paid, condition: paid >= placed}]}
                outputs:
                  late: {sql: SELECT id FROM t WHERE paid > 20}
                """);

    Cli run =
        method.equals("postgres")
            ? Cli.json("assess", ServerCopy.of(Server.POSTGRES, product, path))
            : Cli.json("assess", product, "--method", method, "--worlds", 8);

    assertThat(Cli.counts(run.port())).containsExactly(1, 0, 1, 0);
  }

  @Test
  void aDependencyGivesItsDeterminants() {
    Path product =
        new Folder(path)
            .table("t", "id,zip,city", "1,1,A", "2,1,A", "3,1,X", "4,2,B", "5,3,C")
            .product(
                "inputs:\n"
                    + "  t: {key: [id], checks: [{type: dependency, column: city, determinedBy:"
                    + " [zip]}]}");

    assertThat(
            Cli.counts(
                Cli.json("assess", product, "--sql", "SELECT id FROM t WHERE city = 'A'").port()))
        .containsExactly(2, 0, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({"Oct-20, true", "10-20, false"})
  void warnsOfAnAllowedValueThatNoCleanCellHolds(String first, boolean warns) {
    List<String> lines = new ArrayList<>(List.of("band", first));
    IntStream.range(0, 60).forEach(i -> lines.add(List.of("0-10", "Oct-20", "20-30").get(i % 3)));
    Path product =
        new Folder(path)
            .table("t", lines.toArray(String[]::new))
            .product(
                "inputs:\n"
                    + "  t: {checks: [{type: domain, column: band, values: [0-10, 10-20,"
                    + " 20-30]}]}");

    assertThat(
            Cli.json("assess", product, "--sql", "SELECT band FROM t")
                .err()
                .contains("no unflagged cell holds `10-20`"))
        .isEqualTo(warns);
  }

  /**
   * A quarter of 800 rows have y = 1, of which 40 lose it. The cause tells those rows from the
   * rest.
   */
  private Path table(String cause, String given) {
    Random random = new Random(1);
    List<String> lines = new ArrayList<>(List.of("id,noise,kind,gone,size,y"));
    for (int id = 0; id < 800; id++) {
      boolean isOne = id % 4 == 0;
      Predicate<String> tells = column -> column.equals(cause) ? isOne : random.nextInt(4) == 0;
      lines.add(
          Joiner.on(',')
              .join(
                  id,
                  random.nextInt(50),
                  tells.test("kind") ? "a" : "bcd".charAt(random.nextInt(3)),
                  tells.test("gone") ? "" : "code" + id,
                  random.nextInt(100_000) + (tells.test("size") ? 0 : 100_000),
                  id % 20 == 0 ? "" : isOne ? 1 : 0));
    }
    return new Folder(path)
        .table("t", lines.toArray(String[]::new))
        .product(
            """
            inputs:
              t:
                key: [id]
                checks: [{type: fullness, column: y}]
                %s
            outputs:
              ones: {sql: SELECT id FROM t WHERE y > 0}
            """
                .formatted(given));
  }

  private Cli assessTable(String select, String check, String... fields) {
    String url = "jdbc:duckdb:" + path.resolve("t.duckdb");
    Folder.execute(url, "CREATE OR REPLACE TABLE t AS " + select);
    Path product =
        new Folder(path)
            .product(
                "inputs: {t: {key: [id], checks: [%s], %s}}"
                    .formatted(check, String.join(", ", fields)));
    return Cli.json("assess", product, "--source", url, "--sql", "SELECT id FROM t WHERE y > 0");
  }
}
