package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each model is held to its {@code depends_on}. One of the four amounts is lost. */
class LineageTest {
  @TempDir Path path;
  private final DbtProjects project = new DbtProjects();
  private String url;

  @BeforeEach
  void build() {
    url = "jdbc:duckdb:" + path.resolve("house.duckdb");
    Folder.execute(
        url,
        "CREATE SCHEMA raw; CREATE SCHEMA marts; CREATE SCHEMA prod",
        "CREATE TABLE raw.pay (id INT PRIMARY KEY, amount INT)",
        "INSERT INTO raw.pay VALUES (1, 10), (2, 20), (3, 30), (4, NULL)",
        "CREATE TABLE marts.m AS FROM raw.pay; CREATE TABLE marts.staged AS FROM raw.pay",
        "CREATE TABLE prod.staged AS FROM raw.pay; CREATE TABLE prod.live AS FROM raw.pay");
    project.source("raw", "pay");
    project.model("staged", "SELECT id, amount FROM @pay");
    project.test("staged", "not_null", "column_name: amount");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "db.prod.staged | | 3 | 0",
        "db.prod.live | db.prod.live | 3 | 0",
        "db.prod.live | | 4 | 1",
        "(VALUES (1)) | | 1 | 0"
      })
  void aDeferredParentIsFollowedOrDoubted(
      String written, String deferred, int similar, int doubts) {
    project.node("staged").putObject("defer_relation").put("relation_name", deferred);
    project.model("reader", "@staged").put("compiled_code", "SELECT * FROM " + written);
    Cli run = assess();

    assertThat(run.ports().get("reader").get("similar").asInt()).isEqualTo(similar);
    assertThat(run.doubts("reader")).hasSize(doubts);
  }

  @Test
  void aDeferredSnapshotIsItsProductionTable() {
    project.snapshot("live", "SELECT 1");
    project.test("live", "not_null", "column_name: amount");
    project.model("reader", "@live").put("compiled_code", "SELECT amount FROM db.prod.live");

    assertThat(Cli.counts(assess().ports().get("reader"))).containsExactly(3, 0, 1, 1);
  }

  @ParameterizedTest
  @CsvSource({"python, amount, 1", "python, id, 0", "snapshot, amount, 1", "snapshot, id, 0"})
  void whatIsStoredIsInDoubtOnlyBelowDamage(String kind, String column, int doubts) {
    project.model("part", "SELECT " + column + " FROM @staged");
    if (kind.equals("python")) {
      project.model("m", "@part").put("language", "python");
    } else {
      project.snapshot("m", "SELECT * FROM @part");
    }
    project.model("reader", "SELECT count(*) AS n FROM @m");
    Cli run = assess("--port", "reader", "--fail-under", 0.9);

    assertThat(run.doubts("reader")).isEqualTo(Collections.nCopies(doubts, "model-not-traced"));
    assertThat(run.code()).isEqualTo(doubts);
  }

  @Test
  void aFailingTestReachesThroughPython() {
    project.model("part", "SELECT id FROM @staged");
    project.singular("select count(*) from @part having count(*) < 100");
    project.model("m", "@part").put("language", "python");

    assertThat(assess().doubts("m")).containsExactly("model-not-traced");
  }

  @Test
  void aModelsStoredTableIsNotTheModel() {
    assertThat(assess("--sql", "SELECT * FROM marts.staged").doubts("query"))
        .containsExactly("model-not-traced");
    assertThat(assess("--sql", "SELECT * FROM staged").port().get("quality").asDouble())
        .isEqualTo(0.75);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"none | staged mart other", "exposure | mart other", "semantic | staged mart other"})
  void weightsFollowWhatPeopleRead(String reader, String scored) {
    project
        .model("brief", "SELECT * FROM @staged")
        .putObject("config")
        .put("materialized", "ephemeral");
    project.model("days", "SELECT * FROM range(3)");
    project.model("calendar", "SELECT * FROM @days");
    project.model("mart", "SELECT id FROM @staged");
    project.model("other", "SELECT id FROM @mart");
    if (!reader.equals("none")) {
      project.exposure("board", "@mart");
    }
    if (reader.equals("semantic")) {
      project
          .tree()
          .set(
              "semantic_models",
              DbtProjects.yaml(
                  "{semantic_model.p.s: {resource_type: semantic_model, depends_on: {nodes:"
                      + " [model.p.staged]}}}"));
    }

    assertThat(
            Maps.filterValues(assess().ports(), port -> port.get("weight").asDouble() > 0).keySet())
        .containsExactlyInAnyOrder(scored.split(" "));
  }

  private Cli assess(Object... options) {
    return Cli.json("assess", project.write(new Folder(path), url, ""), "--worlds", 2, options);
  }

  @Test
  void whatAnExposureReadsBesideModelsIsAssessedToo() {
    project.snapshot("m", "SELECT * FROM @pay");
    project.model("ids", "SELECT id FROM @pay");
    project.exposure("board", "@ids @pay @m");
    Cli run = assess("--exposure", "board", "--fail-under", 0.99);

    assertThat(run.code()).isOne();
    assertThat(Cli.counts(run.ports().get("source_raw_pay"))).containsExactly(3, 1, 0, 0);
    assertThat(run.doubts("snapshot_m")).containsExactly("model-not-traced");
  }
}
