package dev.sunstone.analysis.assess;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.sunstone.analysis.placement.TestCounts;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Warning;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The result of {@code assess}, {@code explain} or {@code audit}. */
public record Assessment(
    Kind kind,
    String product,
    @Nullable Double quality,
    @Nullable Interval interval,
    String prior,
    long seed,
    @Nullable Integer worlds,
    List<CheckCount> checks,
    List<ColumnPrior> priors,
    List<ReviewSummary> reviews,
    List<PortResult> ports,
    @Nullable OfDbt dbt,
    List<Warning> warnings) {

  /** The code of the warning that a stopped run's report has. */
  public static final String STOPPED = "run-stopped";

  /** What a dbt project adds. */
  public record OfDbt(List<Exposure> exposures, TestCounts tests) {
    public static @Nullable OfDbt of(Run run, List<PortResult> ports) {
      return run.tests()
          .map(tests -> new OfDbt(Exposure.of(run.product(), ports), tests))
          .orElse(null);
    }
  }

  public Assessment withWarnings(List<Warning> all) {
    return new Assessment(
        kind, product, quality, interval, prior, seed, worlds, checks, priors, reviews, ports, dbt,
        all);
  }

  public Assessment withPlans(UnaryOperator<PlanNode> change) {
    return new Assessment(
        kind,
        product,
        quality,
        interval,
        prior,
        seed,
        worlds,
        checks,
        priors,
        reviews,
        ports.stream().map(port -> port.withPlan(change)).toList(),
        dbt,
        warnings);
  }

  /** Whether a port that counts is in doubt. */
  public boolean isInDoubt() {
    return ProductQuality.isInDoubt(ports);
  }

  public Optional<String> howStopped() {
    return warnings.stream()
        .filter(own -> own.code().equals(STOPPED))
        .map(Warning::message)
        .findAny();
  }

  public boolean hasFailedPort() {
    return ports.stream().anyMatch(port -> port.error() != null);
  }

  /** Each doubt, with the ports that it is about. Those that count come first. */
  public Multimap<Doubt, String> doubts() {
    Multimap<Doubt, String> all = LinkedHashMultimap.create();
    worstFirst().forEach(port -> port.doubts().forEach(doubt -> all.put(doubt, port.name())));
    return all;
  }

  /** Whether no flag reaches any port that counts. */
  public boolean hasNoKnownDamage() {
    return !ports.isEmpty()
        && ports.stream().allMatch(port -> port.hasNoKnownDamage() || port.weight() == 0);
  }

  /** The worst comes first. */
  public List<Exposure> exposures() {
    return dbt == null
        ? List.of()
        : dbt.exposures.stream()
            .sorted(
                Comparator.<Exposure, Boolean>comparing(exposure -> !exposure.hasFailed())
                    .thenComparing(exposure -> !exposure.isInDoubt())
                    .thenComparingDouble(
                        exposure -> Objects.requireNonNullElse(exposure.quality(), 2.0))
                    .thenComparing(Exposure::hasNoKnownDamage))
            .toList();
  }

  public List<PortResult> worstFirst() {
    return ports.stream().sorted(PortResult.WORST_FIRST).toList();
  }

  /** What the numbers are. */
  public enum Kind {
    ESTIMATE,
    AUDIT,
    /** There are none: the plans were built but not run. */
    PLAN_ONLY
  }
}
