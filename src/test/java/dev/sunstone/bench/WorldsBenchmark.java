package dev.sunstone.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.syntax.Sql;
import dev.sunstone.tpch.Tpch;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The cost of {@code worlds} on TPC-H, against the floor, {@code rerun} and a tenth of the data.
 */
final class WorldsBenchmark {

  private static final int ROUNDS = 3;

  private final Tpch large;
  private final Tpch small;

  /**
   * Seconds for one query. The open floor is on a connection that already holds the data in memory.
   */
  private record Timing(
      int query,
      double floor,
      double openFloor,
      double worlds,
      double small,
      double learned,
      double rerun) {}

  private WorldsBenchmark(Tpch large, Tpch small) {
    this.large = large;
    this.small = small;
  }

  static void run(List<Integer> queries) throws Exception {
    new WorldsBenchmark(Benchmark.tpch(1), Benchmark.tpch(0.1)).report(queries);
  }

  private void report(List<Integer> queries) throws Exception {
    for (int round = 0; round < 2; round++) {
      for (int query : queries) {
        Benchmark.assess(small, small.url(), query, "worlds", round == 0 ? "marginal" : "learned");
      }
    }
    Benchmark.header(
        "Query",
        "Floor, s",
        "Open floor, s",
        "`worlds`, s",
        "`rerun`, s",
        "`worlds` / floor",
        "`worlds` / open floor",
        "`rerun` / `worlds`",
        "Scale 1 / scale 0.1",
        "`learned` / `marginal`");
    List<Timing> reached = new ArrayList<>();
    List<Timing> all = new ArrayList<>();
    try (Connection connection = Benchmark.readOnly(large)) {
      for (int query : queries) {
        floor(connection, query);
        JsonNode port = assess(large, query, "worlds");
        double[] seconds =
            Stopwatch.medians(
                ROUNDS,
                () -> floorFromTheFile(query),
                () -> floor(connection, query),
                () -> assess(large, query, "worlds"),
                () -> assess(small, query, "worlds"),
                () -> Benchmark.assess(large, large.url(), query, "worlds", "learned"));
        Timing timing =
            new Timing(
                query,
                seconds[0],
                seconds[1],
                seconds[2],
                seconds[3],
                seconds[4],
                Stopwatch.medians(1, () -> assess(large, query, "rerun"))[0]);
        boolean isReached = !port.get("reason").asText().startsWith("no flag");
        Benchmark.row(
            query + (isReached ? "" : " (no flag read)"),
            timing.floor(),
            timing.openFloor(),
            timing.worlds(),
            timing.rerun(),
            timing.worlds() / timing.floor(),
            timing.worlds() / timing.openFloor(),
            timing.rerun() / timing.worlds(),
            timing.worlds() / timing.small(),
            timing.learned() / timing.worlds());
        all.add(timing);
        if (isReached) {
          reached.add(timing);
        }
      }
    }
    Benchmark.row(
        "Geometric mean of the " + reached.size() + " that read a flag",
        Benchmark.mean(reached, Timing::floor),
        Benchmark.mean(reached, Timing::openFloor),
        Benchmark.mean(reached, Timing::worlds),
        Benchmark.mean(reached, Timing::rerun),
        Benchmark.mean(reached, t -> t.worlds() / t.floor()),
        Benchmark.mean(reached, t -> t.worlds() / t.openFloor()),
        Benchmark.mean(reached, t -> t.rerun() / t.worlds()),
        Benchmark.mean(reached, t -> t.worlds() / t.small()),
        Benchmark.mean(reached, t -> t.learned() / t.worlds()));
    System.out.printf(
        Locale.ROOT,
        "%nAll the queries together take %.2f times as long under `learned`.%n",
        all.stream().mapToDouble(Timing::learned).sum()
            / all.stream().mapToDouble(Timing::worlds).sum());
    Benchmark.printHeap();
  }

  private static JsonNode assess(Tpch tpch, int query, String method) {
    return Benchmark.assess(tpch, tpch.url(), query, method, "marginal");
  }

  /** The floor with the start that an assessment has: a new engine, and a file to open. */
  private void floorFromTheFile(int query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "ATTACH " + Sql.string(large.file().toString()) + " AS tpch (READ_ONLY); USE tpch");
      floor(connection, query);
    }
  }

  /** The port's SQL, and one pass of the checks over each table that it reads. */
  private void floor(Connection connection, int query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE OR REPLACE TEMP TABLE result AS " + Tpch.query(query));
      for (String table : Tpch.tables(query)) {
        if (!large.faultsOf(table).isEmpty()) {
          statement.execute(
              large.faultsOf(table).stream()
                  .map(fault -> "count(*) FILTER (WHERE " + fault.fails() + ")")
                  .collect(
                      joining(
                          ", ",
                          "CREATE OR REPLACE TEMP TABLE flagged AS SELECT ",
                          " FROM " + table)));
        }
      }
    }
  }
}
