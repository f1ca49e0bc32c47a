package dev.sunstone.eval;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A way to have one port's rows in many worlds. */
public interface Sampler {
  /** How many repairs there are. */
  int count();

  /** The most worlds that a batch should have. */
  int bits();

  /**
   * Gives {@code reader} a batch's rows, as a relation with the port's columns by position and a
   * mask. It lasts for that call. Where checks are repaired apart, it may lack the rows that every
   * world has.
   */
  void read(Batch batch, Consumer<Relation> reader);

  /** The same for several batches in turn, which lets an engine start on the next. */
  default void read(List<Batch> batches, BiConsumer<Batch, Relation> reader) {
    batches.forEach(batch -> read(batch, rows -> reader.accept(batch, rows)));
  }

  /** The batches that have every repair, whole. */
  default List<Batch> batches() {
    return Batch.covering(count(), bits());
  }

  /**
   * Compares the observed rows with each repair's, and tells {@code progress} how many are done.
   */
  default Comparison.Outcome evaluate(Engine engine, Shape shape, IntConsumer progress) {
    List<Comparison.Outcome> outcomes = new ArrayList<>();
    for (Batch batch : batches()) {
      read(batch, rows -> outcomes.add(new Comparison(engine, shape, batch.masks()).of(rows)));
      progress.accept(batch.skipped() + batch.count());
    }
    return outcomes.stream().reduce(Comparison.Outcome::and).orElseThrow();
  }
}
