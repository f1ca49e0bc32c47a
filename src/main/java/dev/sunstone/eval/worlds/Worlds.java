package dev.sunstone.eval.worlds;

import static java.util.Objects.requireNonNull;

import dev.sunstone.connector.Column;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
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
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
  private final Map<TrackedRel, Integer> bits = new HashMap<>();
  private final Map<TrackedRel, Supplier<String>> ahead = new HashMap<>();
  private @Nullable Statements latest;

  public Worlds(Source source, WorldSource worlds, int count, Sharing sharing) {
    this.source = source;
    this.engine = source.engine();
    this.worlds = worlds;
    this.count = count;
    this.sharing = engine.keepsRows() ? sharing : Sharing.NONE;
  }

  /** The rows of the port that was last asked for stay, for further questions about it. */
  public Sampler of(Port port) {
    if (latest == null || !latest.node.equals(port.input())) {
      Optional.ofNullable(latest).ifPresent(Statements::release);
      latest =
          new Statements(
              port.input(), false, rows -> port.shape().casts(engine.dialect(), rows.values()));
    }
    return latest;
  }

  /** Lets the engine start on a port whose turn is near, if one statement has all its repairs. */
  public void expect(TrackedRel node, Shape shape) {
    Batch batch = new Batch(0, count);
    if (node.isReached()
        && node.nodes(Opaque.class).isEmpty()
        && bits(node) >= count
        && kept(batch).isPresent()) {
      ahead.put(
          node,
          engine.storeAhead(
              select(
                  kept(batch).get(),
                  node,
                  false,
                  rows -> shape.casts(engine.dialect(), rows.values()))));
    }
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
    Sampler sampler =
        new Statements(
            node,
            true,
            rows -> Sql.concat(List.of(rows.identity()), Sql.map(flagged, rows::field)));
    for (Batch batch : sampler.batches()) {
      sampler.read(
          batch,
          rows -> {
            List<Column> columns =
                engine.describe("SELECT * FROM " + rows).subList(0, flagged.size() + 1);
            counts.addAll(
                new Comparison(engine, new Shape(columns, List.of(0), Map.of()), batch.masks())
                    .of(rows)
                    .tally()
                    .worlds());
          });
    }
    return counts;
  }

  private int bits(TrackedRel node) {
    return bits.computeIfAbsent(node, absent -> BatchSize.of(engine, node, count));
  }

  private Optional<BatchRun> kept(Batch batch) {
    if (kept.size() < MOST_BATCHES_KEPT) {
      kept.computeIfAbsent(batch, absent -> new BatchRun(source, worlds, batch, sharing));
    }
    return Optional.ofNullable(kept.get(batch));
  }

  private String select(
      BatchRun run, TrackedRel node, boolean identified, Function<Block, List<String>> columns) {
    Lowering lowering = new Lowering(engine, run, node, false);
    Block rows = lowering.lower(node, identified);
    return lowering
        .query()
        .finish(rows.select(columns.apply(rows)).and(lowering.query().mask(rows), "m"));
  }

  /** One statement for each batch of a node's worlds. */
  private final class Statements implements Sampler {
    private final TrackedRel node;
    private final boolean identified;
    private final Function<Block, List<String>> columns;

    private @Nullable String allRepairs;

    Statements(TrackedRel node, boolean identified, Function<Block, List<String>> columns) {
      this.node = node;
      this.identified = identified;
      this.columns = columns;
    }

    @Override
    public int count() {
      return count;
    }

    @Override
    public int bits() {
      return Worlds.this.bits(node);
    }

    @Override
    public void read(Batch batch, Consumer<String> reader) {
      boolean isKept = equals(latest) && batch.equals(new Batch(0, count));
      if (isKept && allRepairs == null && ahead.containsKey(node)) {
        allRepairs = requireNonNull(ahead.remove(node)).get();
      }
      if (isKept && allRepairs != null) {
        reader.accept(allRepairs);
        return;
      }
      try (BatchRun passing = new BatchRun(source, worlds, batch, Sharing.NONE)) {
        String select = select(kept(batch).orElse(passing), node, identified, columns);
        String table = engine.overDrawnValues(() -> engine.store(select));
        if (isKept) {
          allRepairs = table;
        } else {
          passing.hold(table);
        }
        reader.accept(table);
      }
    }

    void release() {
      Optional.ofNullable(allRepairs).ifPresent(engine::drop);
      allRepairs = null;
    }
  }
}
