package dev.sunstone.analysis.assess;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.math.Stats;
import com.google.common.primitives.Doubles;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.repairs.Question;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.apache.commons.math3.distribution.FDistribution;

/**
 * Finds the questions whose readings give a port different answers. Worlds differ by their draws
 * too, so a question counts only where it explains more of their spread than chance would.
 */
final class OpenReadings {
  private static final double SIGNIFICANCE = 0.001;

  private final EstimatedPort port;
  private final long seed;
  private final int worlds;

  /** One number of each world's answer, in which a difference up to {@code noise} is none. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Measure(double[] byWorld, double noise) {
    boolean varies() {
      return Doubles.max(byWorld) - Doubles.min(byWorld) > noise;
    }
  }

  OpenReadings(EstimatedPort port, long seed) {
    this.port = port;
    this.seed = seed;
    this.worlds = port.samplers().count();
  }

  List<Grounds.Open> among(List<Question> questions) {
    // One world has one reading, and says nothing of the others.
    Set<Question> telling = new HashSet<>(worlds == 1 ? questions : List.of());
    for (Damage kind : Damage.values()) {
      double[] counts = port.measurement().worlds().stream().mapToDouble(kind::in).toArray();
      if (counts.length == worlds) {
        telling.addAll(explaining(new Measure(counts, Tolerance.FLOAT_NOISE), questions));
      }
    }
    if (!telling.containsAll(questions)) {
      List<Measure> changes = changes();
      for (Measure figures : Util.skip(changes)) {
        double[] sizes = Arrays.stream(figures.byWorld).map(Math::abs).toArray();
        telling.addAll(explaining(figures, questions));
        telling.addAll(explaining(new Measure(sizes, figures.noise), questions));
      }
      if (changes.get(0).varies()) {
        questions.stream().filter(own -> own.kind() == Question.Kind.TIE).forEach(telling::add);
      }
    }
    return questions.stream()
        .filter(telling::contains)
        .map(own -> new Grounds.Open(own.name(), own.kind(), own.readings()))
        .distinct()
        .toList();
  }

  /** What one question explains is taken out, so that it does not hide a lesser one. */
  private List<Question> explaining(Measure measure, List<Question> questions) {
    List<Question> found = questions.stream().filter(own -> explains(own, measure)).toList();
    if (found.isEmpty()) {
      return found;
    }
    Measure rest = measure;
    for (Question question : found) {
      rest = isShared(question) ? withinReadings(question, rest) : rest;
    }
    List<Question> others = questions.stream().filter(own -> !found.contains(own)).toList();
    return Sql.concat(found, explaining(rest, others));
  }

  /** An analysis of variance. Where there can be none, any difference counts. */
  private boolean explains(Question question, Measure measure) {
    if (!measure.varies() || !isShared(question)) {
      return measure.varies();
    }
    Measure within = withinReadings(question, measure);
    if (!within.varies()) {
      return true;
    }
    int readings = question.readings().size();
    double ratio =
        Stats.of(measure.byWorld).populationVariance()
            / Stats.of(within.byWorld).populationVariance();
    double f = (ratio - 1) * (worlds - readings) / (readings - 1);
    return new FDistribution(readings - 1, worlds - readings).cumulativeProbability(f)
        > 1 - SIGNIFICANCE;
  }

  /** Whether it has several readings, and enough worlds take each. */
  private boolean isShared(Question question) {
    int readings = question.readings().size();
    return readings > 1 && worlds >= Math.max(Interval.FEWEST_WORLDS, 2 * readings);
  }

  /** Each world's distance from the mean of those with its reading. */
  private Measure withinReadings(Question question, Measure measure) {
    Map<Integer, Double> means =
        Util.range(worlds).stream()
            .collect(
                Collectors.groupingBy(
                    i -> question.readingIn(i + 1, seed),
                    Collectors.averagingDouble(i -> measure.byWorld[i])));
    double[] distances = new double[worlds];
    Arrays.setAll(
        distances,
        i -> measure.byWorld[i] - requireNonNull(means.get(question.readingIn(i + 1, seed))));
    return new Measure(distances, measure.noise);
  }

  /**
   * How each world changes the rows, and then each column's figures. A figure has a weight by its
   * key, so that an amount which only moves to another row shows too.
   */
  private List<Measure> changes() {
    Shape shape = port.shape();
    List<Integer> exact =
        Util.range(shape.columns().size()).stream().filter(i -> !shape.isApproximate(i)).toList();
    Exprs terms =
        list(weight(exact))
            .plus(each(shape.measured(), column -> weight(shape.key()).times(port.finite(column))));
    double[][] sums = new double[2 * terms.size()][worlds];
    Sampler sampler = port.sampler();
    sampler.read(
        sampler.batches(),
        (batch, rows) -> {
          for (double[] world :
              port.run().engine().summarise(List.of(summary(terms, batch, rows))).get(0)) {
            for (int i = 0; i < sums.length; i++) {
              sums[i][batch.skipped() + (int) world[0] - 1] = world[i + 1];
            }
          }
        });
    return Sql.map(
        Util.range(terms.size()),
        i -> new Measure(sums[i], Tolerance.FLOAT_NOISE * Doubles.max(sums[terms.size() + i])));
  }

  /** For each world: its number, the change in each term's sum, and the size of what changed. */
  private static Select summary(Exprs terms, Batch batch, Relation rows) {
    Expr gained = oneIf(MASK.bitAnd(BIT).ne(0)).minus(oneIf(MASK.bitAnd(lit(1)).ne(0)));
    Exprs columns = cols(terms.size());
    return select(
            WORLD,
            columns.map(term -> sum(gained.times(term))),
            columns.map(term -> sum(abs(term))))
        .from(select(terms.byPosition(), MASK).from(rows).where(MASK.ne(batch.masks().full())))
        .join(batch.masks().worlds(1), gained.ne(0))
        .groupBy(WORLD);
  }

  private static Expr weight(List<Integer> columns) {
    return columns.isEmpty() ? real(1) : uniform(hash(cols(columns)), lit(1).asBigint());
  }
}
