package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
  private static final double[] STRENGTHS = {1, 4, 16, 100};
  private static final double[] PURE = {0, 0.5, 0.85};
  private static final double LOGIT_STEP = 0.5;
  private static final int LOGIT_STEPS = 20;
  private static final double LOGIT_SPREAD = 2;
  private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

  private final List<Shape> grid = new ArrayList<>();
  private final Map<CellClass.Kind, double[]> logWeights = new EnumMap<>(CellClass.Kind.class);
  private final double noneMissed;
  private final double noFalseAlarm;

  /** The reviewed cells of one class. */
  record Tally(CellClass.Kind kind, long wrong, long right) {}

  /**
   * A Beta distribution, but for the {@code pure} share of the classes, which are all wrong or all
   * right.
   */
  private record Shape(double a, double b, double pure) {
    /** The chance of the tally if its class is all wrong, and if it is all right. */
    double asWhole(Tally tally, boolean isWrong) {
      return (isWrong ? tally.right : tally.wrong) > 0 ? 0 : pure * (isWrong ? a : b) / (a + b);
    }

    double logAsMixed(Tally tally) {
      return Math.log(1 - pure)
          + Beta.logBeta(a + tally.wrong, b + tally.right)
          - Beta.logBeta(a, b);
    }

    double[] logChances(Tally tally) {
      return new double[] {
        Math.log(asWhole(tally, false)), Math.log(asWhole(tally, true)), logAsMixed(tally)
      };
    }

    double draw(Tally tally, Chance chance) {
      int whole = chance.pick(logChances(tally));
      return whole < 2 ? whole : chance.beta(a + tally.wrong, b + tally.right);
    }
  }

  /** The priors of one world. A kind that has none is as its checks say. */
  static final class InWorld {
    private final Map<CellClass.Kind, Shape> priors = new EnumMap<>(CellClass.Kind.class);

    double rate(Tally tally, Chance chance) {
      Shape prior = priors.get(tally.kind);
      return prior == null
          ? (tally.kind == CellClass.Kind.FLAGGED ? 1 : 0)
          : prior.draw(tally, chance);
    }
  }

  ErrorRates(List<Tally> tallies) {
    for (int step = -LOGIT_STEPS; step <= LOGIT_STEPS; step++) {
      double mean = 1 / (1 + Math.exp(-step * LOGIT_STEP));
      for (double strength : STRENGTHS) {
        Arrays.stream(PURE)
            .forEach(pure -> grid.add(new Shape(mean * strength, (1 - mean) * strength, pure)));
      }
    }
    for (CellClass.Kind kind : CellClass.Kind.values()) {
      double[] prior =
          grid.stream()
              .mapToDouble(
                  shape ->
                      -Math.pow((Math.log(shape.a / shape.b) - centre(kind)) / LOGIT_SPREAD, 2) / 2)
              .toArray();
      double total = Chance.logSum(prior);
      List<Tally> own =
          tallies.stream()
              .filter(tally -> tally.kind == kind && tally.wrong + tally.right > 0)
              .toList();
      logWeights.put(
          kind,
          IntStream.range(0, prior.length)
              .mapToDouble(i -> prior[i] - total + logLikelihood(grid.get(i), own))
              .toArray());
    }
    Predicate<Tally> isFlagged = tally -> tally.kind == CellClass.Kind.FLAGGED;
    this.noneMissed =
        tallies.stream().filter(isFlagged.negate()).anyMatch(tally -> tally.wrong > 0)
            ? 0
            : 1 / (1 + evidence(CellClass.Kind.PLAIN) * evidence(CellClass.Kind.SUSPECT));
    this.noFalseAlarm =
        tallies.stream().filter(isFlagged).anyMatch(tally -> tally.right > 0)
            ? 0
            : 1 / (1 + evidence(CellClass.Kind.FLAGGED));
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
          if (kind == CellClass.Kind.FLAGGED ? errs : misses) {
            drawn.priors.put(kind, shape);
          }
        });
    return drawn;
  }

  /** The log-odds of a wrong cell that are likeliest before the review: about 1%, 18% and 82%. */
  private static double centre(CellClass.Kind kind) {
    return switch (kind) {
      case PLAIN -> -4.5;
      case SUSPECT -> -1.5;
      case FLAGGED -> 1.5;
    };
  }

  private double evidence(CellClass.Kind kind) {
    return Math.exp(Chance.logSum(requireNonNull(logWeights.get(kind))));
  }

  private static double logLikelihood(Shape shape, List<Tally> tallies) {
    return tallies.stream().mapToDouble(tally -> Chance.logSum(shape.logChances(tally))).sum();
  }
}
