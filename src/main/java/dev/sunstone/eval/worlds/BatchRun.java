package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One batch of worlds, with the nodes that have been evaluated in it for all their readers. */
final class BatchRun implements AutoCloseable {
  private final Source source;
  private final Engine engine;
  private final WorldSource worlds;
  private final Batch batch;
  private final Sharing sharing;
  private final Map<TrackedRel, Masked> stored = new HashMap<>();
  private final Set<Named> failed = new HashSet<>();
  private final List<Relation> tables = new ArrayList<>();

  BatchRun(Source source, WorldSource worlds, Batch batch, Sharing sharing) {
    this.source = source;
    this.engine = source.engine();
    this.worlds = worlds;
    this.batch = batch;
    this.sharing = sharing;
  }

  Source source() {
    return source;
  }

  WorldSource worlds() {
    return worlds;
  }

  Batch batch() {
    return batch;
  }

  /** A node's rows out of the stored ones of its definition, if other ports read that too. */
  Optional<Block> shared(Named node, boolean identified, QueryBuilder query) {
    Optional<Named> widest = sharing.widest(node).filter(own -> !failed.contains(own));
    if (widest.isEmpty()) {
      return Optional.empty();
    }
    Named whole = widest.get();
    boolean hasIds = identified || sharing.identifies();
    try {
      Masked all = store(whole, hasIds, lowering -> lowering.body(whole, hasIds));
      Block rows = query.open(all).keep(Sql.map(node.columns(), whole.columns()::indexOf));
      return Optional.of(identified ? rows : rows.withId(null));
    } catch (Unplannable | Problem failure) {
      if (failure instanceof Problem problem) {
        problem.rethrowIfOfSource();
      }
      // It may have failed in a column or a row that this reader does not need.
      failed.add(whole);
      return Optional.empty();
    }
  }

  Masked opaque(Opaque node) {
    return store(node, true, lowering -> new OpaqueLowering(this, lowering.query(), node).lower());
  }

  /** A table of a node's rows, with its attributes by position and a mask. */
  Relation table(TrackedRel node) {
    return store(node, false, lowering -> lowering.lower(node, false)).rows();
  }

  /** A table of some rows, which lasts as long as the batch. */
  Relation stored(Relation rows) {
    Relation table = engine.overDrawnValues(() -> engine.store(rows));
    hold(table);
    return table;
  }

  /** Takes a table that is to last as long as the batch. */
  void hold(Relation table) {
    tables.add(table);
  }

  @Override
  public void close() {
    tables.forEach(engine::drop);
  }

  private Masked store(TrackedRel node, boolean identified, Function<Lowering, Block> lower) {
    Masked known = stored.get(node);
    if (known == null || (identified && !known.identified())) {
      Lowering lowering = new Lowering(engine, this, node, sharing.divides());
      Masked rows = lowering.query().name(lower.apply(lowering));
      known = rows.with(stored(rows.rows()));
      if (worlds.areOftenHarmless() && known.masked() && isInEveryWorld(known.rows())) {
        known = known.unmasked();
      }
      stored.put(node, known);
    }
    return known;
  }

  private boolean isInEveryWorld(Relation rows) {
    return engine.isKnownEmpty(rows, Masks.MASK.ne(batch.masks().full()));
  }
}
