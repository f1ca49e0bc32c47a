package dev.sunstone.analysis.assess;

import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.problem.Warning;
import java.util.List;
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
    List<Warning> warnings) {

  public Assessment withWarnings(List<Warning> all) {
    return new Assessment(
        kind, product, quality, interval, prior, seed, worlds, checks, priors, reviews, ports, all);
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
        warnings);
  }

  /** Whether no flag reaches any port. */
  public boolean hasNoKnownDamage() {
    return !ports.isEmpty() && ports.stream().allMatch(PortResult::hasNoKnownDamage);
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
