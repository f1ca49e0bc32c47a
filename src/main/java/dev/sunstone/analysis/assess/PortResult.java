package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run found for one port: its measurement, or the error that stopped it.
 *
 * @param weight the port's share of the product's quality
 * @param maxError the largest relative error that passes, by the position of its column
 */
public record PortResult(
    String name,
    double weight,
    @Nullable List<String> key,
    @Nullable Measurement measurement,
    @Nullable Coverage coverage,
    @Nullable PlanNode plan,
    @Nullable Problem error,
    @Nullable Double failUnder,
    Map<Integer, Double> maxError) {

  /**
   * Failed ports come first, then those in doubt, and then those with the least quality and the
   * largest errors. One with no rows comes last, and one with no weight after that.
   */
  public static final Comparator<PortResult> WORST_FIRST =
      Comparator.<PortResult, Boolean>comparing(port -> port.error == null)
          .thenComparing(port -> port.weight == 0)
          .thenComparing(port -> !port.isInDoubt())
          .thenComparingDouble(port -> Objects.requireNonNullElse(port.quality(), 2.0))
          .thenComparingDouble(
              port ->
                  -port.figuresOff().stream()
                      .mapToDouble(column -> requireNonNull(column.relativeError()))
                      .max()
                      .orElse(0))
          .thenComparing(PortResult::hasNoKnownDamage);

  public static PortResult of(
      PortQuery query,
      Shape shape,
      double weight,
      @Nullable Measurement measurement,
      @Nullable PlanNode plan) {
    return new PortResult(
        query.name(),
        weight,
        shape.keyNames(),
        measurement,
        query.coverage(measurement != null),
        plan,
        null,
        query.failUnder(),
        query.maxError(shape));
  }

  static PortResult failed(Output port, double weight, Problem error) {
    return new PortResult(
        port.name(), weight, null, null, null, null, error, port.failUnder(), Map.of());
  }

  public @Nullable Double quality() {
    return measurement == null ? null : measurement.quality();
  }

  public List<Doubt> doubts() {
    return measurement == null ? List.of() : measurement.doubts();
  }

  public Grounds grounds() {
    return measurement == null ? Grounds.NONE : measurement.grounds();
  }

  public boolean isInDoubt() {
    return !doubts().isEmpty();
  }

  /** Whether no flag reaches it, so that its quality of 1 rests on nothing. */
  public boolean hasNoKnownDamage() {
    return measurement != null && !measurement.isReached() && !isInDoubt();
  }

  public List<Measurement.ColumnResult> columns() {
    return measurement == null ? List.of() : measurement.columns();
  }

  /** How to write the numbers of a column. Those of the key name their row. */
  public Scale scaleOf(String column) {
    return columns().stream()
        .filter(own -> own.name().equals(column))
        .map(Measurement.ColumnResult::scale)
        .findFirst()
        .orElse(Scale.LABEL);
  }

  /** The columns of amounts that are off, the furthest first. */
  public List<Measurement.ColumnResult> figuresOff() {
    return measurement == null ? List.of() : measurement.off(Scale.AMOUNT);
  }

  /** A sentence on each of its own gates that it fails. */
  public List<String> breaches() {
    if (isInDoubt()) {
      return failUnder == null && maxError.isEmpty()
          ? List.of()
          : List.of(
              "Port %s is in doubt, so it fails its %s."
                  .formatted(name, failUnder == null ? "maxError" : "failUnder"));
    }
    return Stream.concat(
            Numbers.shortfall("port " + name, quality(), "its failUnder of", failUnder).stream(),
            columns().stream()
                .filter(column -> maxError.containsKey(column.position()))
                .flatMap(
                    column ->
                        breach(column, requireNonNull(maxError.get(column.position()))).stream()))
        .toList();
  }

  private Optional<String> breach(Measurement.ColumnResult column, double most) {
    if (!column.exceeds(most)) {
      return Optional.empty();
    }
    Double error = column.relativeError();
    return Optional.of(
        error == null
            ? "%s in port %s has no relative error to hold to its maxError, because %s"
                .formatted(
                    column.name(),
                    name,
                    column.isUnknown()
                        ? "nothing tells its true values: " + grounds().whyUnknown()
                        : "it should be all zeros, or is infinite.")
            : "The relative error of %s in port %s, %s, is above its maxError of %s."
                .formatted(
                    column.name(),
                    name,
                    Numbers.percent(error, most),
                    Numbers.percent(most, error)));
  }

  PortResult withPlan(UnaryOperator<PlanNode> change) {
    return new PortResult(
        name,
        weight,
        key,
        measurement,
        coverage,
        plan == null ? null : change.apply(plan),
        error,
        failUnder,
        maxError);
  }
}
