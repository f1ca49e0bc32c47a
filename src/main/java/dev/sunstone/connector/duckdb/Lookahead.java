package dev.sunstone.connector.duckdb;

import static dev.sunstone.connector.duckdb.DuckDbDialect.DUCKDB;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Computes summaries on a second connection, while the first waits for the planner or runs small
 * statements. The two share a catalogue, so the first must {@link #finish} before it changes a view
 * or a setting.
 */
final class Lookahead implements AutoCloseable {
  private final DuckDbSession session;
  private final Map<Summary, Future<double[]>> results = new HashMap<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Activity.threads("sunstone-lookahead"));

  Lookahead(DuckDbSession session) {
    this.session = session;
  }

  void start(Summary summary) {
    int width = summary.items().size();
    results.computeIfAbsent(
        summary,
        absent ->
            thread.submit(
                () ->
                    session.read(
                        summary.select(DUCKDB, width, "0"),
                        rows -> Engine.all(rows, row -> Summary.read(row, width)).get(0))));
  }

  /** There are none if the summary was not started, or failed. It is then to be run in its turn. */
  Optional<double[]> numbers(Summary summary) {
    try {
      Future<double[]> result = results.get(summary);
      return result == null
          ? Optional.empty()
          : Optional.of(Uninterruptibles.getUninterruptibly(result));
    } catch (ExecutionException failed) {
      return Optional.empty();
    }
  }

  void finish() {
    for (Summary summary : results.keySet()) {
      Optional<double[]> unused = numbers(summary);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    do {
      session.cancel();
    } while (!Uninterruptibles.awaitTerminationUninterruptibly(thread, Duration.ofMillis(20)));
    session.close();
  }
}
