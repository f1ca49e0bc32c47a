package dev.sunstone.worlds;

import dev.sunstone.count.Comparison;
import dev.sunstone.count.Counts;
import dev.sunstone.count.Fingerprint;
import dev.sunstone.count.Masks;
import dev.sunstone.count.Shape;
import dev.sunstone.count.Tally;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The {@code worlds} method: evaluates a tracked plan in all repairs at once, inside the database.
 */
public final class Worlds {
  private final Engine engine;
  private final Draws draws;
  private final int count;

  /**
   * A port's tally, and a summary of the plan's observed rows to hold against the database's own.
   */
  public record Outcome(Tally tally, Fingerprint observed) {}

  public Worlds(Engine engine, Draws draws, int count) {
    this.engine = engine;
    this.draws = draws;
    this.count = count;
  }

  /** Evaluates a port, and tells {@code progress} the share of the worlds that is done. */
  public Outcome evaluate(Port port, DoubleConsumer progress) {
    Shape shape = port.shape();
    List<Fingerprint> observed = new ArrayList<>();
    Tally tally =
        tally(
            port.input(),
            false,
            rows -> shape.casts(rows.values()),
            (table, batch) -> {
              if (observed.isEmpty()) {
                observed.add(
                    Fingerprint.of(
                        engine,
                        shape.columns(),
                        "(SELECT * FROM " + table + " WHERE (m & 1) = 1)"));
              }
              progress.accept((double) (batch.skipped() + batch.count()) / count);
              return shape;
            });
    return new Outcome(tally, observed.get(0));
  }

  /** An inner node's counts in each world, with rows matched by identity. */
  public List<Counts> countsAt(TrackedRel node) {
    List<Integer> flagged =
        IntStream.range(0, node.width())
            .filter(i -> node.attributes().get(i).flagged())
            .boxed()
            .toList();
    return tally(
            node,
            true,
            rows -> Sql.concat(List.of(rows.identity()), Sql.map(flagged, rows::field)),
            (table, batch) ->
                new Shape(
                    engine.describe(table).subList(0, flagged.size() + 1), List.of(0), Map.of()))
        .worlds();
  }

  private Tally tally(
      TrackedRel node,
      boolean identified,
      Function<Block, List<String>> columns,
      BiFunction<String, Batch, Shape> inspect) {
    List<Tally> tallies = new ArrayList<>();
    for (Batch batch : Batch.covering(count, Masks.MOST)) {
      Lowering lowering = new Lowering(engine, draws, batch, node);
      Block rows = lowering.lower(node, identified);
      Query query = lowering.query();
      String select =
          query.finish(
              rows.select(
                  Sql.concat(Sql.asColumns(columns.apply(rows)), query.mask(rows) + " AS m")));
      String table = engine.overDrawnValues(() -> engine.store(select));
      tallies.add(new Comparison(engine, inspect.apply(table, batch), batch.masks()).of(table));
      engine.drop(table);
    }
    return tallies.stream().reduce(Tally::and).orElseThrow();
  }
}
