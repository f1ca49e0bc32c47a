package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The counts at each node of the plan. The one flagged score is truly 0.5 in every world. */
class ExplainTest {
  private static final String LOW = "SELECT id FROM exams WHERE score < 0.6";

  @TempDir Path path;
  private Path product;

  @BeforeEach
  void write() {
    product =
        new Folder(path)
            .table("exams", "id,class,score", "1,1,0.5", "2,1,9", "3,2,0.5")
            .table("classes", "class,room", "1,A", "2,B", "3,C")
            .product(
                "inputs:\n"
                    + "  exams: {key: [id], checks: [{type: domain, column: score, max: 1}]}\n"
                    + "  classes: {key: [class]}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds"})
  void aFilterLosesTheRow(String method) {
    JsonNode plan = plan(LOW, "--method", method);
    assertThat(Cli.counts(node(plan, "Scan"))).containsExactly(2, 1, 0, 0);
    assertThat(Cli.counts(node(plan, "FilterBoolean"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(plan)).containsExactly(2, 0, 1, 0);
    assertThat(Cli.run("explain", product, "--sql", LOW, "--method", method).out())
        .startsWith("product: estimated quality 67%")
        .contains("1 row missing: `score < 0.6` is false on a flagged score");
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds"})
  void aJoinIsAProductAndAFilter(String method) {
    JsonNode plan =
        plan(
            "SELECT id, score, room FROM exams e JOIN classes c ON e.class = c.class",
            "--method",
            method);
    assertThat(Cli.counts(node(plan, "CrossProduct"))).containsExactly(6, 3, 0, 0);
    assertThat(Cli.counts(node(plan, "FilterBoolean"))).containsExactly(2, 1, 0, 0);
  }

  /**
   * Exam 2 truly has the score 0.5 and the class 1. No result has it with a wrong score and its
   * right class, or the reverse.
   */
  @ParameterizedTest
  @CsvSource({"score < 0.6, 1, 1, 0", "score > 0.6, 0, 0, 1"})
  void aRowThatOneTestLosesAndAnotherLetsInIsInNeitherResult(
      String test, int similar, int missed, int extra) {
    Path twice =
        new Folder(path)
            .table("exams", "id,class,score", "1,1,0.5", "2,3,9")
            .product(
                """
                inputs:
                  exams: {key: [id], checks: [{type: domain, column: score, max: 1}, {type: domain, column: class, max: 2}]}
                  classes: {key: [class]}
                """);
    assertThat(
            Cli.counts(
                Cli.json(
                        "assess",
                        twice,
                        "--method",
                        "split",
                        "--key",
                        "id,class",
                        "--sql",
                        "SELECT id, c.class FROM exams e JOIN classes c ON e.class = c.class WHERE "
                            + test)
                    .port()))
        .containsExactly(similar, 0, missed, extra);
  }

  @Test
  void aLeftJoinAndASumPassTheLossOn() {
    JsonNode plan =
        plan(
            "SELECT room, SUM(score) FROM classes c LEFT JOIN exams e ON e.class = c.class AND"
                + " score < 0.6 GROUP BY room");
    assertThat(Cli.counts(node(plan, "OuterJoin"))).containsExactly(3, 0, 1, 0);
    assertThat(Cli.counts(node(plan, "Aggregate"))).containsExactly(2, 1, 0, 0);
  }

  @Test
  void aWindowSpreadsTheFlagOverItsPartition() {
    assertThat(
            Cli.counts(
                node(plan("SELECT id, SUM(score) OVER (PARTITION BY class) FROM exams"), "Window")))
        .containsExactly(1, 2, 0, 0);
  }

  @Test
  void aCountThatWasNotComputedIsNull() {
    assertThat(plan(LOW, "--no-run").findValues("similar"))
        .hasSizeGreaterThan(3)
        .allMatch(JsonNode::isNull);
    assertThat(node(plan(LOW, "--method", "rerun", "--worlds", 1), "Scan").get("similar").isNull())
        .isTrue();
  }

  @Test
  void aNodeWithoutCountsSaysWhy() {
    assertThat(node(plan(LOW, "--method", "rerun", "--worlds", 1), "Scan").get("note").asText())
        .contains("No counts: `rerun`");
    assertThat(Cli.run("explain", product, "--sql", LOW, "--method", "rerun", "--worlds", 1).out())
        .containsOnlyOnce("No counts");
  }

  private JsonNode plan(String sql, Object... options) {
    return Cli.json("explain", product, "--sql", sql, options).port().get("plan");
  }

  private static JsonNode node(JsonNode plan, String operator) {
    return Streams.stream(
            Traverser.<JsonNode>forTree(node -> node.get("inputs")).depthFirstPreOrder(plan))
        .filter(node -> node.get("operator").asText().equals(operator))
        .findFirst()
        .orElseThrow();
  }
}
