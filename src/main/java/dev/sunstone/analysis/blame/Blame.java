package dev.sunstone.analysis.blame;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.ProductQuality;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.fix.Suggestions;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.repairs.Repairs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ranks checks by their gain. Each repair gets one more world for each check, in which only that
 * check's cells are repaired, and which is compared with the whole repair.
 */
public final class Blame {
  private final Map<String, PortRepairs> repairs = new HashMap<>();

  public void add(EstimatedPort port) {
    repairs.put(port.query().name(), new PortRepairs(port));
  }

  /**
   * The checks in falling order of gain, and where gains tie, of the error that they remove from
   * the figures. Errors that a review saw none of come after all that were found.
   */
  public List<Gain> gains(Run run, Repairs worlds, List<PortResult> ports) {
    return run.checks().stream()
        .flatMap(
            check ->
                check
                    .countOrEstimate()
                    .map(count -> gain(check, count, likelyReal(check, worlds), ports))
                    .stream())
        .sorted(
            Comparator.<Gain, Boolean>comparing(each -> each.check().flagged() == 0)
                .thenComparingDouble(
                    each ->
                        0.0
                            - Math.rint(
                                1e12
                                    * Objects.requireNonNullElseGet(
                                        each.gain(), () -> partialGain(each, ports))))
                .thenComparingDouble(each -> 0.0 - fall(each, ports))
                .thenComparing(Gain::isHarmless)
                .thenComparing(each -> -each.check().flagged()))
        .toList();
  }

  private static @Nullable Double likelyReal(TableCheck check, Repairs worlds) {
    LabelledTable table = check.table();
    boolean isTested =
        table
            .review()
            .filter(
                own ->
                    check.columns().stream().anyMatch(own::covers)
                        || check.type().equals("spurious"))
            .isPresent();
    return isTested && !check.isUnfound() && check.gap().isEmpty()
        ? new Suggestions(worlds, table, List.of(check)).wrongRows()
        : null;
  }

  private Gain gain(
      TableCheck check, CheckCount count, @Nullable Double likelyReal, List<PortResult> ports) {
    Map<String, Double> byPort = new LinkedHashMap<>();
    Map<String, Map<String, Double>> figures = new LinkedHashMap<>();
    for (PortResult port : ports) {
      PortRepairs own = repairs.get(port.name());
      if (own != null && own.isReachedBy(check)) {
        byPort.put(port.name(), quality(own.after(check)) - quality(own.today()));
        Optional.of(own.falls(check))
            .filter(falls -> !falls.isEmpty())
            .ifPresent(falls -> figures.put(port.name(), falls));
      }
    }
    Double base =
        ProductQuality.of(ports) == null
            ? null
            : ProductQuality.mean(ports, port -> of(port).today());
    Double quality = ProductQuality.mean(ports, port -> of(port).after(check));
    return new Gain(
        count,
        base == null ? null : Objects.requireNonNullElse(quality, 1.0) - base,
        byPort,
        figures,
        likelyReal,
        ports.stream().allMatch(port -> port.error() == null && !port.isInDoubt()));
  }

  private PortRepairs of(PortResult port) {
    return requireNonNull(repairs.get(port.name()));
  }

  /** Where the product has no quality, the damage that was followed decides. */
  private static double partialGain(Gain gain, List<PortResult> ports) {
    return ports.stream()
        .mapToDouble(port -> port.weight() * gain.ports().getOrDefault(port.name(), 0.0))
        .sum();
  }

  private static double fall(Gain gain, List<PortResult> ports) {
    return ports.stream()
        .mapToDouble(
            port ->
                port.weight()
                    * gain.figures().getOrDefault(port.name(), Map.of()).values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum())
        .sum();
  }

  /** A port that should be empty, and is, has nothing wrong. */
  private static double quality(Counts counts) {
    return Objects.requireNonNullElse(counts.quality(), 1.0);
  }
}
