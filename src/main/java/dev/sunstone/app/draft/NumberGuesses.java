package dev.sunstone.app.draft;

import com.google.common.primitives.Doubles;
import dev.sunstone.analysis.assess.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;

/** The bounds that a numeric column nearly keeps to. */
record NumberGuesses(Profile profile, DraftInput input, int column) {
  /** A slip of the unit moves a number at least tenfold. */
  private static final double FAR = 10;

  void add() {
    double[] sorted = profile.cells(column).stream().map(Doubles::tryParse).filter(Objects::nonNull).mapToDouble(Double::doubleValue).filter(Double::isFinite).sorted().toArray();
    if (sorted.length == 0) {
      return;
    }
    long negatives = sorted[0] < 0 ? profile.count(column, "%s < 0") : 0;
    if (negatives > 0 && profile.isRare(negatives)) {
      input.suggest(bound("min", "0", negatives, "are negative"), profile.isRare(5 * negatives));
    }
    double low = sorted[sorted.length / 4];
    double high = sorted[3 * sorted.length / 4];
    if (low > 0 && low < high && !profile.isNamedLikeId(column)) {
      outliers(sorted, low, high);
    }
  }

  /** Skewed amounts have a long tail that is right, so outliers are sure only where a gap or a sudden cluster sets them apart. */
  private void outliers(double[] sorted, double low, double high) {
    double reach = Math.max(FAR, Math.pow(high / low, 3));
    BigDecimal most = new BigDecimal(high * reach, new MathContext(1, RoundingMode.UP));
    long beyond = sorted[sorted.length - 1] > most.doubleValue() ? profile.count(column, "%s > " + most.toPlainString()) : 0;
    if (beyond > 0 && profile.isRare(beyond)) {
      long near = Arrays.stream(sorted).filter(value -> value > most.doubleValue() / 2 && value <= 2 * most.doubleValue()).count();
      long far = Arrays.stream(sorted).filter(value -> value > 2 * most.doubleValue()).count();
      input.suggest(
          bound("max", most.toPlainString(), beyond, "are far above the usual " + Numbers.inFull(BigDecimal.valueOf(low).stripTrailingZeros()) + " to " + Numbers.inFull(BigDecimal.valueOf(high).stripTrailingZeros())),
          far > near);
    }
  }

  private DraftCheck bound(String side, String value, long count, String what) {
    return DraftCheck.of(profile.share(count, what), "domain", "column", profile.name(column), side, value);
  }
}
