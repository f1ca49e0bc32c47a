package dev.sunstone.bench;

import dev.sunstone.support.Server;
import dev.sunstone.syntax.Sql;
import dev.sunstone.tpch.Fault;
import dev.sunstone.tpch.Tpch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The cost of {@code worlds} on TPC-H inside a server, against the floor there. */
record InPlaceBenchmark(Tpch tpch, Server.Database database) {
  static void run(Server server, double scale, List<Integer> queries) throws Exception {
    Tpch tpch = Benchmark.tpch(scale);
    new InPlaceBenchmark(tpch, tpch.copyTo(server, Benchmark.FOLDER)).report(queries);
  }

  private void report(List<Integer> queries) throws Exception {
    // A round on Spark takes many minutes.
    int rounds = database.server() == Server.SPARK ? 1 : 3;
    floor(queries.get(0));
    assess(queries.get(0));
    Benchmark.header("Query", "Floor, s", "`worlds`, s", "`worlds` / floor");
    List<double[]> reached = new ArrayList<>();
    for (int query : queries) {
      AtomicBoolean isReached = new AtomicBoolean();
      // The floor runs second, so that it has whatever the server has cached or compiled.
      double[] seconds =
          Stopwatch.medians(rounds, () -> isReached.set(assess(query)), () -> floor(query));
      Benchmark.row(
          query + (isReached.get() ? "" : " (no flag read)"),
          seconds[1],
          seconds[0],
          seconds[0] / seconds[1]);
      if (isReached.get()) {
        reached.add(seconds);
      }
    }
    Benchmark.row(
        "Geometric mean of the " + reached.size() + " that read a flag",
        Benchmark.mean(reached, seconds -> seconds[1]),
        Benchmark.mean(reached, seconds -> seconds[0]),
        Benchmark.mean(reached, seconds -> seconds[0] / seconds[1]));
  }

  /** Tells whether a flag reached the port. */
  private boolean assess(int query) {
    return !Benchmark.assess(tpch, database.readerUrl(), query, "worlds", "marginal")
        .get("reason")
        .asText()
        .startsWith("no flag");
  }

  /**
   * On a new connection, the port's SQL and one pass of the checks over each table that it reads.
   */
  private void floor(int query) {
    List<String> statements = new ArrayList<>(List.of(Tpch.query(query)));
    for (String table : Tpch.tables(query)) {
      List<String> fails = Sql.map(tpch.faultsOf(table), Fault::fails);
      if (!fails.isEmpty()) {
        statements.add(
            "SELECT %s FROM (SELECT %s FROM %s) AS checked"
                .formatted(
                    Sql.list(Sql.columns(fails.size()), c -> "count(*) FILTER (WHERE " + c + ")"),
                    Sql.list(Sql.asColumns(fails)),
                    table));
      }
    }
    if (database.server() == Server.POSTGRES) {
      statements.add(0, "SET jit = off");
    }
    database.execute(statements.toArray(String[]::new));
  }
}
