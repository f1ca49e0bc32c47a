package dev.sunstone.assess;

import dev.sunstone.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run found for one port: its measurement, or the error that stopped it.
 *
 * @param weight the port's share of the product's quality
 */
public record PortResult(
    String name,
    double weight,
    @Nullable List<String> key,
    @Nullable Measurement measurement,
    @Nullable PlanNode plan,
    @Nullable Problem error) {

  static PortResult failed(String name, double weight, Problem error) {
    return new PortResult(name, weight, null, null, null, error);
  }
}
