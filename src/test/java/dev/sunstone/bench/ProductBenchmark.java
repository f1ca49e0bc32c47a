package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.sql.Sql;
import dev.sunstone.support.Server;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a user runs: a new process that assesses all of TPC-H as one product, by default. */
record ProductBenchmark(Path product, Stopwatch.Work floor, int rounds) {
  private static final Pattern STEP =
      Pattern.compile(
          "(?ms)^-- (pass|statement) [^\\n"
              + "]*, ([\\d.]+) ms$(.*?)(?=^-- (?:pass|statement|lower) |\\z)");

  static void inFile() throws Exception {
    Tpch tpch = Benchmark.tpch(1);
    Path product = Benchmark.wholeProduct(tpch, tpch.url());
    new ProductBenchmark(
            product,
            () -> {
              try (Connection connection = Benchmark.readOnly(tpch)) {
                Floor.run(connection, tpch, Benchmark.ALL_QUERIES);
              }
            },
            7)
        .report();
    assertThat(Command.counts(product, "--memory", "1g")).isEqualTo(Command.counts(product));
    System.out.printf("%nThe counts are the same under --memory 1g.%n");
  }

  static void inServer(Server server, double scale, int rounds) throws Exception {
    Tpch tpch = Benchmark.tpch(scale);
    Server.Database database = tpch.copyTo(server, Benchmark.FOLDER);
    List<String> floor =
        Sql.concat(
            server == Server.POSTGRES ? List.of("SET jit = off") : List.of(),
            Floor.statements(tpch, Benchmark.ALL_QUERIES));
    new ProductBenchmark(
            Benchmark.wholeProduct(tpch, database.readerUrl()),
            () -> database.execute(floor.toArray(String[]::new)),
            rounds)
        .report();
  }

  private void report() throws Exception {
    Command.run("--version");
    // The server compiles or caches what it can first.
    floor.run();
    String[] trace = new String[1];
    // A limit on the threads also makes the statements take turns, so that their times add up.
    double traced =
        Stopwatch.medians(
            1,
            () ->
                trace[0] =
                    Command.run(
                            "assess",
                            product,
                            "--trace",
                            "--threads",
                            Runtime.getRuntime().availableProcessors())
                        .err())[0];
    double[] seconds =
        rounds == 1
            ? new double[] {traced, Stopwatch.medians(1, floor)[0]}
            : Stopwatch.medians(rounds, () -> Command.counts(product), floor);
    Benchmark.header("Floor, s", "`assess`, s", "`assess` / floor");
    Benchmark.row(seconds[1], seconds[0], seconds[0] / seconds[1]);
    System.out.println();
    Map<String, Double> parts = new TreeMap<>();
    STEP.matcher(trace[0])
        .results()
        .forEach(
            step ->
                parts.merge(
                    step.group(1).equals("pass") ? "Planning" : purpose(step.group(3)),
                    Double.parseDouble(step.group(2)) / 1000,
                    Double::sum));
    parts.put(
        "Start-up, and other work in the JVM",
        traced - parts.values().stream().mapToDouble(Double::doubleValue).sum());
    Benchmark.header("Step", "Time, s", "Time / floor");
    parts.forEach((part, time) -> Benchmark.row(part, time, time / seconds[1]));
  }

  private static String purpose(String statement) {
    if (statement.contains("marked")
        || statement.contains("bit_count")
        || statement.contains(" AS m FROM")) {
      return "Worlds and their comparison";
    }
    return statement.contains("AS \"port\"(") ? "The ports' own SQL" : "Checks and priors";
  }
}
