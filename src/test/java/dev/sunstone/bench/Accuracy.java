package dev.sunstone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.StatsAccumulator;
import dev.sunstone.support.Cli;
import java.util.Locale;
import java.util.Map;

/** How near the ports' estimated qualities come to the true ones, over several runs. */
final class Accuracy {
  private final StatsAccumulator error = new StatsAccumulator();
  private final StatsAccumulator holds = new StatsAccumulator();
  private final StatsAccumulator width = new StatsAccumulator();

  void add(Cli estimate, Cli audit) {
    Map<String, JsonNode> truth = Benchmark.succeeded(audit).ports();
    Benchmark.succeeded(estimate)
        .ports()
        .forEach(
            (name, port) -> {
              double right = truth.get(name).get("quality").asDouble();
              double low = port.at("/interval/0").asDouble();
              double high = port.at("/interval/1").asDouble();
              error.add(100 * Math.abs(port.get("quality").asDouble() - right));
              holds.add(low - 1e-6 <= right && right <= high + 1e-6 ? 100 : 0);
              width.add(100 * (high - low));
            });
  }

  double error() {
    return error.mean();
  }

  /**
   * The mean error in points, how often the interval holds in percent, and its mean width in
   * points.
   */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        error() < 3 ? "%.2f, %.0f%%, %.1f" : "%.1f, %.0f%%, %.1f",
        error(),
        holds.mean(),
        width.mean());
  }
}
