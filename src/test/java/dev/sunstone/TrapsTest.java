package dev.sunstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small products with a known truth, on which a confident answer is easily wrong. */
class TrapsTest {
  private static final Path CASES = Path.of("src/test/resources/traps");

  @TempDir Path path;

  static Stream<String> cases() {
    return Stream.of(CASES.toFile().list()).sorted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theAnswerIsTheTruth(String name) throws IOException {
    FileUtils.copyDirectory(CASES.resolve(name).toFile(), path.toFile());
    if (Files.exists(path.resolve("setup.sql"))) {
      Folder.execute(
          "jdbc:sqlite:" + path.resolve("source.db"),
          Files.readString(path.resolve("setup.sql")).strip().split(";"));
    }
    JsonNode truth = new ObjectMapper().readTree(path.resolve("expected.json").toFile());
    assertThat(truth.fieldNames())
        .toIterable()
        .isSubsetOf(
            "why", "args", "exit", "quality", "flagged", "causes", "figures", "gain", "review",
            "whatif", "compare");
    truth.path("whatif").forEach(this::assertIsCaught);
    truth.path("compare").forEach(this::assertCompares);
    if (truth.has("review")) {
      review(truth.get("review").asText());
    }

    Cli run =
        Cli.json("assess", path, truth.path("args").valueStream().map(JsonNode::asText).toArray());
    assertThat(run.code())
        .as(run.err())
        .isIn(truth.has("exit") ? List.of(truth.get("exit").asInt()) : List.of(0, 1));
    truth
        .path("quality")
        .forEachEntry(
            (port, bounds) ->
                assertThat(run.ports().get(port).get("quality").asDouble(Double.NaN))
                    .isBetween(bounds.get(0).asDouble() - 1e-9, bounds.get(1).asDouble() + 1e-9));
    if (truth.has("flagged")) {
      assertThat(run.flagged().values().stream().mapToLong(Long::longValue).sum())
          .isEqualTo(truth.get("flagged").asLong());
    }
    truth
        .path("causes")
        .forEachEntry(
            (port, checks) ->
                assertThat(
                        Cli.json("rows", path, "--port", port).tree().findValuesAsText("_checks"))
                    .isNotEmpty()
                    .allSatisfy(
                        named ->
                            assertThat(named)
                                .contains(checks.valueStream().map(JsonNode::asText).toList())));
    truth
        .path("gain")
        .forEachEntry(
            (blamed, bounds) ->
                assertThat(
                        Cli.json("blame", path)
                            .tree()
                            .get("checks")
                            .valueStream()
                            .filter(check -> check.get("name").asText().equals(blamed))
                            .mapToDouble(check -> check.get("gain").asDouble())
                            .sum())
                    .isBetween(bounds.get(0).asDouble() - 1e-9, bounds.get(1).asDouble() + 1e-9));
    truth.path("figures").forEach(this::assertHolds);
  }

  private void assertIsCaught(JsonNode right) {
    Object[] options = right.get("args").valueStream().map(JsonNode::asText).toArray();
    assertThat(right.fieldNames()).toIterable().containsOnly("args", "caught");
    assertThat(Cli.json("whatif", path, options).tree().at("/trials/0/caught").asDouble(Double.NaN))
        .isBetween(right.at("/caught/0").asDouble(), right.at("/caught/1").asDouble());
  }

  private void assertCompares(JsonNode right) {
    Cli run = Cli.run("compare", path, "--base", path.resolve(right.get("base").asText()));
    assertThat(run.code()).as(run.out() + run.err()).isEqualTo(right.get("exit").asInt());
    right.path("says").forEach(word -> assertThat(run.out()).contains(word.asText()));
  }

  private void review(String input) throws IOException {
    Path product = path.resolve("product.yaml");
    Path clean = path.resolve("clean/" + input + ".csv");
    Reviewer.review(product, input, 100, 1, path.resolve("sheet.csv"), Reviewer.from(clean, "id"));
    Files.writeString(
        product,
        Files.readString(product).replace("key: [id]\n", "key: [id]\n    reviewed: sheet.csv\n"));
  }

  private void assertHolds(JsonNode right) {
    String claim = right.get("claim").asText();
    assertThat(claim).isIn("exact", "range", "range-or-unknown");
    JsonNode figure =
        Cli.json(
                "figures",
                path,
                "--port",
                right.get("port").asText(),
                "--column",
                right.get("column").asText())
            .tree()
            .get("figures")
            .valueStream()
            .filter(
                own ->
                    right
                        .path("key")
                        .propertyStream()
                        .allMatch(
                            part ->
                                own.get("key")
                                    .path(part.getKey())
                                    .asText()
                                    .equals(part.getValue().asText())))
            .findFirst()
            .orElseThrow();
    if (claim.equals("range-or-unknown") && figure.get("expected").isNull()) {
      return;
    }
    double truth = right.get("truth").asDouble();
    double slack = Math.abs(truth) * right.path("slack").asDouble(1e-6);
    if (claim.equals("exact")) {
      assertThat(figure.get("expected").asDouble(Double.NaN)).isCloseTo(truth, within(slack));
    }
    assertThat(figure.get("low").asDouble(Double.NaN))
        .isGreaterThanOrEqualTo(right.path("atLeast").asDouble(Double.NEGATIVE_INFINITY));
    assertThat(truth)
        .isBetween(figure.get("low").asDouble() - slack, figure.get("high").asDouble() + slack);
  }
}
