package dev.sunstone.analysis.whatif;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.sum;

import com.google.common.collect.Maps;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.damage.DamagedWorlds;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Sums up what each trial changes in a port: a number for each column that it touches, by name, and
 * one for the rows. Two versions that agree on them hand the same damage on.
 */
public enum Footprints implements TriedPort.Measure<Object> {
  MEASURE;

  /** Few enough bits that a sum is exact in a double. */
  private static final long BITS = (1L << 20) - 1;

  private static final Expr TRIAL = col("trial");
  private static final Expr OWN = col("own");

  @Override
  public List<Object> of(TriedPort port, DamagedWorlds damage, Sampler rows) {
    List<Column> columns = port.shape().columns();
    int worlds = damage.strikes().worlds();
    List<Map<String, Double>> sums = Sql.map(damage.trials(), any -> new HashMap<>());
    // How many more of a trial's worlds have the row than would if they were all as today's.
    Expr more =
        Op.BIT_COUNT
            .of(MASK.bitAnd(OWN))
            .asBigint()
            .minus(MASK.bitAnd(lit(1)).times(Op.BIT_COUNT.of(OWN)));
    Exprs cells = cols(columns.size()).map(cell -> hash(cell.asText()).bitAnd(lit(BITS)));
    for (Batch batch : rows.batches()) {
      Map<Integer, Long> masks = new TreeMap<>();
      Util.range(batch.count())
          .forEach(
              world -> masks.merge((batch.skipped() + world) / worlds, 2L << world, Long::sum));
      From trials =
          new Relation.Values(
                  Sql.map(
                      masks.entrySet(),
                      own -> list(lit(own.getKey()), lit(own.getValue()).asBigint())))
              .as("t", List.of("trial", "own"));
      rows.read(
          batch,
          masked -> {
            Select byTrial =
                select(TRIAL, sum(more), cells.map(cell -> sum(cell.times(more))))
                    .from(masked)
                    .join(trials)
                    .groupBy(TRIAL);
            for (double[] found : port.run().engine().summarise(List.of(byTrial)).get(0)) {
              Map<String, Double> own = sums.get((int) found[0]);
              own.merge("", found[1], Double::sum);
              Ord.forEach(
                  columns,
                  (column, i) ->
                      own.merge(column.name().toLowerCase(Locale.ROOT), found[2 + i], Double::sum));
            }
          });
    }
    return Sql.map(sums, own -> Map.copyOf(Maps.filterValues(own, sum -> sum != 0)));
  }

  /** No failure is taken to be like another. */
  @Override
  public Object ofFailure(Problem failure) {
    return new Object();
  }
}
