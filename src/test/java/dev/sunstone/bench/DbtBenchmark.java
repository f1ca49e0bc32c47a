package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.cliffs.Shapes;
import dev.sunstone.support.Folder;
import dev.sunstone.support.LayeredProject;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * A large dbt project against the demo, and {@code whatif} against {@code assess}. Each is a new
 * process, by default.
 */
final class DbtBenchmark {
  private DbtBenchmark() {}

  static void models() throws Exception {
    Path product = LayeredProject.write(new Folder(Benchmark.FOLDER.resolve("layers")), 10, 30);
    Path tenth = LayeredProject.write(new Folder(Benchmark.FOLDER.resolve("tenth")), 10, 3);
    Command.run("--version");
    double[] seconds =
        Stopwatch.medians(
            3,
            () -> Command.counts(product),
            () -> Command.counts(Command.DEMO),
            () -> Command.counts(tenth));
    Benchmark.header("300 models, s", "Time / the demo's", "Time / that of 30 models");
    Benchmark.row(seconds[0], seconds[0] / seconds[1], seconds[0] / seconds[2]);
  }

  static void whatIf() throws Exception {
    Command.run("--version");
    Benchmark.header("Product", "Trials", "`assess`, s", "`whatif`, s", "`whatif` / `assess`");
    Shapes shapes = new Shapes(Benchmark.FOLDER);
    row("The demo", Command.DEMO);
    row("50 columns of 100,000 rows, `SELECT *`", shapes.wideTable(50, 100_000));
    row("50 columns of 100,000 rows, 50 sums", shapes.wideSums(50, 100_000));
    Tpch tpch = Benchmark.tpch(0.1);
    row("TPC-H at scale 0.1", Benchmark.wholeProduct(tpch, tpch.url()));
  }

  /** Takes Fivetran's Stripe project, and changes its staging model of charges in three ways. */
  static void compare(Path stripe) throws Exception {
    Folder folder = new Folder(Benchmark.FOLDER.resolve("stripe"));
    Path base = stripe.resolve("manifest.json").toAbsolutePath();
    Command.run("--version");
    Benchmark.header(
        "Change",
        "Trials",
        "Ports whose rows differ",
        "`assess`, s",
        "`compare`, s",
        "`compare` / `assess`");
    for (List<String> change :
        List.of(
            List.of(
                "A COALESCE on the amount", "amount as amount", "coalesce(amount, 0) as amount"),
            List.of("The amount doubled", "amount as amount", "2 * amount as amount"),
            List.of(
                "A filter that takes every row away", "= True", "= True and status <> 'failed'"))) {
      JsonNode manifest = new ObjectMapper().readTree(base.toFile());
      ObjectNode model =
          (ObjectNode)
              manifest
                  .get("nodes")
                  .valueStream()
                  .filter(node -> node.get("name").asText().equals("stg_stripe__charge"))
                  .findFirst()
                  .orElseThrow();
      String sql = model.get("compiled_code").asText();
      model.put(
          "compiled_code",
          StringUtils.substringBeforeLast(sql, change.get(1))
              + change.get(2)
              + StringUtils.substringAfterLast(sql, change.get(1)));
      folder.write("manifest.json", manifest.toString());
      Path product =
          folder.product(
              "jdbc:duckdb:" + stripe.resolve("dirty.duckdb").toAbsolutePath(),
              "dbt: manifest.json");
      List<JsonNode> found = new ArrayList<>();
      double[] seconds =
          Stopwatch.medians(
              1,
              () -> Command.run("assess", product, "--format", "json"),
              () ->
                  found.add(
                      Command.run(
                              "compare",
                              product,
                              "--base",
                              base,
                              "--max-rise",
                              1,
                              "--format",
                              "json")
                          .tree()));
      assertThat(found.get(0).at("/ports/changed")).hasSize(1);
      Benchmark.row(
          change.get(0),
          found.get(0).get("tried"),
          found.get(0).get("rows").size(),
          seconds[0],
          seconds[1],
          seconds[1] / seconds[0]);
    }
  }

  private static void row(String name, Path product) throws Exception {
    int[] trials = new int[1];
    double[] seconds =
        Stopwatch.medians(
            2,
            () -> Command.counts(product),
            () ->
                trials[0] =
                    Command.run("whatif", product, "--format", "json").tree().get("trials").size());
    Benchmark.row(name, trials[0], seconds[0], seconds[1], seconds[1] / seconds[0]);
  }
}
