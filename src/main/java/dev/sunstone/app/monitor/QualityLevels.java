package dev.sunstone.app.monitor;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.app.monitor.Finding.Outcome;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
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

  /** What a level's test found, before it is put down to a cause. */
  private record Result(boolean passed, @Nullable Double value, String message) {}

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    Assessment estimate = ranking.estimate();
    Ord.forEach(
        estimate.ports(),
        (port, i) -> {
          String level = port.name() + ".quality";
          if (port.error() != null) {
            findings.add(Finding.failed(level, port.error(), List.of(port.name())));
          } else {
            product
                .levels()
                .leastQuality(product.outputs().get(i))
                .ifPresent(
                    least ->
                        findings.add(
                            finding(
                                level,
                                port.quality(),
                                port.doubts(),
                                least,
                                gain -> gain.ports().getOrDefault(port.name(), 0.0),
                                List.of(port.name()))));
          }
          product
              .levels()
              .maxError(product.outputs().get(i))
              .forEach((column, most) -> findings.add(error(port, column.value(), most)));
        });
    Double least = product.levels().quality();
    if (least != null) {
      Optional<Problem> error =
          estimate.ports().stream().flatMap(port -> Stream.ofNullable(port.error())).findFirst();
      findings.add(
          error.isPresent()
              ? Finding.failed("quality", error.get(), List.of())
              : finding(
                  "quality",
                  estimate.quality(),
                  estimate.isInDoubt() ? estimate.doubts().keySet() : List.of(),
                  least,
                  gain -> Objects.requireNonNullElse(gain.gain(), 0.0),
                  List.of()));
    }
    return findings;
  }

  private Finding error(PortResult port, String name, double most) {
    String level = port.name() + "." + name + ERROR;
    if (port.error() != null) {
      return Finding.failed(level, port.error(), List.of(port.name()));
    }
    Measurement.ColumnResult column =
        port.columns()
            .get(
                Names.matches(name, Sql.map(port.columns(), Measurement.ColumnResult::name))
                    .get(0));
    Double error = column.relativeError();
    String message =
        port.isInDoubt()
            ? cannotTell(port.doubts())
            : error == null
                ? "it has no relative error, since "
                    + (column.isUnknown()
                        ? "nothing tells its true values"
                        : "it should be all zeros")
                : "it is off by %s, and may be by %s"
                    .formatted(Numbers.percent(error, most), Numbers.percent(most, error));
    return blamed(
        level,
        new Result(!column.exceeds(most), error, message),
        0,
        gain -> gain.fall(port.name(), column.name()),
        List.of(port.name()));
  }

  private Finding finding(
      String level,
      @Nullable Double quality,
      Collection<Doubt> doubts,
      double least,
      ToDoubleFunction<Gain> gainHere,
      List<String> own) {
    String message =
        !doubts.isEmpty()
            ? cannotTell(doubts)
            : quality == null
                ? "it has no rows, and so no quality"
                : "the quality is %s, and must be %s"
                    .formatted(Numbers.percent(quality, least), Numbers.percent(least, quality));
    return blamed(
        level,
        new Result(quality == null ? doubts.isEmpty() : quality >= least, quality, message),
        least,
        gainHere,
        own);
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
    Stream<String> damaged =
        blamed.isEmpty() && own.isEmpty()
            ? ranking.estimate().ports().stream()
                .filter(port -> !Objects.equals(port.quality(), 1.0))
                .map(PortResult::name)
            : ranking.gains().stream()
                .filter(gain -> reach.tableOf(gain.check().name()).equals(cause))
                .flatMap(
                    gain ->
                        Maps.filterValues(gain.ports(), points -> points > 0).keySet().stream());
    // The product's quality may have several faults, and only the worst is the cause.
    Stream<String> asLow =
        ranking.estimate().ports().stream()
            .filter(
                port -> own.isEmpty() && Objects.requireNonNullElse(port.quality(), 1.0) < least)
            .map(PortResult::name);
    return new Finding(
        level,
        result.passed ? Outcome.PASSED : Outcome.BREACHED,
        result.value,
        result.message,
        cause,
        blamed.map(reach::consultedBy).orElse(Set.of()),
        Streams.concat(own.stream(), damaged, asLow).distinct().toList());
  }
}
