package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.MASK;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement for each batch of a node's worlds. If one has every repair, its rows are kept. */
final class Statements implements Sampler {
  /** How many statements are started before their turn. */
  static final int AHEAD = 2;

  private final Batches batches;
  private final Engine engine;
  private final TrackedRel node;
  private final boolean identified;
  private final Function<Block, Exprs> columns;
  private final Supplier<Integer> bits;
  private @Nullable Supplier<Relation> started;
  private @Nullable Relation allRepairs;

  Statements(Batches batches, TrackedRel node, boolean identified, Function<Block, Exprs> columns) {
    this.batches = batches;
    this.engine = batches.engine();
    this.node = node;
    this.identified = identified;
    this.columns = columns;
    this.bits = Suppliers.memoize(() -> BatchSize.of(engine, node, count()));
  }

  @Override
  public int count() {
    return batches.all().count();
  }

  @Override
  public int bits() {
    return bits.get();
  }

  @Override
  public List<Batch> batches() {
    return Batch.covering(
        count(),
        batches.areOftenHarmless() ? bits() : Math.min(bits(), BatchSize.ofWholeRepairs(node)));
  }

  /**
   * Lets the engine start, if one statement has every repair, and on these summaries of its rows.
   */
  void start(BiFunction<Batch, Relation, List<Select>> then) {
    try {
      if (started == null
          && allRepairs == null
          && node.isReached()
          && mayStartEarly()
          && batches().size() == 1) {
        Batch all = batches.all();
        batches
            .kept(all)
            .map(this::statement)
            .ifPresent(rows -> started = engine.storeAhead(rows, table -> then.apply(all, table)));
      }
    } catch (Problem | Unplannable e) {
      // The fault shows again in the node's turn.
    }
  }

  @Override
  public void read(Batch batch, Consumer<Relation> reader) {
    try (BatchRun passing = batches.passing(batch)) {
      Supplier<Relation> evaluate =
          () -> {
            Relation rows = statement(batches.kept(batch).orElse(passing));
            return engine.overDrawnValues(() -> engine.store(rows));
          };
      if (!batch.equals(batches.all())) {
        Relation table = evaluate.get();
        passing.hold(table);
        reader.accept(table);
        return;
      }
      if (allRepairs == null) {
        allRepairs = Objects.requireNonNullElse(started, evaluate).get();
        started = null;
      }
      reader.accept(allRepairs);
    }
  }

  @Override
  public void read(List<Batch> several, BiConsumer<Batch, Relation> reader) {
    if (several.size() == 1 || !mayStartEarly()) {
      Sampler.super.read(several, reader);
      return;
    }
    Deque<Runnable> pending = new ArrayDeque<>();
    for (Batch batch : several) {
      BatchRun passing = batches.passing(batch);
      Supplier<Relation> table =
          engine.storeAhead(statement(batches.kept(batch).orElse(passing)), rows -> List.of());
      pending.add(
          () -> {
            try (passing) {
              Relation rows = table.get();
              passing.hold(rows);
              reader.accept(batch, rows);
            }
          });
      if (pending.size() > AHEAD) {
        pending.remove().run();
      }
    }
    pending.forEach(Runnable::run);
  }

  void release() {
    Optional.ofNullable(allRepairs).ifPresent(engine::drop);
    allRepairs = null;
  }

  /** An opaque node runs as it is lowered, and a plan with few bits takes much memory. */
  private boolean mayStartEarly() {
    return node.nodes(Opaque.class).isEmpty()
        && bits() == Masks.MOST
        && batches().size() == Batch.covering(count(), Masks.MOST).size();
  }

  private Relation statement(BatchRun run) {
    Lowering lowering = new Lowering(engine, run, node, false);
    Block rows = lowering.lower(node, identified);
    Expr mask = lowering.query().mask(rows);
    Block wanted =
        run.batch().apart().isEmpty() && !run.worlds().areOftenHarmless()
            ? rows
            : rows.filter(mask.ne(run.batch().masks().full()));
    return wanted.select(columns.apply(rows)).plus(mask.as(MASK));
  }
}
