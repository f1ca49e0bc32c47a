package dev.sunstone.analysis.whatif;

import com.google.common.collect.Lists;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.damage.DamagedWorlds;
import dev.sunstone.eval.damage.Strikes;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures what trials do to a port. One that an error makes fail is lost whole. */
public enum Harms implements TriedPort.Measure<Finding.Harm> {
  MEASURE;

  @Override
  public List<Finding.Harm> of(TriedPort port, DamagedWorlds damage, Sampler rows) {
    Shape shape = port.shape();
    List<Comparison.Wrong> found = new ArrayList<>();
    for (Batch batch : rows.batches()) {
      rows.read(
          batch,
          masked ->
              found.addAll(
                  Comparison.ofDamage(
                      port.run().engine(), shape, shape.measured(), batch.masks(), masked)));
    }
    Strikes strikes = damage.strikes();
    return Sql.map(
        Lists.partition(found, strikes.worlds()), own -> port.harm(own, strikes.allWorlds()));
  }

  @Override
  public Finding.Harm ofFailure(Problem failure) {
    return new Finding.Harm(1, Map.of(), Set.of(), failure.reason());
  }
}
