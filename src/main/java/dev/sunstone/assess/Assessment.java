package dev.sunstone.assess;

import dev.sunstone.label.CheckCount;
import dev.sunstone.label.ColumnPrior;
import dev.sunstone.problem.Warning;
import java.util.List;
import java.util.Optional;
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
    List<PortResult> ports,
    List<Warning> warnings) {

  public Assessment withWarnings(List<Warning> all) {
    return new Assessment(
        kind, product, quality, interval, prior, seed, worlds, checks, priors, ports, all);
  }

  /** With each plan in the user's own steps. */
  public Assessment inSteps() {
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
        ports.stream().map(PortResult::inSteps).toList(),
        warnings);
  }

  /** Says so if the product's quality is below a gate. */
  public Optional<String> breach(@Nullable Double failUnder) {
    return Figures.shortfall(product, quality, "--fail-under", failUnder);
  }

  /** What the numbers are. */
  public enum Kind {
    ESTIMATE,
    AUDIT,
    /** There are none: the plans were built but not run. */
    PLAN_ONLY
  }
}
