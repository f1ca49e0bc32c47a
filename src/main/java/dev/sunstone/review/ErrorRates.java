package dev.sunstone.review;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Beta;

/**
 * How often the cells of each class are wrong. A class has few reviewed cells, so the classes of a
 * kind share a Beta prior, which each world draws from its posterior on a grid.
 *
 * <p>Before the review, it is as likely as not that the checks find every error, and again that
 * they raise no false alarm. Without that, a faultless review would still spoil every large total.
 */
final class ErrorRates {
  private static final double[] STRENGTHS = {1, 4, 16, 100, 1000};
  private static final double[] PURE = {0, 0.5, 0.85};
  private static final double LOGIT_STEP = 0.5;
  private static final int LOGIT_STEPS = 20;
  private static final double LOGIT_SPREAD = 2;
  private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

  private final List<Shape> grid = new ArrayList<>();
  private final Map<CellClass.Kind, double[]> logWeights = new EnumMap<>(CellClass.Kind.class);
  private final double noneMissed;
  private final double noFalseAlarm;

  /**
   * A Beta distribution around some log-odds, but for the {@code pure} share of the classes, which
   * are all wrong or all right.
   */
  private record Shape(double logOdds, double strength, double pure) {
    /** Of the tally if its class is all right, if it is all wrong, and if it is mixed. */
    double[] logChances(Tally tally) {
      double a = mean(tally) * strength;
      double b = strength - a;
      return new double[] {
        Math.log(tally.wrong() > 0 ? 0 : pure * b / strength),
        Math.log(tally.right() > 0 ? 0 : pure * a / strength),
        Math.log(1 - pure) + Beta.logBeta(a + tally.wrong(), b + tally.right()) - Beta.logBeta(a, b)
      };
    }

    double draw(Tally tally, Chance chance) {
      int whole = chance.pick(logChances(tally));
      double a = mean(tally) * strength;
      return whole < 2 ? whole : chance.beta(a + tally.wrong(), strength - a + tally.right());
    }

    private double mean(Tally tally) {
      return 1 / (1 + Math.exp(-logOdds - tally.lean()));
    }
  }

  /** The priors of one world. A kind that has none is as its checks say. */
  static final class InWorld {
    private final Map<CellClass.Kind, Shape> priors = new EnumMap<>(CellClass.Kind.class);

    /** Other cells' false alarms do not clear flagged ones whose like nobody has reviewed. */
    double rate(Tally tally, Chance chance) {
      Shape prior = priors.get(tally.kind());
      return prior == null || (tally.kind() == CellClass.Kind.FLAGGED && tally.isEmpty())
          ? (tally.kind().isFlagged() ? 1 : 0)
          : prior.draw(tally, chance);
    }
  }

  ErrorRates(List<Tally> tallies) {
    for (int step = -LOGIT_STEPS; step <= LOGIT_STEPS; step++) {
      for (double strength : STRENGTHS) {
        for (double pure : PURE) {
          grid.add(new Shape(step * LOGIT_STEP, strength, pure));
        }
      }
    }
    for (CellClass.Kind kind : CellClass.Kind.values()) {
      double[] prior =
          grid.stream()
              .mapToDouble(shape -> -Math.pow((shape.logOdds - kind.logOdds) / LOGIT_SPREAD, 2) / 2)
              .toArray();
      double total = Chance.logSum(prior);
      List<Tally> own =
          tallies.stream().filter(tally -> tally.kind() == kind && !tally.isEmpty()).toList();
      logWeights.put(
          kind,
          IntStream.range(0, prior.length)
              .mapToDouble(i -> prior[i] - total + logLikelihood(grid.get(i), own))
              .toArray());
    }
    this.noneMissed =
        tallies.stream().anyMatch(tally -> !tally.kind().isFlagged() && tally.wrong() > 0)
            ? 0
            : 1 / (1 + evidence(false));
    this.noFalseAlarm =
        tallies.stream().anyMatch(tally -> tally.kind().isFlagged() && tally.right() > 0)
            ? 0
            : 1 / (1 + evidence(true));
  }

  InWorld in(long seed, String table, int world) {
    // Steps of the golden ratio give few worlds nearly the right share of each answer.
    Chance start = new Chance(seed, table, 0);
    boolean misses = (start.uniform() + world * GOLDEN) % 1 >= noneMissed;
    boolean errs = (start.uniform() + world * Math.sqrt(2)) % 1 >= noFalseAlarm;
    Chance chance = new Chance(seed, table, world);
    InWorld drawn = new InWorld();
    logWeights.forEach(
        (kind, weights) -> {
          Shape shape = grid.get(chance.pick(weights));
          if (kind.isFlagged() ? errs : misses) {
            drawn.priors.put(kind, shape);
          }
        });
    return drawn;
  }

  /** How likely the verdicts on the flagged cells are, or those on the others, if checks err. */
  private double evidence(boolean isFlagged) {
    return Math.exp(
        Maps.filterKeys(logWeights, kind -> kind.isFlagged() == isFlagged).values().stream()
            .mapToDouble(Chance::logSum)
            .sum());
  }

  private static double logLikelihood(Shape shape, List<Tally> tallies) {
    return tallies.stream().mapToDouble(tally -> Chance.logSum(shape.logChances(tally))).sum();
  }
}
