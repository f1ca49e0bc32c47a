package dev.sunstone.app.draft;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code init} from dbt's manifest. */
class DbtTest {
  private static final String RAW = "\"db\".\"raw\".\"pay\"";

  @TempDir Path path;
  private final ObjectNode manifest = JsonNodeFactory.instance.objectNode();

  @Test
  void theExampleGoesFromInitToBlame() throws IOException {
    FileUtils.copyDirectory(new File("models/dbt"), path.toFile());
    assertThat(
            Cli.run(
                    "init",
                    "--from",
                    path.resolve("target/manifest.json"),
                    "--output",
                    path.resolve("product.yaml"))
                .out())
        .contains("test not_null_revenue_total");
    assertThat(Cli.json("assess", path).tree().get("quality").asDouble()).isOne();

    Path seed = path.resolve("seeds/raw_sales.csv");
    Files.writeString(seed, Files.readString(seed).replaceFirst("paid", "piad"));
    assertThat(Cli.json("assess", path).ports().get("sales").get("different").asDouble()).isOne();
    assertThat(Cli.json("blame", path).tree().at("/checks/0/name").asText())
        .isEqualTo("accepted_values_sales_state");
  }

  /**
   * Payment 2 is in cash and has no card, payment 3 was loaded twice, and payment 4 has lost its
   * card.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              SELECT card AS c FROM PAY                        | not_null | column_name: c | 2
              SELECT card AS c FROM PAY WHERE kind = 'card'    | not_null | column_name: c | 1
              SELECT card AS c FROM PAY WHERE card IS NOT NULL | not_null | column_name: c | 0
              SELECT card AS c FROM PAY UNION SELECT 1         | not_null | column_name: c | 2
              SELECT card + 1 AS c FROM PAY                    | not_null | column_name: c | is computed
              SELECT card AS c FROM PAY JOIN (SELECT 'card' AS kind) k USING (kind) | not_null | column_name: c | drops rows
              SELECT n AS c FROM PAY JOIN (SELECT 'card' AS kind) k USING (kind)    | not_null | column_name: c | 0
              SELECT p.kind FROM PAY p JOIN (SELECT 'card' AS kind) k USING (kind) | accepted_values | column_name: kind, values: [card] | joins rows by kind
              SELECT id AS k FROM PAY                          | unique | column_name: k | 1
              SELECT DISTINCT id FROM PAY                      | unique | column_name: id | rightly repeat
              SELECT id FROM PAY QUALIFY row_number() OVER (PARTITION BY id) = 1 | unique | column_name: id | rightly repeat
              SELECT id, n FROM PAY  | unique_combination_of_columns | combination_of_columns: [id, n] | 0
              SELECT n AS m FROM PAY | accepted_range | column_name: m, min_value: 2, max_value: 4 | 2
              SELECT n AS m FROM PAY | accepted_range | column_name: m, min_value: 2, inclusive: false | 2
              SELECT n AS id, id AS n FROM PAY | expression_is_true | expression: id <= n | 2
              SELECT n AS m FROM PAY | expression_is_true | column_name: m, expression: '> 1' | 1
              SELECT n, id AS k FROM PAY | relationships | column_name: n, to: ref('m'), field: k | 1
                    SELECT p.n FROM (SELECT 9 AS i) r LEFT JOIN PAY p ON id = i | not_null | column_name: n | part: an outer join adds
          SELECT id FROM PAY WHERE n < 4 UNION ALL SELECT id FROM PAY WHERE n > 3 | unique | column_name: id | part: checked alone
          SELECT n, id FROM PAY WHERE n > 1 | relationships | column_name: n, to: ref('m'), field: id | part: drops rows
          SELECT n FROM PAY      | recency | field: n | no check like recency
          """)
  void aTestMovesOnlyWhereTheSourceMustPassIt(
      String sql, String kind, String arguments, String outcome) throws IOException {
    model("m", sql, "source.pay");
    test("m", kind, arguments);

    Cli run = init();

    if (outcome.matches("\\d")) {
      assertThat(Cli.json("assess", path, "--worlds", 1).flagged())
          .as(run.out())
          .isEqualTo(Map.of("the_test", Long.valueOf(outcome)));
    } else if (outcome.startsWith("part: ")) {
      assertThat(run.out())
          .contains("- part of test the_test: ", outcome.substring("part: ".length()));
    } else {
      assertThat(run.out()).contains("0 checks", "- test the_test: ", outcome);
    }
  }

  @Test
  void portsReadPortsThoughTheWarehouseHasTheirTables() throws IOException {
    new Folder(path).table("staged", "id,card", "1,1").table("odd", "id", "1");
    model("staged", "SELECT id, card FROM PAY WHERE n <> 4", "source.pay");
    model("odd", "SELECT nosuch(id) AS id FROM PAY", "source.pay");
    model(
        "mart",
        "WITH staged AS (SELECT * FROM db.main.staged) SELECT id, card FROM staged WHERE id NOT IN"
            + " (SELECT db.main.odd.id FROM db.main.odd)",
        "model.staged",
        "model.odd");
    test("staged", "not_null", "column_name: card");
    test("mart", "unique", "column_name: id");

    assertThat(init().out()).containsPattern("model odd: .*nosuch.*stored table is read instead");
    assertThat(Cli.counts(Cli.json("assess", path).ports().get("mart")))
        .containsExactly(1, 2, 0, 0);
  }

  private Cli init() throws IOException {
    manifest
        .withObject("sources")
        .putObject("source.pay")
        .put("resource_type", "source")
        .put("name", "pay")
        .put("schema", "raw")
        .put("relation_name", RAW);
    Path file =
        new Folder(path)
            .table(
                "pay",
                "id,kind,card,n",
                "1,card,7,1",
                "2,cash,,2",
                "3,card,7,3",
                "3,card,7,4",
                "4,card,,5")
            .write("manifest.json", manifest.toString());
    Cli run =
        Cli.run(
            "init",
            "--from",
            file,
            "--source",
            path.resolve("data"),
            "--output",
            path.resolve("product.yaml"));
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }

  private void model(String name, String sql, String... parents) {
    node("model", name, name, parents)
        .put("schema", "main")
        .put("relation_name", "db.main." + name)
        .put("compiled_code", sql.replace("PAY", RAW));
  }

  private void test(String model, String kind, String arguments) throws IOException {
    node("test", model, "the_test", "model." + model)
        .put("attached_node", "model." + model)
        .putObject("test_metadata")
        .put("name", kind)
        .set("kwargs", new YAMLMapper().readTree("{" + arguments + "}"));
  }

  private ObjectNode node(String type, String id, String name, String... parents) {
    ObjectNode node =
        manifest
            .withObject("nodes")
            .putObject(type + "." + id)
            .put("resource_type", type)
            .put("name", name);
    Stream.of(parents).forEach(node.putObject("depends_on").putArray("nodes")::add);
    return node;
  }
}
