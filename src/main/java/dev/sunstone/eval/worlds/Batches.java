package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.source.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A run's batches of worlds, of which the first few keep their shared nodes for every port. */
final class Batches {
  /** In any further batch, each port evaluates its own. */
  private static final int MOST_KEPT = 8;

  private final Source source;
  private final WorldSource worlds;
  private final int count;
  private final Sharing sharing;
  private final Map<Batch, BatchRun> kept = new HashMap<>();

  Batches(Source source, WorldSource worlds, int count, Sharing sharing) {
    this.source = source;
    this.worlds = worlds;
    this.count = count;
    this.sharing = sharing;
  }

  Engine engine() {
    return source.engine();
  }

  boolean areOftenHarmless() {
    return worlds.areOftenHarmless();
  }

  /** The batch that has every repair. It may be too large for a mask. */
  Batch all() {
    return new Batch(0, count);
  }

  Optional<BatchRun> kept(Batch batch) {
    if (kept.size() < MOST_KEPT) {
      kept.computeIfAbsent(batch, absent -> new BatchRun(source, worlds, batch, sharing));
    }
    return Optional.ofNullable(kept.get(batch));
  }

  void release() {
    kept.values().forEach(BatchRun::close);
    kept.clear();
  }

  /** A run that shares nothing, and is to be closed. */
  BatchRun passing(Batch batch) {
    return new BatchRun(source, worlds, batch, Sharing.NONE);
  }
}
