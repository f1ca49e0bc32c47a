package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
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

  @Test
  void anEmptyLoadFailsACountOfEachGroup() {
    Path product =
        new Folder(path)
            .table("t", "id,day")
            .product(
                "inputs: {t: {checks: [{type: missing, by: [day], expected: 10}]}}\n"
                    + "outputs: {p: {sql: SELECT count(*) AS n FROM t}}");

    assertThat(Cli.json("assess", product).doubts("p")).containsExactly("rows-unknown");
  }
}
