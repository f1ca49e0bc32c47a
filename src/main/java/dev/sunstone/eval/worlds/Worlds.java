package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Column;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.source.Source;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The {@code worlds} method: evaluates a tracked plan in all worlds at once, inside the database.
 */
public final class Worlds {
  /** Shared nodes are kept for so many batches. In any further one, each port evaluates its own. */
  private static final int MOST_BATCHES_KEPT = 8;

  private final Source source;
  private final Engine engine;
  private final WorldSource worlds;
  private final int count;
  private final Sharing sharing;
  private final Map<Batch, BatchRun> kept = new HashMap<>();
  private final Map<TrackedRel, List<Counts>> counted = new HashMap<>();

  public Worlds(Source source, WorldSource worlds, int count, Sharing sharing) {
    this.source = source;
    this.engine = source.engine();
    this.worlds = worlds;
    this.count = count;
    this.sharing = engine.keepsRows() ? sharing : Sharing.NONE;
  }

  public Sampler of(Port port) {
    return sampler(
        port.input(), false, rows -> port.shape().casts(engine.dialect(), rows.values()));
  }

  /**
   * An inner node's counts in each world, with rows matched by identity. One entry stands for every
   * world.
   */
  public List<Counts> countsAt(TrackedRel node) {
    return counted.computeIfAbsent(
        node,
        absent ->
            node.isReached()
                ? compare(node)
                : List.of(
                    new Counts(
                        (double) engine.count(engine.view(Lowering.observed(engine, node))),
                        0,
                        0,
                        0)));
  }

  private List<Counts> compare(TrackedRel node) {
    List<Integer> flagged =
        IntStream.range(0, node.width())
            .filter(i -> node.attributes().get(i).flagged())
            .boxed()
            .toList();
    List<Counts> counts = new ArrayList<>();
    sampler(node, true, rows -> Sql.concat(List.of(rows.identity()), Sql.map(flagged, rows::field)))
        .forEachBatch(
            List.of(),
            (batch, rows) -> {
              List<Column> columns =
                  engine.describe("SELECT * FROM " + rows).subList(0, flagged.size() + 1);
              counts.addAll(
                  new Comparison(engine, new Shape(columns, List.of(0), Map.of()), batch.masks())
                      .of(rows)
                      .tally()
                      .worlds());
            });
    return counts;
  }

  private Sampler sampler(
      TrackedRel node, boolean identified, Function<Block, List<String>> columns) {
    int bits =
        node.nodes(Opaque.class).stream().anyMatch(Opaque::isReached)
            ? engine.mostRerunsAtOnce().orElse(Masks.MOST)
            : Masks.MOST;
    return (apart, reader) -> {
      for (Batch batch : Batch.covering(count, bits, apart)) {
        if (kept.size() < MOST_BATCHES_KEPT) {
          kept.computeIfAbsent(batch, absent -> new BatchRun(source, worlds, batch, sharing));
        }
        try (BatchRun passing = new BatchRun(source, worlds, batch, Sharing.NONE)) {
          Lowering lowering = new Lowering(engine, kept.getOrDefault(batch, passing), node, false);
          Block rows = lowering.lower(node, identified);
          String select =
              lowering
                  .query()
                  .finish(rows.select(columns.apply(rows)).and(lowering.query().mask(rows), "m"));
          String table = engine.overDrawnValues(() -> engine.store(select));
          passing.hold(table);
          reader.accept(batch, table);
        }
      }
    };
  }
}
