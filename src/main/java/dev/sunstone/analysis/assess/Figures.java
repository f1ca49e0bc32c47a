package dev.sunstone.analysis.assess;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
  private Figures() {}

  /** An expected count has a fraction, which matters only while the count is small. */
  public static String count(double count) {
    if (count >= 100 || Math.abs(count - Math.rint(count)) < 1e-6) {
      return String.format(Locale.ROOT, "%,d", Math.round(count));
    }
    return count < 0.05 ? "<0.1" : String.format(Locale.ROOT, "%.1f", count);
  }

  public static String count(double count, String noun) {
    String figure = count(count);
    return figure + " " + noun + (figure.equals("1") ? "" : "s");
  }

  /**
   * A sentence on a quality that is below a gate. It has every digit, since rounding could hide the
   * gap.
   */
  static Optional<String> shortfall(
      String subject, @Nullable Double quality, String gate, @Nullable Double least) {
    return quality == null || least == null || quality >= least
        ? Optional.empty()
        : Optional.of(
            "The quality of %s, %s, is below %s %s.".formatted(subject, quality, gate, least));
  }

  /** A share that is short of everything, or more than nothing, never rounds to it. */
  public static String percent(double share) {
    if (share > 0 && share < 0.001) {
      return new BigDecimal(100 * share, new MathContext(1)).toPlainString() + "%";
    }
    return share < 1 && share >= 0.9995
        ? ">99.9%"
        : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
