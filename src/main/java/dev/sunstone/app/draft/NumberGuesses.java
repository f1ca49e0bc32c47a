package dev.sunstone.app.draft;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.primitives.Doubles;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.sql.Expr;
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
    double[] sorted =
        profile.cells(column).stream()
            .map(Doubles::tryParse)
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue)
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    if (sorted.length == 0) {
      return;
    }
    long negatives = sorted[0] < 0 ? profile.countWhere(col(column).lt(lit(0))) : 0;
    if (negatives > 0 && profile.isRare(negatives)) {
      input.suggest(bound("min", "0", negatives, "are negative"), profile.isRare(5 * negatives));
    }
    double low = sorted[sorted.length / 4];
    double high = sorted[3 * sorted.length / 4];
    if (low > 0 && low < high && !profile.isNamedLikeId(column)) {
      outliers(sorted, low, high);
    }
  }

  private void outliers(double[] sorted, double low, double high) {
    double reach = Math.max(FAR, Math.pow(high / low, 3));
    String usual = " the usual %s to %s".formatted(plain(low), plain(high));
    BigDecimal most = new BigDecimal(high * reach, new MathContext(1, RoundingMode.UP));
    BigDecimal least = new BigDecimal(low / reach, new MathContext(1, RoundingMode.DOWN));
    beyond(most, true, sorted, "are far above" + usual);
    if (sorted[0] > 0) {
      beyond(least, false, sorted, "are far below" + usual);
    }
  }

  /**
   * Skewed amounts have a long tail that is right, and that thins out. Outliers are sure only where
   * they do not.
   */
  private void beyond(BigDecimal limit, boolean isUpper, double[] sample, String what) {
    // How many times each sampled number lies past the bound.
    double edge = limit.doubleValue();
    double[] ratios =
        Arrays.stream(sample).map(each -> isUpper ? each / edge : edge / each).toArray();
    Expr isPast = isUpper ? col(column).gt(lit(limit)) : col(column).lt(lit(limit));
    long count = Doubles.max(ratios) > 1 ? profile.countWhere(isPast) : 0;
    if (count > 0 && profile.isRare(count)) {
      long near = Arrays.stream(ratios).filter(ratio -> ratio > 0.25 && ratio <= 2).count();
      long far = Arrays.stream(ratios).filter(ratio -> ratio > 2).count();
      input.suggest(bound(isUpper ? "max" : "min", limit.toPlainString(), count, what), far > near);
    }
  }

  private static String plain(double number) {
    return Numbers.inFull(BigDecimal.valueOf(number).stripTrailingZeros());
  }

  private DraftCheck bound(String side, String value, long count, String what) {
    return DraftCheck.domain(profile.share(count, what), profile.name(column), side, value);
  }
}
