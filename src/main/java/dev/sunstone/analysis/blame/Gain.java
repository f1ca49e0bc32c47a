package dev.sunstone.analysis.blame;

import dev.sunstone.check.CheckCount;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much the quality would rise if a check's cells, and no others, held their true values.
 *
 * @param gain that of the product, or null if it has no quality
 * @param ports that of each port which reads one of the cells
 * @param figures for each port, the fall in the relative error of each column that the repair may
 *     change
 * @param likelyReal how many of its rows are wrong in the mean world, if a review has put it to the
 *     test
 * @param isWhole whether every port was assessed, so that none can have more to gain
 */
public record Gain(
    CheckCount check,
    @Nullable Double gain,
    Map<String, Double> ports,
    Map<String, Map<String, Double>> figures,
    @Nullable Double likelyReal,
    boolean isWhole) {

  /** Whether it flags cells, but none that a port reads. */
  public boolean isHarmless() {
    return check.flagged() > 0 && ports.isEmpty() && gain != null && isWhole;
  }

  /** Whether it flags something, or stands for errors that cost a tenth of a point. */
  public boolean isWorthListing() {
    return check.flagged() > 0 || (gain != null && gain >= 0.001);
  }

  public double fall(String port, String column) {
    return figures.getOrDefault(port, Map.of()).getOrDefault(column, 0.0);
  }

  public boolean shrinksAnError() {
    return figures.values().stream()
        .flatMap(falls -> falls.values().stream())
        .anyMatch(fall -> fall > 0);
  }
}
