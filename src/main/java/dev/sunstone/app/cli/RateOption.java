package dev.sunstone.app.cli;

import com.google.common.primitives.Doubles;
import dev.sunstone.problem.Problem;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Option;

/** The option that says how often errors strike. */
final class RateOption {
  private static final double LEAST_RATE = 1e-6;

  @Option(
      names = "--rate",
      paramLabel = "SHARE",
      description = "The chance that a cell or a row is struck. Default: 1%%.")
  private String rate = "1%";

  double share() {
    double share = parse(rate);
    if (!(share >= LEAST_RATE && share <= 1)) {
      throw Problem.option("--rate", "give a share from 0.0001% to 100%, as in 2% or 0.02.");
    }
    return share;
  }

  /** NaN unless the text is a number or a percentage. */
  static double parse(String text) {
    Double number = Doubles.tryParse(StringUtils.removeEnd(text.strip(), "%").strip());
    return number == null ? Double.NaN : text.strip().endsWith("%") ? number / 100 : number;
  }
}
