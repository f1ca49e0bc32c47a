package dev.sunstone.eval;

import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** A way to have one port's rows in many worlds. */
public interface Sampler {
  /**
   * Gives {@code reader} each batch's rows, as a relation with the port's columns by position and a
   * mask. It lasts for that call.
   *
   * @param apart the checks whose cells are also to be repaired alone
   */
  void forEachBatch(List<TableCheck> apart, BiConsumer<Batch, String> reader);

  /**
   * Compares the observed rows with each repair's, and tells {@code progress} how many are done.
   */
  default Comparison.Outcome evaluate(Engine engine, Shape shape, IntConsumer progress) {
    List<Comparison.Outcome> outcomes = new ArrayList<>();
    forEachBatch(
        List.of(),
        (batch, rows) -> {
          outcomes.add(new Comparison(engine, shape, batch.masks()).of(rows));
          progress.accept(batch.skipped() + batch.count());
        });
    return outcomes.stream().reduce(Comparison.Outcome::and).orElseThrow();
  }
}
