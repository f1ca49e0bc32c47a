package dev.sunstone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options, the gate and the promised JSON fields. */
class OptionsTest {
  @TempDir Path path;
  private Path product;

  @BeforeEach
  void write() {
    Folder folder =
        new Folder(path).table("t", "id,n,label", "1,100,a", "2,101,it's", "3,104,b", "4,,b");
    folder.write("all.sql", "SELECT id, n FROM t; -- every row\n");
    product =
        folder.product(
            """
            params: {least: 0, label: a}
            inputs:
              t: {key: [id], checks: [{type: fullness, column: n}]}
            outputs:
              all: {sqlFile: all.sql, weight: 3}
              labels: {sql: "SELECT id FROM t WHERE id > :least AND label = :label"}
            """);
  }

  @Test
  void theProductsQualityIsTheWeightedMean() {
    JsonNode report = Cli.json("assess", product).tree();
    assertThat(report.get("quality").asDouble()).isEqualTo((3 * 0.75 + 1) / 4);
    assertThat(report.fieldNames())
        .toIterable()
        .contains(
            "formatVersion",
            "product",
            "quality",
            "interval",
            "prior",
            "seed",
            "worlds",
            "checks",
            "ports",
            "warnings");
    assertThat(report.get("ports").get(0).fieldNames())
        .toIterable()
        .contains(
            "name",
            "weight",
            "key",
            "rows",
            "method",
            "reason",
            "similar",
            "different",
            "missed",
            "extra",
            "quality",
            "interval",
            "columns");
  }

  @ParameterizedTest
  @CsvSource({"0.8125, 0", "0.82, 1"})
  void theGateFailsOnlyBelowItsBound(String bound, int code) {
    assertThat(Cli.run("assess", product, "--fail-under", bound).code()).isEqualTo(code);
  }

  @Test
  void anEmptyProductPassesTheGateWithAWarning() {
    Cli run =
        Cli.json("assess", product, "--port", "labels", "--param", "least=9", "--fail-under", 1);
    assertThat(run.code()).isZero();
    assertThat(run.warnings()).containsExactly("empty-product");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"it's|1", "b|2", "x' OR 'a' = 'a|0"})
  void aParameterIsAValue(String label, int rows) {
    assertThat(
            Cli.json("assess", product, "--port", "labels", "--param", "label=" + label)
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(rows);
  }

  @Test
  void aDateInAJsonProductIsADate() {
    Path json =
        new Folder(path)
            .write("product.json", "{\"source\": \"data\", \"params\": {\"day\": \"2026-01-31\"}}");
    assertThat(
            Cli.json("assess", json, "--sql", "SELECT id FROM t WHERE :day + 1 = DATE '2026-02-01'")
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(4);
  }

  @Test
  void theReportCanGoToAFile() throws IOException {
    Path file = new Folder(path).write("report.txt", "old");
    assertThat(Cli.run("assess", product, "--output", file).out()).isEmpty();
    assertThat(Files.readString(file)).isEqualTo(Cli.run("assess", product).out());
  }

  @ParameterizedTest
  @CsvSource({"1%, 3", "2, 3", "4%, 4", "0, 2"})
  void anAuditAppliesTheTolerance(String tolerance, double similar) {
    Folder folder = new Folder(path);
    folder.write("clean/t.csv", "id,n\n1,100\n2,100\n3,100\n4,\n");
    Path tolerant =
        folder.product(
            "outputs:\n  all: {key: [id], sqlFile: all.sql, tolerance: {n: " + tolerance + "}}\n");
    JsonNode port = Cli.json("audit", tolerant, "--reference", path.resolve("clean")).port();
    assertThat(Cli.counts(port)).containsExactly(similar, 4 - similar, 0, 0);
    assertThat(port.get("columns").get(0).get("relativeError").asDouble()).isEqualTo(5 / 300.0);
  }
}
