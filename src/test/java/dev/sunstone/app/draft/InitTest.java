package dev.sunstone.app.draft;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.JsonSchemas;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init} from a source, and from a contract. */
class InitTest {
  @TempDir Path path;

  @Test
  void theDemosFilesGiveChecksThatFindItsErrors() throws IOException {
    Cli run = init("--source", "models/shop/dirty");
    assertThat(Maps.filterValues(assess().flagged(), flagged -> flagged > 0))
        .as(run.out())
        .isEqualTo(
            Map.of(
                "customers.segment.domain",
                23L,
                "customers.city.dependency",
                3L,
                "orders.amount.fullness",
                53L,
                "orders.amount.domain",
                20L,
                "shipments.days_in_transit.domain",
                23L,
                "shipments.unique",
                28L,
                "shipments.days_in_transit.fullness",
                101L));
    assertThat(written())
        .contains("column: customer_id, to: customers.customer_id", "only rare: 'pending'");
    assertThat(JsonSchemas.faults(Cli.run("schema").out(), written())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB", "jdbc:sqlite:", "jdbc:duckdb:"})
  void aCatalogueGivesKeysAndItsViewsArePorts(String database) throws IOException {
    String[] tables = {
      "CREATE TABLE parent (a int, b int, PRIMARY KEY (a, b))",
      "CREATE TABLE child (id int PRIMARY KEY, x int NOT NULL, y int, FOREIGN KEY (x, y) REFERENCES"
          + " parent"
          + (database.contains("sqlite") ? ")" : " (a, b))"),
      "CREATE VIEW shown AS SELECT id, x FROM child"
    };
    String url =
        database.startsWith("jdbc:")
            ? database + Path.of("").toAbsolutePath().relativize(path.resolve("shop.db"))
            : Server.valueOf(database).create(tables).readerUrl();
    if (database.startsWith("jdbc:")) {
      Folder.execute(url, tables);
    }

    Cli run = init("--source", url);

    assertThat(written())
        .contains("key: [a, b]", "{type: reference, column: [x, y], to: [parent.a, parent.b]}")
        .doesNotContain("fullness");
    if (!database.startsWith("jdbc:")) {
      assertThat(written() + run.out())
          .contains("password=${SUNSTONE_PASSWORD}")
          .doesNotContain(Server.password());
    }
    assertThat((database.startsWith("jdbc:") ? assess() : assess("--source", url)).ports())
        .containsOnlyKeys("shown");
  }

  @Test
  void aColumnOfNoDeclaredTypeInSqliteHasThatOfItsValues() {
    String url = "jdbc:sqlite:" + path.resolve("t.db");
    Folder.execute(
        url,
        "CREATE TABLE t (id, note, n)",
        "INSERT INTO t VALUES (9007199254740993, 'hi', 3), (9007199254740992, NULL, 5)");
    assertThat(init("--source", url).out()).doesNotContain("Left out");
    assertThat(
            assess("--sql", "SELECT DISTINCT id FROM t WHERE n / 2 = 1 OR note IS NULL")
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void oddNamesAndValuesReadBackAndABadFileIsLeftOut() {
    List<String> values = List.of("NO", "it's: #1", "\"a\nb\"", "007", "[ж]");
    new Folder(path)
        .table(
            "odd: 'one'",
            Stream.concat(
                    Stream.of("null,\"a \"\"b\"\"\""),
                    IntStream.range(0, 60)
                        .mapToObj(i -> i + "," + (i == 7 ? "unknown" : values.get(i % 5))))
                .toArray(String[]::new))
        .table("days", "day", "01/02/2026");
    assertThat(init("--source", path.resolve("data")).out())
        .contains("- table days:", "dateFormat");
    assertThat(assess().flagged()).hasSize(2).containsEntry("odd: 'one'.a \"b\".domain", 1L);
  }

  @Test
  void sureChecksAreWrittenAndDoubtfulOnesAreComments() throws IOException {
    Random random = new Random(1);
    List<String> trips =
        new ArrayList<>(List.of("trip_id,PULocationID,payment,fare,tip,miles,plate,note,full"));
    for (int i = 0; i < 1000; i++) {
      trips.add(
          Joiner.on(',')
              .join(
                  i,
                  i < 3 ? 99 : i % 10,
                  i < 40 ? "Csah" : i == 40 ? "Voucher" : i % 2 == 0 ? "Cash" : "Card",
                  (i < 5 ? 1000 : 1) * (10 + random.nextInt(20)),
                  Math.round(100 * Math.exp(2 * random.nextGaussian())) + 1,
                  i % 7 + (i < 6 ? " mi" : ""),
                  "AB-" + (100 + i) + (i < 7 ? " (towed)" : ""),
                  i % 3 == 0 ? "" : "note " + random.nextInt(),
                  "Class " + (i < 11 ? "D" : random.nextBoolean() ? "A" : "B")));
    }
    new Folder(path)
        .table("trips", trips.toArray(String[]::new))
        .table(
            "zone_lookup",
            Stream.concat(
                    Stream.of("LocationID"), IntStream.range(0, 10).mapToObj(Integer::toString))
                .toArray(String[]::new));
    init("--source", path.resolve("data"));

    assertThat(Maps.filterKeys(assess().flagged(), name -> !name.endsWith("unique")))
        .isEqualTo(
            Map.of(
                "trips.PULocationID.reference",
                3L,
                "trips.payment.domain",
                40L,
                "trips.fare.domain",
                5L,
                "trips.miles.domain",
                6L,
                "trips.plate.domain",
                7L));
    assertThat(written())
        .contains("# - {type: fullness, column: note}  # Doubtful: 33% are empty today");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DECIMAL(12, 2) | qty * price            | total = qty * price
          DECIMAL(12, 2) | price + "order"        | total = price + "order"
          DOUBLE         | qty * price            | abs(total - (qty * price)) <= 0.0051
          DECIMAL(12, 2) | round(price * rate, 2) | abs(total - (price * rate)) <= 0.0051
          DECIMAL(12, 2) | price                  |
          DECIMAL(12, 2) | 0                      |
          """)
  void aFormulaThatNearlyHoldsIsACheck(String type, String total, String condition)
      throws IOException {
    String url = "jdbc:duckdb:" + path.resolve("t.db");
    Folder.execute(
        url,
        """
        CREATE TABLE t AS SELECT *, CAST(%s + CASE WHEN id %% 50 = 7 THEN 3 ELSE 0 END AS %s) AS total
        FROM (SELECT i AS id, 1 + i %% 3 AS qty, CAST(10 + hash(i) %% 4000 / 100 AS DECIMAL(9, 2)) AS price,
          5 + hash(i, 1) %% 9 AS "order", CAST(0.5 + hash(i, 2) %% 300 / 1000 AS DECIMAL(4, 3)) AS rate,
          0 AS zero, 1 AS one, CAST(i = 9 AS int) AS nearly_zero FROM range(300) r(i))
        """
            .formatted(total, type));
    init("--source", url);

    if (condition == null) {
      assertThat(written()).doesNotContain("consistency");
    } else {
      assertThat(written()).containsOnlyOnce("consistency").contains(DraftCheck.yaml(condition));
      assertThat(Maps.filterKeys(assess().flagged(), name -> name.endsWith("consistency")).values())
          .containsExactly(6L);
      assertThat(JsonSchemas.faults(Cli.run("schema").out(), written())).isEmpty();
    }
  }

  /** Invoices have five lines, and one in 40 shares its minute with the one before. */
  @ParameterizedTest
  @CsvSource({"0, ''", "4, invoice"})
  void aDependencyThatIsACoincidenceIsNotWritten(int wrongLines, String determinant)
      throws IOException {
    String url = "jdbc:duckdb:" + path.resolve("t.db");
    Folder.execute(
        url,
        """
        CREATE TABLE t AS SELECT i AS id, TIMESTAMP '2026-01-01' + to_minutes(n - (n %% 40 = 1)::int) AS sold,
          n AS invoice, ['Chile', 'France', 'Japan', 'Kenya'][1 + (n + (i %% 500 = 77 AND i < 500 * %d)::int) %% 4] AS country
        FROM (SELECT i, i // 5 AS n FROM range(3000) r(i))
        """
            .formatted(wrongLines));
    init("--source", url);

    assertThat(written().lines().filter(line -> line.contains("dependency")))
        .hasSize(determinant.isEmpty() ? 0 : 1)
        .allMatch(line -> line.contains("column: country, determinedBy: [" + determinant + "]"));
  }

  @Test
  void aCheckThatNoPortCouldFeelIsLeftOut() {
    String url = "jdbc:duckdb:" + path.resolve("t.db");
    Folder.execute(
        url,
        "CREATE TABLE t AS SELECT i AS id, nullif(i, 1) AS shown, nullif(i, 2) AS hidden FROM"
            + " range(50) r(i)",
        "CREATE VIEW v AS SELECT id, shown FROM t");

    assertThat(init("--source", url).out()).contains("column: hidden}: no port reads that column");
    assertThat(assess().flagged()).containsOnlyKeys("t.unique", "t.shown.fullness");
  }

  @Test
  void aFileIsReplacedOnlyWhenAsked() throws IOException {
    new Folder(path).table("t", "id", "1").write("product.yaml", "mine");
    assertThat(
            Cli.run(
                    "init",
                    "--source",
                    path.resolve("data"),
                    "--output",
                    path.resolve("product.yaml"))
                .err())
        .contains("--force");
    assertThat(written()).isEqualTo("mine");
    init("--source", path.resolve("data"), "--force");
    assertThat(written()).contains("source: data");
  }

  /** Each of the last rows breaks one rule. */
  @ParameterizedTest
  @CsvSource({
    "v3.1.0, 'exclusiveMinimum: 0', 'metric: invalidValues, mustBe: 0, arguments: {validValues: [a,"
        + " NO]}'",
    "v3.0.2, 'minimum: 0, exclusiveMinimum: true', 'rule: validValues, validValues: [a, NO]'"
  })
  void aContractsRulesFlagWhatBreaksThem(String version, String bound, String values) {
    Path contract =
        new Folder(path)
            .table("shop_1", "code", "7")
            .table(
                "sale",
                "id,n,zip,kind,shop",
                "1,9,12345,NO,7",
                "1,9,12345,NO,7",
                "2,,12345,a,7",
                "3,0,12345,a,7",
                "4,11,12345,a,7",
                "5,8,12345,a,7",
                "6,1,9999,a,7",
                "7,1,123456,a,7",
                "8,1,12345,b,7",
                "9,1,12345,a,8")
            .write(
                "c.odcs.yaml",
                """
                apiVersion: %s
                kind: DataContract
                schema:
                  - {name: shops, physicalName: shop_1, properties: [{name: number, physicalName: code}]}
                  - name: sale
                    quality: [{metric: rowCount, mustBeGreaterThan: 1}]
                    properties:
                      - {name: id, primaryKey: true}
                      - {name: gone, required: true}
                      - name: n
                        required: true
                        unique: true
                        logicalTypeOptions: {%s, maximum: 10}
                        quality:
                          - {type: sql, query: "SELECT COUNT(*) FROM ${object} s WHERE s.${property} = 8", mustBe: 0}
                          - {type: sql, query: SELECT COUNT(*) FROM sale WHERE n = 1, mustBeGreaterThan: 0}
                          - {type: sql, query: SELECT COUNT(*) FROM sale WHERE nosuch(n), mustBe: 0}
                      - {name: zip, logicalType: string, logicalTypeOptions: {pattern: '23', maxLength: 5, format: zip}}
                      - {name: kind, quality: [{%s}, {type: custom, engine: soda, implementation: x}]}
                      - {name: shop, relationships: [{to: shops.number}]}
                """
                    .formatted(version, bound, values));

    Cli run = init("--from", contract, "--source", path.resolve("data"));

    assertThat(assess().flagged())
        .hasSize(10)
        .allSatisfy(
            (name, flagged) ->
                assertThat(flagged).as(name).isEqualTo(name.equals("sale.n.unique") ? 4 : 1));
    assertThat(run.out().lines().filter(line -> line.startsWith("- "))).hasSize(6);
    assertThat(run.out())
        .contains("sale.gone", "does not say", "nosuch", "format on", "soda", "rowCount");
  }

  private Cli init(Object... options) {
    Cli run = Cli.run("init", "--output", path.resolve("product.yaml"), options);
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }

  private Cli assess(Object... options) {
    Cli run = Cli.json("assess", path, "--worlds", 2, options);
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }

  private String written() throws IOException {
    return Files.readString(path.resolve("product.yaml"));
  }
}
