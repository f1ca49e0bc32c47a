package dev.sunstone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Each TPC-H query as a product of its own, in a warm process, against an open connection. */
final class QueryBenchmark {
  private static final int ROUNDS = 3;

  private QueryBenchmark() {}

  static void run(List<Integer> queries) throws Exception {
    Tpch tpch = Benchmark.tpch(1);
    queries.forEach(query -> assess(tpch, query));
    Benchmark.header("Query", "Open floor, s", "`assess`, s", "`assess` / open floor");
    List<double[]> reached = new ArrayList<>();
    List<double[]> all = new ArrayList<>();
    try (Connection connection = Benchmark.readOnly(tpch)) {
      for (int query : queries) {
        Floor.run(connection, tpch, List.of(query));
        boolean isReached = !assess(tpch, query).get("reason").asText().startsWith("no flag");
        double[] seconds =
            Stopwatch.medians(
                ROUNDS,
                () -> Floor.run(connection, tpch, List.of(query)),
                () -> assess(tpch, query));
        Benchmark.row(
            query + (isReached ? "" : " (no flag read)"),
            seconds[0],
            seconds[1],
            seconds[1] / seconds[0]);
        all.add(seconds);
        if (isReached) {
          reached.add(seconds);
        }
      }
    }
    mean("all", all);
    mean("the " + reached.size() + " that read a flag", reached);
  }

  private static void mean(String which, List<double[]> timings) {
    Benchmark.row(
        "Geometric mean of " + which,
        Benchmark.mean(timings, seconds -> seconds[0]),
        Benchmark.mean(timings, seconds -> seconds[1]),
        Benchmark.mean(timings, seconds -> seconds[1] / seconds[0]));
  }

  private static JsonNode assess(Tpch tpch, int query) {
    Path product =
        new Folder(Benchmark.FOLDER)
            .write(
                "product.yaml",
                tpch.product(
                    tpch.url(), Tpch.tables(query), Map.of("q" + query, Tpch.query(query))));
    return Benchmark.succeeded(Cli.json("assess", product)).port();
  }
}
