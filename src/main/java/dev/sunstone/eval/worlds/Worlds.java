package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The {@code worlds} method: evaluates a tracked plan in all worlds at once, inside the database.
 */
public final class Worlds implements AutoCloseable {
  private final Engine engine;
  private final Batches batches;
  private final Map<TrackedRel, Statements> ports = new HashMap<>();
  private final Map<Object, Statements> identifying = new HashMap<>();
  private final Map<Object, List<Counts>> counted = new HashMap<>();
  private List<TrackedRel> announced = List.of();
  private @Nullable Statements latest;

  public Worlds(Source source, WorldSource worlds, int count, Sharing sharing) {
    this.engine = source.engine();
    // Without tables, a shared node would be computed for each port anyway, and with more columns.
    this.batches = new Batches(source, worlds, count, engine.keepsRows() ? sharing : Sharing.NONE);
  }

  /** The rows of the port that was last asked for stay, for further questions about it. */
  public Sampler of(Port port) {
    Statements statements = ofPort(port.input(), port.shape());
    if (latest != null && !latest.equals(statements)) {
      latest.release();
    }
    latest = statements;
    return statements;
  }

  /** Lets the engine start on a port whose turn is near, and on comparing its worlds. */
  public void expect(TrackedRel port, Shape shape, boolean isCompared) {
    ofPort(port, shape)
        .start(
            (batch, rows) ->
                isCompared
                    ? new Comparison(engine, shape, batch.masks()).summaries(rows)
                    : List.of());
  }

  /** Tells in which order inner nodes will be counted, so that the engine can start on the next. */
  public void announce(List<TrackedRel> nodes) {
    announced = nodes.stream().filter(TrackedRel::isReached).toList();
  }

  /**
   * An inner node's counts in each world, with rows matched by identity. One entry stands for every
   * world.
   */
  public List<Counts> countsAt(TrackedRel node) {
    int place = announced.indexOf(node);
    announced.stream()
        .skip(place + 1L)
        .limit(place < 0 ? 0 : Statements.AHEAD)
        .filter(next -> !counted.containsKey(sameCounts(next)))
        .forEach(next -> identifying(next).start((batch, rows) -> List.of()));
    return counted.computeIfAbsent(
        sameCounts(node),
        absent ->
            node.isReached()
                ? compare(identifying(node))
                : List.of(
                    new Counts((double) engine.count(Lowering.observed(engine, node)), 0, 0, 0)));
  }

  /** Frees the rows that were kept. */
  @Override
  public void close() {
    ports.values().forEach(Statements::release);
    batches.release();
  }

  private Statements ofPort(TrackedRel port, Shape shape) {
    return ports.computeIfAbsent(
        port, absent -> new Statements(batches, port, false, rows -> shape.casts(rows.values())));
  }

  private Statements identifying(TrackedRel node) {
    Function<Block, Exprs> columns =
        rows -> list(rows.identity(), each(node.flagged(), rows::field));
    return identifying.computeIfAbsent(
        sameCounts(node), absent -> new Statements(batches, node, true, columns));
  }

  private List<Counts> compare(Statements statements) {
    List<Counts> counts = new ArrayList<>();
    try {
      for (Batch batch : statements.batches()) {
        statements.read(
            batch,
            rows -> {
              Shape shape = new Shape(Util.skipLast(engine.describe(rows)), List.of(0), Map.of());
              counts.addAll(Comparison.counting(engine, shape, batch.masks()).counts(rows));
            });
      }
    } finally {
      statements.release();
    }
    return counts;
  }

  /** Each port has scans of its own, which have the same counts if they read the same flags. */
  private static Object sameCounts(TrackedRel node) {
    return node instanceof Scan scan
        ? List.of(scan.table(), Set.copyOf(scan.flaggedColumns()))
        : node;
  }
}
