package dev.sunstone.app.monitor;

import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.app.monitor.Finding.Outcome;
import dev.sunstone.app.monitor.Finding.Result;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tests the least qualities of a product and its ports, and the largest errors of their columns. A
 * breach is put down to the table of the check that would gain most.
 */
record QualityLevels(Product product, Ranking ranking, Reach reach) {
  /** How the name of a column's level ends. */
  static final String ERROR = ".error";

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    Assessment estimate = ranking.estimate();
    Ord.forEach(estimate.ports(), (port, i) -> test(port, product.outputs().get(i), findings));
    Double least = product.levels().quality();
    if (least != null) {
      findings.add(ofProduct(estimate, least));
    }
    return findings;
  }

  private Finding ofProduct(Assessment estimate, double least) {
    for (PortResult port : estimate.ports()) {
      if (port.error() != null) {
        return Finding.failed("quality", port.error(), List.of());
      }
    }
    Collection<Doubt> doubts = estimate.isInDoubt() ? estimate.doubts().keySet() : List.of();
    ToDoubleFunction<Gain> rise = gain -> Objects.requireNonNullElse(gain.gain(), 0.0);
    return blamed("quality", quality(estimate.quality(), doubts, least), least, rise, List.of());
  }

  private void test(PortResult port, Output declared, List<Finding> findings) {
    String level = port.name() + ".quality";
    List<String> own = List.of(port.name());
    Optional<Double> least = product.levels().leastQuality(declared);
    if (port.error() != null) {
      findings.add(Finding.failed(level, port.error(), own));
    } else if (least.isPresent()) {
      Result result = quality(port.quality(), port.doubts(), least.get());
      ToDoubleFunction<Gain> rise = gain -> gain.ports().getOrDefault(port.name(), 0.0);
      findings.add(blamed(level, result, least.get(), rise, own));
    }
    Map<Text, Double> errors = product.levels().maxError(declared);
    errors.forEach((column, most) -> findings.add(error(port, column.value(), most)));
  }

  private Finding error(PortResult port, String name, double most) {
    String level = port.name() + "." + name + ERROR;
    if (port.error() != null) {
      return Finding.failed(level, port.error(), List.of(port.name()));
    }
    List<String> names = Sql.map(port.columns(), Measurement.ColumnResult::name);
    Measurement.ColumnResult column = port.columns().get(Names.matches(name, names).get(0));
    Double error = column.relativeError();
    String lack = column.isUnknown() ? "nothing tells its true values" : "it should be all zeros";
    String size =
        error == null
            ? "it has no relative error, since " + lack
            : "it is off by %s, and the limit is %s"
                .formatted(Numbers.percent(error, most), Numbers.percent(most, error));
    Result result =
        new Result(
            !column.exceeds(most), error, port.isInDoubt() ? cannotTell(port.doubts()) : size);
    return blamed(
        level, result, 0, gain -> gain.fall(port.name(), column.name()), List.of(port.name()));
  }

  private static Result quality(@Nullable Double quality, Collection<Doubt> doubts, double least) {
    String message =
        !doubts.isEmpty()
            ? cannotTell(doubts)
            : quality == null
                ? "it has no rows, and so no quality"
                : "the quality is %s, and must be %s"
                    .formatted(Numbers.percent(quality, least), Numbers.percent(least, quality));
    return new Result(quality == null ? doubts.isEmpty() : quality >= least, quality, message);
  }

  private static String cannotTell(Collection<Doubt> doubts) {
    return "cannot tell: " + StringUtils.removeEnd(doubts.iterator().next().message(), ".");
  }

  /**
   * Every port that would gain from the blamed table's checks is damaged, whether or not it has a
   * level.
   */
  private Finding blamed(
      String level,
      Result result,
      double least,
      ToDoubleFunction<Gain> gainHere,
      List<String> own) {
    Optional<String> blamed =
        ranking.gains().stream()
            .filter(gain -> gainHere.applyAsDouble(gain) > 0)
            .max(Comparator.comparingDouble(gainHere))
            .map(gain -> gain.check().name());
    String cause = blamed.map(reach::tableOf).orElse(product.name() + "/quality");
    Set<String> damaged = new LinkedHashSet<>(own);
    if (blamed.isEmpty() && own.isEmpty()) {
      damaged.addAll(ports(port -> !Objects.equals(port.quality(), 1.0)));
    } else {
      ranking.gains().stream()
          .filter(gain -> reach.tableOf(gain.check().name()).equals(cause))
          .forEach(gain -> damaged.addAll(Maps.filterValues(gain.ports(), up -> up > 0).keySet()));
    }
    if (own.isEmpty()) {
      // The product's quality may have several faults, and only the worst is the cause.
      damaged.addAll(ports(port -> Objects.requireNonNullElse(port.quality(), 1.0) < least));
    }
    Set<String> consulted = blamed.map(reach::consultedBy).orElse(Set.of());
    return result.of(level, Outcome.BREACHED, cause, consulted, List.copyOf(damaged));
  }

  private List<String> ports(Predicate<PortResult> test) {
    return ranking.estimate().ports().stream().filter(test).map(PortResult::name).toList();
  }
}
