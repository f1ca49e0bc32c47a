package dev.sunstone.bench;

import dev.sunstone.cliffs.Shapes;
import dev.sunstone.support.Folder;
import dev.sunstone.support.LayeredProject;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;

/**
 * A large dbt project against the demo, and {@code whatif} against {@code assess}. Each is a new
 * process, by default.
 */
final class DbtBenchmark {
  private DbtBenchmark() {}

  static void models() throws Exception {
    Path product = LayeredProject.write(new Folder(Benchmark.FOLDER.resolve("layers")), 10, 30);
    Command.run("--version");
    double[] seconds =
        Stopwatch.medians(3, () -> Command.counts(product), () -> Command.counts(Command.DEMO));
    Benchmark.header("300 models, s", "The demo, s", "300 models / the demo");
    Benchmark.row(seconds[0], seconds[1], seconds[0] / seconds[1]);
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
