package dev.sunstone.review;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.special.Beta;

/**
 * How many reviewed cells of one class were wrong and right, as if they were a uniform sample of
 * it.
 *
 * @param lean what is added to the log-odds that its kind has of a wrong cell
 */
record Tally(CellClass.Kind kind, double lean, double wrong, double right) {
  /** An odd look that this share of a column has is as suspect as its kind. */
  private static final double TYPICAL_SHARE = 0.005;

  private static final double MOST_LEAN = 1;
  private static final double LEAST_LEAN = -3;

  /** A reviewed cell or row, with the weight that {@link ReviewedRow} has. */
  record Seen(boolean isWrong, double weight) {}

  /**
   * Rows that a sheet sought out, for a flag in another column or for their size, may be wrong more
   * often than the rest. As far as they show that, they count only for the rows that they stand
   * for. As far as they do not, weighing them would throw their evidence away.
   *
   * @param share how much of its column the class is
   */
  static Tally of(CellClass.Kind kind, double share, List<Seen> seen) {
    double lean =
        kind == CellClass.Kind.ODD
            ? Doubles.constrainToRange(Math.log(TYPICAL_SHARE / share), LEAST_LEAN, MOST_LEAN)
            : 0;
    double total = seen.stream().mapToDouble(Seen::weight).sum();
    Map<Boolean, List<Seen>> bySought =
        seen.stream().collect(partitioningBy(one -> one.weight < 0.9 * total / seen.size()));
    double apart = bySought.values().stream().mapToDouble(Tally::logEvidence).sum();
    double alike = 1 / (1 + Math.exp(apart - logEvidence(seen)));
    // Kish's effective size of a weighted sample is its total weight times this.
    double scale = total / seen.stream().mapToDouble(one -> one.weight * one.weight).sum();
    ToDoubleFunction<Seen> worth = one -> alike + (1 - alike) * scale * one.weight;
    return new Tally(
        kind,
        lean,
        seen.stream().filter(Seen::isWrong).mapToDouble(worth).sum(),
        seen.stream().filter(one -> !one.isWrong).mapToDouble(worth).sum());
  }

  boolean isEmpty() {
    return wrong + right == 0;
  }

  /** How likely these verdicts are if they share one rate, under Jeffreys' prior. */
  private static double logEvidence(List<Seen> seen) {
    long wrong = seen.stream().filter(Seen::isWrong).count();
    return Beta.logBeta(0.5 + wrong, 0.5 + seen.size() - wrong) - Beta.logBeta(0.5, 0.5);
  }
}
