package dev.sunstone.analysis.blame;

import dev.sunstone.check.CheckCount;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much the quality would rise if a check's cells, and no others, held their true values.
 *
 * @param gain that of the product, or null if it has no quality
 * @param ports that of each port which reads one of the cells
 */
public record Gain(CheckCount check, @Nullable Double gain, Map<String, Double> ports) {
  /** Whether it flags cells, but none that a port reads. */
  public boolean isHarmless() {
    return check.flagged() > 0 && ports.isEmpty() && gain != null;
  }
}
