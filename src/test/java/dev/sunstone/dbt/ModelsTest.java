package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models as ports. One of the four amounts is lost. */
class ModelsTest {
  @TempDir Path path;
  private final DbtProjects project = new DbtProjects();
  private String url;

  @BeforeEach
  void build() {
    url = "jdbc:duckdb:" + path.resolve("house.duckdb");
    Folder.execute(
        url,
        "CREATE SCHEMA raw; CREATE SCHEMA marts",
        "CREATE TABLE raw.pay (id INT PRIMARY KEY, amount INT)",
        "INSERT INTO raw.pay VALUES (1, 10), (2, 20), (3, 30), (4, NULL)",
        "CREATE TABLE marts.m AS FROM raw.pay",
        "CREATE TABLE staged AS SELECT 1 AS id, 1 AS amount");
    project.source("raw", "pay");
    project.model("staged", "SELECT @pay.id, amount FROM @pay");
    project.test("staged", "not_null", "column_name: amount");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {% if is_incremental() %} where id > 3 {% endif %} | where id > 3 | traced
          {% if is_incremental() %} where id > 3 {% endif %} | | traced
          {%- if is_incremental() -%} where id > (select max(id) from {{ this }}) {%- endif %} | where id > (select max(id) from "db"."marts"."m") | traced
          {% if is_incremental() %} where id > {{ var('n') }} {% endif %} | | traced
          {% if is_incremental() %} where id > {{ var('n') }} {% endif %} | where id > 3 | model-not-traced
          {% if is_incremental() %} where id > 3 {% else %} where id > 0 {% endif %} | where id > 3 | model-not-traced
          {% if is_incremental() %} where id > 3 {% else %} where id > 0 {% endif %} | where id > 0 | traced
          {% if is_incremental() and true %} where id > 3 {% endif %} | where id > 3 | model-not-traced
          {{ own_filter() }} | where id > (select max(id) from "db"."marts"."m") | model-not-traced
          {{ own_filter() }} | where id > 3 | model-differs
          """)
  void anIncrementIsNeverTakenForTheWholeTable(String template, String compiled, String outcome) {
    project
        .model("m", "select * from @staged " + Objects.toString(compiled, ""))
        .put("raw_code", "select * from {{ ref('staged') }} " + template)
        .putObject("config")
        .put("materialized", "incremental");

    Cli run = assess("");

    if (outcome.equals("traced")) {
      assertThat(Cli.counts(run.ports().get("m"))).containsExactly(3, 1, 0, 0);
      assertThat(run.warnings()).isEmpty();
    } else {
      assertThat(run.doubts("m")).containsExactly(outcome);
      assertThat(run.err()).containsIgnoringCase("model m ");
    }
  }

  @Test
  void aMacroThatMayHideAnIncrementIsNamed() {
    project
        .model("fresh", "select * from @staged where id > 3")
        .put("raw_code", "select * from {{ ref('staged') }} {{ recent('id') }}")
        .putObject("config")
        .put("materialized", "incremental");

    assertThat(assess("").err()).contains("model fresh calls a macro");
  }

  @Test
  void aBrokenModelStopsOnlyItsReaders() {
    project.model("broken", "SELECT nosuch FROM @staged");
    project.test("broken", "not_null", "column_name: nosuch");
    project.model("above", "SELECT * FROM @broken");
    project.model("bare", "SELECT * FROM @staged").remove("compiled_code");
    project.model("beside", "SELECT * FROM @staged");
    project.exposure("board", "@above @beside");

    Cli run = assess("");

    assertThat(run.code()).isEqualTo(2);
    assertThat(Cli.counts(run.ports().get("beside"))).containsExactly(3, 1, 0, 0);
    assertThat(run.ports().get("broken").get("error").asText()).contains("nosuch", "dbt compile");
    assertThat(run.ports().get("above").get("error").asText()).contains("reads model broken");
    assertThat(run.ports().get("bare").get("error").asText()).contains("no compiled SQL");
    assertThat(List.of(run.tree().get("quality"), run.tree().at("/exposures/0/quality")))
        .allMatch(JsonNode::isNull);
    assertThat(run.warnings()).contains("checks-not-run");
  }

  @Test
  void aModelThatFailsOnItsRowsStopsNoOther() {
    project.model("late", "SELECT id, sum(CAST('x' || id AS INT)) AS n FROM @staged GROUP BY id");
    project.test("late", "not_null", "column_name: n");

    Cli run = assess("");

    assertThat(run.ports().get("late").has("error")).isTrue();
    assertThat(Cli.counts(run.ports().get("staged"))).containsExactly(3, 1, 0, 0);
  }

  @Test
  void aSnapshotIsATableWithItsOwnTests() {
    project.snapshot("m", "SELECT * FROM @staged");
    project.test("m", "not_null", "column_name: amount");
    project.model("history", "SELECT amount FROM @m");

    Cli run = assess("");

    assertThat(run.flagged()).containsEntry("t2", 1L);
    assertThat(run.ports().get("history").get("similar").asDouble()).isEqualTo(3);
    assertThat(run.doubts("history")).containsExactly("model-not-traced");
  }

  @Test
  void versionsAndAliasesKeepTheirModelsApart() {
    project
        .model("one", "SELECT id FROM @staged")
        .put("name", "v")
        .put("version", 1)
        .put("alias", "old");
    project.model("two", "SELECT amount FROM @staged").put("name", "v").put("version", 2);
    project.model("reader", "SELECT * FROM @two");

    assertThat(Maps.transformValues(assess("").ports(), port -> port.get("similar").asInt()))
        .isEqualTo(Map.of("staged", 3, "v_v1", 4, "v_v2", 3, "reader", 3));
  }

  @Test
  void theFileAddsToTheManifest() {
    project.model("total", "SELECT sum(amount) AS s FROM @staged");

    Cli run =
        assess(
            """
            inputs: {raw.pay: {checks: [{type: domain, column: id, max: 3}]}}
            outputs:
              total: {tolerance: {s: 50%}}
              staged: {weight: 2}
              mine: {sql: SELECT amount FROM staged}
            """);

    assertThat(run.flagged()).isEqualTo(Map.of("raw.pay.id.domain", 1L, "t1", 1L));
    assertThat(run.ports().get("total").get("quality").asDouble()).isOne();
    assertThat(run.ports().get("staged").get("weight").asDouble()).isEqualTo(0.5);
    assertThat(run.ports().get("mine").get("rows").asInt()).isEqualTo(4);
    assertThat(assess("outputs: {totl: {weight: 1}}").err())
        .contains("product.yaml:3", "Did you mean `total`?");
  }

  @Test
  void anExposureReadsThroughAMetric() {
    project.model("above", "SELECT id FROM @staged");
    project.exposure("board", "").withArray("/depends_on/nodes").add("metric.p.sales");
    project
        .tree()
        .set(
            "parent_map",
            DbtProjects.yaml(
                "{metric.p.sales: [semantic_model.p.s], semantic_model.p.s: [model.p.staged]}"));

    Cli run = assess("");

    assertThat(run.tree().at("/exposures/0/quality").asDouble()).isEqualTo(0.75);
    assertThat(run.ports().get("staged").get("weight").asDouble()).isEqualTo(0.5);
  }

  @Test
  void oneFileDoesNotStandForTwoSources() {
    project.source("eu", "users");
    project.model("eu", "SELECT * FROM @users");
    project.source("us", "users");
    Folder folder = new Folder(path).table("pay", "id,amount", "1,").table("users", "id", "1");

    Cli run = Cli.json("assess", project.write(folder, "data", ""));

    assertThat(run.ports().get("staged").has("error")).isFalse();
    assertThat(run.ports().get("eu").has("error")).isTrue();
  }

  @Test
  void aManifestThatCannotServeNamesTheNextStep() {
    project
        .tree()
        .findParents("compiled_code")
        .forEach(node -> ((ObjectNode) node).remove("compiled_code"));
    assertThat(assess("").err()).contains("Run `dbt compile`, which `dbt parse` does not replace");

    project
        .tree()
        .withObject("/metadata")
        .put("dbt_schema_version", "https://schemas.getdbt.com/dbt/manifest/v13.json");
    assertThat(assess("").err()).contains("v13", "Upgrade Sunstone");

    Cli absent = Cli.run("assess", new Folder(path).product(url, "dbt: target/manifest.json"));
    assertThat(absent.code()).isEqualTo(2);
    assertThat(absent.err()).contains("product.yaml:2", "Run `dbt compile`");
  }

  @Test
  void initReadsARefusedModelFromItsTable() {
    project.model("m", "SELECT nosuch(id) AS id FROM @pay");
    project.model("mart", "SELECT * FROM @staged WHERE id IN (SELECT id FROM @m)");
    project.model("other", "SELECT 1");
    project.write(new Folder(path), url, "");
    Path file = path.resolve("copy.yaml");

    assertThat(
            Cli.run(
                    "init",
                    "--from",
                    path.resolve("manifest.json"),
                    "--source",
                    url,
                    "--only",
                    "mart",
                    "--output",
                    file)
                .out())
        .containsPattern("model m: .*nosuch.*stored table is read instead");
    Map<String, JsonNode> ports = Cli.json("assess", file).ports();
    assertThat(ports).containsOnlyKeys("staged", "m", "mart");
    assertThat(ports.get("mart").get("similar").asInt()).isEqualTo(3);
  }

  @Test
  void initNeedsNoSourceForSeeds() throws IOException {
    FileUtils.copyDirectory(new File("models/dbt"), path.toFile());
    Cli.run(
        "init",
        "--from",
        path.resolve("target/manifest.json"),
        "--output",
        path.resolve("product.yaml"));
    assertThat(Cli.json("assess", path).tree().get("quality").asDouble()).isOne();

    Path seed = path.resolve("seeds/raw_sales.csv");
    Files.writeString(seed, Files.readString(seed).replaceFirst("paid", "piad"));
    assertThat(Cli.json("blame", path).tree().at("/checks/0/name").asText())
        .isEqualTo("accepted_values_sales_state");
  }

  private Cli assess(String more) {
    return Cli.json("assess", project.write(new Folder(path), url, more), "--worlds", 8);
  }
}
