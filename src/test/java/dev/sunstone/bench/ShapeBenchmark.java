package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.cliffs.Shapes;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Shapes of product that could cost far more than their size, each in a new process, by default.
 */
final class ShapeBenchmark {
  private static final int ROUNDS = 3;
  private static final Shapes SHAPES = new Shapes(Benchmark.FOLDER);

  private ShapeBenchmark() {}

  static void run() throws Exception {
    Command.run("--version");
    Benchmark.header("Shape", "Time, s", "Time / the demo's", "Time / that of a tenth");
    row(
        "6 joined aggregates, 80,000 rows",
        "assess",
        SHAPES.joinedAggregates(6, 80_000),
        SHAPES.joinedAggregates(6, 8_000));
    row(
        "50 joined aggregates, 80,000 rows",
        "assess",
        SHAPES.joinedAggregates(50, 80_000),
        SHAPES.joinedAggregates(5, 80_000));
    row(
        "25 CASEs in a row, 100,000 rows",
        "assess",
        SHAPES.chainedCases(25, 100_000),
        SHAPES.chainedCases(25, 10_000));
    row(
        "300 checked columns, 1,000 rows",
        "assess",
        SHAPES.wideTable(300, 1_000),
        SHAPES.wideTable(30, 1_000));
    row(
        "`blame`, 150 checks, 10,000 rows, `SELECT *`",
        "blame",
        SHAPES.wideTable(150, 10_000),
        SHAPES.wideTable(15, 10_000));
    row(
        "`blame`, 150 checks, 10,000 rows, 150 sums",
        "blame",
        SHAPES.wideSums(150, 10_000),
        SHAPES.wideSums(15, 10_000));
    row(
        "100 ports, 10,000 rows",
        "assess",
        SHAPES.manyPorts(100, 10_000),
        SHAPES.manyPorts(10, 10_000));
    row(
        "An OR of 1,000 terms, 10,000 rows",
        "assess",
        SHAPES.longOr(1_000, 10_000),
        SHAPES.longOr(100, 10_000));
    row(
        "200 UNION ALL branches, 10,000 rows",
        "assess",
        SHAPES.manyBranches(200, 10_000),
        SHAPES.manyBranches(20, 10_000));
    row(
        "A running total, 900,000 rows",
        "assess",
        SHAPES.runningTotal(900_000),
        SHAPES.runningTotal(90_000));
    System.out.println();
    pages();
    bounded();
  }

  static void memory() throws Exception {
    Command.run("--version");
    long wide = Command.peakMegabytes("assess", SHAPES.wideTable(100, 10_000));
    long demo = Command.peakMegabytes("assess", Command.DEMO);
    Benchmark.header("100 checked columns of 10,000 rows, MB", "The demo, MB", "This / the demo");
    Benchmark.row(wide, demo, (double) wide / demo);
  }

  private static void pages() throws Exception {
    Benchmark.header("Product", "`assess`, s", "The page, s", "The page / `assess`");
    page("The demo", Command.DEMO);
    page("100 ports", SHAPES.manyPorts(100, 10_000));
    for (double scale : new double[] {0.1, 1}) {
      Tpch tpch = Benchmark.tpch(scale);
      page("TPC-H at scale " + scale, Benchmark.wholeProduct(tpch, tpch.url()));
    }
  }

  private static void bounded() throws Exception {
    Path total = SHAPES.runningTotal(900_000);
    assertThat(Command.counts(total, "--memory", "1g")).isEqualTo(Command.counts(total));
    System.out.printf("%nThe running total has the same counts under --memory 1g.%n");
    Path rows = Benchmark.FOLDER.resolve("rows.csv");
    Command.run(
        Map.of("SUNSTONE_JAVA_OPTS", "-Xmx128m"),
        "rows",
        SHAPES.allSuspect(1_000_000),
        "--format",
        "csv",
        "--output",
        rows);
    try (Stream<String> lines = Files.lines(rows)) {
      System.out.printf("`rows` listed %d suspect rows in a heap of 128 MB.%n", lines.count() - 1);
    }
  }

  private static void row(String shape, String command, Path product, Path tenth) throws Exception {
    Function<Path, Stopwatch.Work> work =
        file ->
            command.equals("assess")
                ? () -> Command.counts(file)
                : () -> Command.run(command, file);
    double[] seconds =
        Stopwatch.medians(
            ROUNDS, work.apply(product), () -> Command.counts(Command.DEMO), work.apply(tenth));
    Benchmark.row(shape, seconds[0], seconds[0] / seconds[1], seconds[0] / seconds[2]);
  }

  private static void page(String name, Path product) throws Exception {
    double[] seconds =
        Stopwatch.medians(
            2,
            () -> Command.counts(product),
            () -> Command.run("assess", product, "--format", "html"));
    Benchmark.row(name, seconds[0], seconds[1], seconds[1] / seconds[0]);
  }
}
