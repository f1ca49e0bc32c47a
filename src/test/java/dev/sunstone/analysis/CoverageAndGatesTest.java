package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a score does not cover, and the gates on warnings and on a column's error. */
class CoverageAndGatesTest {
  @TempDir Path path;

  /** The total is 30, and should be 40. */
  private Path product(String gate) {
    return new Folder(path)
        .table("t", "id,shop,amount,note", "1,a,10,x", "2,a,10,x", "3,a,,x", "4,a,10,x")
        .product(
            """
            inputs: {t: {key: [id], where: "note = 'x'", checks: [{type: fullness, column: amount}]}}
            outputs:
              shops: {sql: SELECT DISTINCT shop FROM t}
              revenue: {sql: "SELECT shop, sum(amount) AS total FROM (SELECT * FROM t) GROUP BY shop", %s}
            """
                .formatted(gate));
  }

  @Test
  void aPortSaysWhatItReadsAndWhatIsUnchecked() {
    assertThat(Cli.json("assess", product("")).ports().get("revenue").get("coverage"))
        .hasToString(
            "{\"read\":[\"t.amount\",\"t.note\",\"t.shop\"],\"unchecked\":[\"t.note\",\"t.shop\"]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "html", "junit"})
  void aPortThatNoFlagReachesIsNeverPerfect(String format) {
    assertThat(
            Cli.run("assess", product(""), "--port", "shops", "--format", format)
                .out()
                .replaceAll("(?s)<style.*</style>", ""))
        .contains("no known damage", "t.shop")
        .doesNotContain("100%", "100.0%");
  }

  @Test
  void theReportLeadsWithTheWorstPortAndJsonKeepsItsOrder() {
    Path product = product("");

    assertThat(Cli.run("assess", product).out())
        .contains(
            "The worst port is revenue. It has 1 row, with 1 wrong. Its total is about 25% too"
                + " low.\n"
                + "No check covers 2 of the 3 columns")
        .containsPattern("(?m)^revenue .*\nshops ")
        .doesNotContain("because");
    assertThat(Cli.json("assess", product).ports().keySet()).containsExactly("shops", "revenue");
  }

  @Test
  void harmlessUnderPortMeansThosePortsOnly() {
    assertThat(Cli.run("blame", product(""), "--port", "shops").out())
        .contains("harmless to the chosen port");
  }

  @ParameterizedTest
  @CsvSource({"25%, 0", "24%, 1", "0.3, 0", "0%, 1"})
  void maxErrorFailsALargerError(String most, int code) {
    Path product = product("maxError: {Total: " + most + "}");

    assertThat(Cli.run("assess", product).code()).isEqualTo(code);
    assertThat(Cli.run("assess", product, "--format", "junit").out().contains("<failure"))
        .isEqualTo(code == 1);
  }

  @ParameterizedTest
  @CsvSource({"totl: 1%, Did you mean `total`", "shop: 1%, shop", "total: -1%, share"})
  void aMaxErrorThatCannotFailIsRefused(String gate, String message) {
    Cli run = Cli.run("assess", product("maxError: {" + gate + "}"));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("product.yaml:5", message);
  }

  @Test
  void strictFailsOnlyOnAWarningThatCastsDoubt() {
    Path product = product("");

    assertThat(Cli.run("assess", product, "--strict").code()).isZero();
    Cli cut = Cli.json("figures", product, "--port", "revenue", "--limit", 0, "--strict");
    assertThat(cut.warnings()).containsExactly("more-rows");
    assertThat(cut.code()).isZero();
    new Folder(path).table("t", "id,shop,amount,note", "1,a,10,x", "2,a,,x", "3,a,,x");
    assertThat(Cli.run("assess", product).code()).isZero();
    Cli doubtful = Cli.run("assess", product, "--strict");
    assertThat(doubtful.code()).isEqualTo(1);
    assertThat(doubtful.err()).contains("too doubtful to pass: mostly-flagged");
  }
}
