package dev.sunstone.product;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.math.BigDecimal;
import org.apache.commons.lang3.StringUtils;

/** How far a number may lie from its reference value and still count as right. */
public record Tolerance(double relative, double absolute) {
  /** Floating-point cells always have this much, so that the order of a sum is no distortion. */
  public static final double FLOAT_NOISE = 1e-9;

  public static final Tolerance NONE = new Tolerance(0, 0);

  static Tolerance parse(Text text) {
    String value = text.value().strip();
    boolean percent = value.endsWith("%");
    try {
      double amount = new BigDecimal(StringUtils.removeEnd(value, "%").strip()).doubleValue();
      if (amount >= 0 && amount < (percent ? 100 : Double.MAX_VALUE)) {
        return percent ? new Tolerance(amount / 100, 0) : new Tolerance(0, amount);
      }
    } catch (NumberFormatException e) {
      // The message below says what to write.
    }
    String advice = "Give a percentage below 100, such as 1%, or a number, such as 0.5.";
    throw Problem.input(text.place(), "`" + text + "` is no tolerance. " + advice);
  }
}
