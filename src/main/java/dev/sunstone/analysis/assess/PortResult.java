package dev.sunstone.analysis.assess;

import dev.sunstone.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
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
    @Nullable Problem error,
    @Nullable Double failUnder) {
  public PortResult(
      String name,
      double weight,
      List<String> key,
      @Nullable Measurement measurement,
      @Nullable PlanNode plan) {
    this(name, weight, key, measurement, plan, null, null);
  }

  public @Nullable Double quality() {
    return measurement == null ? null : measurement.counts().quality();
  }

  /** Says so if the quality is below the port's own {@code failUnder}. */
  public Optional<String> breach() {
    return Figures.shortfall("port " + name, quality(), "its failUnder", failUnder);
  }

  PortResult withPlan(UnaryOperator<PlanNode> change) {
    return new PortResult(
        name, weight, key, measurement, plan == null ? null : change.apply(plan), error, failUnder);
  }

  PortResult gatedAt(@Nullable Double least) {
    return new PortResult(name, weight, key, measurement, plan, error, least);
  }

  static PortResult failed(String name, double weight, Problem error) {
    return new PortResult(name, weight, null, null, null, error, null);
  }
}
