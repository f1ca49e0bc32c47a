package dev.sunstone.analysis.assess;

import dev.sunstone.product.Tolerance;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, the same in every locale. */
public final class Numbers {
  private Numbers() {}

  /** An expected count has a fraction, which matters only while the count is small. */
  public static String count(double count) {
    if (count >= 10 || Math.abs(count - Math.rint(count)) < 1e-6) {
      return String.format(Locale.ROOT, "%,d", Math.round(count));
    }
    return count < 0.05 ? "<0.1" : String.format(Locale.ROOT, "%.1f", count);
  }

  public static String count(double count, String noun) {
    String figure = count(count);
    return figure + " " + noun + (figure.equals("1") ? "" : "s");
  }

  /** A sentence on a quality that is below a gate. */
  static Optional<String> shortfall(
      String subject, @Nullable Double quality, String gate, @Nullable Double least) {
    return quality == null || least == null || quality >= least
        ? Optional.empty()
        : Optional.of(
            "The quality of %s, %s, is below %s %s."
                .formatted(subject, percent(quality, least), gate, percent(least, quality)));
  }

  /** A place in a ranking, as in 2nd. */
  public static String ordinal(double place) {
    long whole = Math.round(place);
    long last = whole % 100 / 10 == 1 ? 0 : whole % 10;
    return count((double) whole) + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
  }

  /**
   * Tenths matter only near nothing and near everything, and a share that is short of either never
   * rounds to it.
   */
  public static String percent(double share) {
    if (share > 0 && share < 0.001) {
      return new BigDecimal(100 * share, new MathContext(1)).toPlainString() + "%";
    }
    if (share < 1 && share >= 0.9995) {
      return ">99.9%";
    }
    boolean isNearAnEnd = share < 0.1 || (share > 0.95 && share < 1);
    return StringUtils.removeEnd(
            String.format(Locale.ROOT, isNearAnEnd ? "%.1f" : "%,.0f", 100 * share), ".0")
        + "%";
  }

  /** A share beside a limit, with as many digits as it takes to tell the two apart. */
  public static String percent(double share, double beside) {
    IntFunction<Function<Double, String>> rounding =
        digits ->
            each ->
                BigDecimal.valueOf(each)
                        .movePointRight(2)
                        .setScale(digits, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                    + "%";
    return IntStream.rangeClosed(1, 9)
        .mapToObj(rounding)
        .filter(
            shown ->
                (share == beside || !shown.apply(share).equals(shown.apply(beside)))
                    && (share == 0 || share == 1 || !shown.apply(share).matches("(0|100)%")))
        .findFirst()
        .orElse(rounding.apply(1))
        .apply(share);
  }

  /** A value to the second digit of its doubt, or in full if it has none. */
  public static String within(double value, double doubt) {
    return doubt > Tolerance.FLOAT_NOISE * Math.abs(value)
        ? grouped(
            BigDecimal.valueOf(value)
                .setScale(1 - (int) Math.floor(Math.log10(doubt)), RoundingMode.HALF_UP))
        : inFull(BigDecimal.valueOf(value).stripTrailingZeros());
  }

  /** A value as it is, but for the endless fraction of a float or a quotient. */
  public static String inFull(BigDecimal value) {
    return grouped(
        value.scale() <= 4
            ? value
            : value
                .setScale(Math.max(2, 6 - value.precision() + value.scale()), RoundingMode.HALF_UP)
                .stripTrailingZeros());
  }

  private static String grouped(BigDecimal value) {
    return String.format(Locale.ROOT, "%,." + Math.max(0, value.scale()) + "f", value);
  }
}
