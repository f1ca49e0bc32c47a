package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be followed fails every gate, and casts no doubt where nothing is flagged. */
class DoubtsTest {
  private static final String STORED_PORT =
      """
      inputs: {raw: {key: [id], checks: [{type: fullness, column: amount}]}}
      outputs:
        stg: {sql: "SELECT id, amount FROM raw"}
        revenue: {sql: SELECT sum(amount) AS total FROM stg, %s}
        above: {sql: SELECT total FROM revenue}
        ids: {sql: SELECT id FROM raw}
      """;
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, amount INT, note TEXT); INSERT INTO t VALUES (1, 10,"
          + " 'a'), (2, %s, 'b');";
  private static final String CHECKED =
      "inputs: {t: {checks: [{type: fullness, column: amount}]}%s}\n";

  @TempDir Path path;

  private Path storedPort(String second, String gate) {
    return new Folder(path)
        .table("raw", "id,amount", "1,10", second)
        .table("stg", "id,amount", "1,10", second)
        .product(STORED_PORT.formatted(gate));
  }

  @Test
  void aPortInDoubtHasNoQualityAndNeitherHaveItsReaders() {
    Cli run = Cli.json("assess", storedPort("2,", ""));

    assertThat(run.code()).isZero();
    assertThat(run.doubts("revenue")).containsExactly("port-shadowed");
    assertThat(run.doubts("above")).containsExactly("port-shadowed");
    assertThat(run.doubts("ids")).isEmpty();
    assertThat(
            Stream.of(
                    "/quality",
                    "/interval",
                    "/ports/1/quality",
                    "/ports/1/interval",
                    "/ports/1/columns/0/relativeError")
                .map(run.tree()::at))
        .allMatch(JsonNode::isNull);
    assertThat(run.ports().get("stg").get("quality").asDouble()).isEqualTo(0.5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "failUnder: 0 | --seed 1",
        "maxError: {total: 100%} | --seed 1",
        "weight: 1 | --fail-under 0",
        "weight: 1 | --strict"
      })
  void everyGateFailsOnlyWhileSomethingIsFlagged(String gate, String options) {
    Cli doubted = Cli.run("assess", storedPort("2,", gate), options.split(" "));

    assertThat(doubted.code()).isOne();
    assertThat(doubted.err()).contains("in doubt");
    assertThat(Cli.run("assess", path, options.split(" "), "--format", "junit").out())
        .contains("<failure");
    assertThat(Cli.run("assess", storedPort("2,20", gate), options.split(" ")).code()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "assess text",
        "assess markdown",
        "assess html",
        "assess junit",
        "explain text",
        "blame text",
        "figures text",
        "rows text",
        "contract text"
      })
  void everyReportSaysThatItCannotTell(String command) {
    Cli run =
        Cli.run(
            command.split(" ")[0],
            storedPort("2,", ""),
            "--port",
            "revenue",
            "--format",
            command.split(" ")[1]);

    assertThat((run.out() + run.err()).replaceAll("(?s)<style.*</style>", ""))
        .containsIgnoringCase("cannot tell")
        .contains("Write ports.stg")
        .doesNotContain("no known damage", "100%", "harmless", "no row wrong");
  }

  @Test
  void noFigureOrVerdictIsGivenInDoubt() {
    Path product = storedPort("2,", "properties: [{unaffectedBy: raw.amount.fullness}]");

    JsonNode figure = Cli.json("figures", product, "--port", "revenue").tree().at("/figures/0");
    assertThat(figure.get("observed").asInt()).isEqualTo(10);
    assertThat(Stream.of("expected", "low", "high").map(figure::get)).allMatch(JsonNode::isNull);
    assertThat(Cli.json("verify", product).tree().at("/properties/0/verdict").asText())
        .isEqualTo("failed");
    assertThat(Cli.json("whatif", product, "--column", "raw.amount").warnings())
        .contains("port-shadowed");
  }

  @Test
  void aJdbcClientIsWarned() throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sunstone:" + storedPort("2,", ""));
        Statement statement = connection.createStatement()) {
      statement.executeQuery("SELECT * FROM revenue");
      assertThat(statement.getWarnings().getMessage()).contains("Cannot tell");
    }
  }

  @Test
  void aPortMayHaveItsOwnInputsName() {
    Path product =
        new Folder(path)
            .table("t", "id,amount", "1,10", "2,")
            .table("u", "id", "1")
            .product(
                CHECKED.formatted("")
                    + "outputs: {u: {sql: 'SELECT * FROM u JOIN t USING (id)'}, n: {sql: SELECT"
                    + " count(*) AS n FROM u}}");

    assertThat(Cli.json("assess", product).doubts("n")).isEmpty();
  }

  @Test
  void aStoredPortThatOnlyItsOwnCheckDamagesIsADoubt() {
    Path product =
        new Folder(path)
            .table("t", "id,amount", "1,10", "2,20")
            .table("total", "s", "30")
            .product(
                "outputs: {total: {sql: SELECT sum(amount) AS s FROM t, checks: [{type: domain,"
                    + " column: s, max: 5}]}, twice: {sql: SELECT 2 * s AS d FROM total}}");

    assertThat(Cli.json("assess", product, "--port", "twice").doubts("twice"))
        .containsExactly("port-shadowed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE MATERIALIZED VIEW v AS SELECT amount FROM t | NULL | view-not-expanded
          CREATE MATERIALIZED VIEW v AS SELECT amount FROM t | 20 |
          CREATE MATERIALIZED VIEW v AS SELECT id * 2 AS amount FROM t | NULL |
          CREATE VIEW w AS TABLE t; CREATE MATERIALIZED VIEW m AS TABLE w; CREATE VIEW v AS TABLE m | NULL | view-not-expanded
          CREATE FUNCTION f() RETURNS SETOF t AS 'SELECT * FROM t' LANGUAGE sql; CREATE MATERIALIZED VIEW v AS SELECT amount FROM f() | NULL | view-not-expanded
          CREATE TABLE v (id INT, amount INT); ALTER TABLE t INHERIT v | NULL | rows-under-two-names
          """)
  void inPostgres(String definition, String amount, String doubt) {
    String url = Server.POSTGRES.create(TABLE.formatted(amount) + definition).readerUrl();
    Cli run =
        Cli.json(
            "assess",
            new Folder(path)
                .product(
                    url,
                    CHECKED.formatted("") + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}"),
            "--fail-under",
            0.5);

    assertThat(run.doubts("p")).isEqualTo(Stream.ofNullable(doubt).toList());
    assertThat(run.code()).isEqualTo(doubt == null ? 0 : 1);
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void aStagedCopyOfAMaterialisedViewIsOneToo() {
    String url =
        Server.POSTGRES
            .create(TABLE.formatted("NULL") + "CREATE MATERIALIZED VIEW v AS TABLE t")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted("")
                    + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}\n"
                    + "stage: {file: copy.duckdb}");
    assertThat(Cli.run("refresh", product).code()).isZero();

    assertThat(
            Cli.json("assess", product, "--source", "jdbc:duckdb:" + path.resolve("copy.duckdb"))
                .doubts("p"))
        .containsExactly("view-not-expanded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          duckdb | SELECT * FROM t | , v: {} | view-not-expanded
          duckdb | SELECT id AS amount FROM t | , v: {} |
          sqlite | SELECT amount + length(zeroblob(0)) AS amount FROM t | | view-not-expanded
          sqlite | SELECT 1 AS amount UNION SELECT length(zeroblob(0)) | |
          duckdb | SELECT 1 AS id, 1 AS amount | , v: {where: id IN (SELECT id FROM t WHERE amount > 5)} | where-reads-flags
          """)
  void aViewThatIsReadAsATable(String engine, String definition, String input, String doubt) {
    String url = "jdbc:" + engine + ":" + path.resolve("shop.db");
    Folder.execute(url, (TABLE.formatted("NULL") + "CREATE VIEW v AS " + definition).split(";"));
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted(Objects.toString(input, ""))
                    + "outputs: {p: {sql: SELECT sum(amount) AS s FROM v}}");

    assertThat(Cli.json("assess", product).doubts("p"))
        .isEqualTo(Stream.ofNullable(doubt).toList());
  }

  @Test
  void anEmptyLoadIsCountedAndItsCellsAreInDoubt() {
    Path product =
        new Folder(path)
            .table("t", "id,amount")
            .product(
                """
                inputs: {t: {key: [id], types: {id: integer, amount: double}, checks: [{type: missing, expected: 4}]}}
                outputs:
                  n: {sql: SELECT count(*) AS n FROM t}
                  total: {sql: SELECT sum(amount) AS s FROM t}
                  large: {sql: SELECT id FROM t WHERE amount > 5}
                """);
    Cli run = Cli.json("assess", product, "--fail-under", 0);

    assertThat(run.code()).isOne();
    assertThat(run.ports().get("n").at("/columns/0/bias").asDouble()).isEqualTo(-1);
    assertThat(run.doubts("total")).containsExactly("rows-unknown");
    assertThat(run.doubts("large")).containsExactly("rows-unknown");
    assertThat(Cli.run("assess", product, "--port", "large", "--fail-under", 0).code()).isOne();
  }

  /** Values just above the largest would seem to leave an error of a thousandth. */
  @Test
  void aFigureOfMadeUpValuesFailsItsMaxError() {
    Path product =
        new Folder(path)
            .table("t", "id,amount", "1,1000", "2,1000")
            .product(
                "inputs: {t: {key: [id], checks: [{type: domain, column: amount, max: 50}]}}\n"
                    + "outputs: {p: {sql: 'SELECT sum(amount) AS s, count(*) AS n FROM t',"
                    + " maxError: {s: 5%, n: 0%}}}");
    Cli run = Cli.json("assess", product);

    assertThat(run.code()).isOne();
    assertThat(run.err())
        .contains("s in port p", "nothing tells its true values")
        .doesNotContain("n in port p");
    assertThat(
            Cli.json("figures", product).tree().findValues("expected").stream()
                .map(JsonNode::toString))
        .containsExactlyInAnyOrder("null", "2");
  }

  @Test
  void aLostConnectionLeavesNoWordThatAllIsWell() {
    String url =
        Server.POSTGRES
            .create(
                TABLE.formatted("NULL")
                    + "CREATE VIEW gone AS SELECT pg_terminate_backend(pg_backend_pid()) AS n")
            .readerUrl();
    Path product =
        new Folder(path)
            .product(
                url,
                CHECKED.formatted("")
                    + "outputs: {ids: {sql: SELECT id FROM t}, lost: {sql: SELECT n FROM gone},"
                    + " total: {sql: SELECT sum(amount) AS s FROM t}}");

    for (String command : List.of("assess", "blame")) {
      Cli run = Cli.run(command, product);
      assertThat(run.code()).isEqualTo(3);
      assertThat(run.out()).contains("a port failed").doesNotContain("no row wrong", "harmless");
    }
  }

  @Test
  void aFunctionOfSparksThatReadsAFlaggedTableIsRefused() {
    String url =
        Server.SPARK
            .create(
                "CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 10), (2, NULL) AS t(id,"
                    + " amount)",
                "CREATE FUNCTION total() RETURNS BIGINT RETURN (SELECT sum(amount) FROM t)")
            .readerUrl();
    Cli run =
        Cli.run(
            "assess",
            new Folder(path)
                .product(url, CHECKED.formatted("") + "outputs: {p: {sql: SELECT total() AS s}}"));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("`total` may read a flagged table");
  }

  @Test
  void anEmptyTableThatNoCheckMissesFailsStrict() {
    Path product =
        new Folder(path)
            .table("t", "id,amount")
            .product(
                CHECKED.formatted("") + "outputs: {p: {sql: SELECT count(amount) AS n FROM t}}");
    Cli run = Cli.run("assess", product, "--strict");

    assertThat(run.code()).isOne();
    assertThat(run.err()).contains("Table t has no rows", "`missing`");
  }
}
