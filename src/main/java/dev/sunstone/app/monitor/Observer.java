package dev.sunstone.app.monitor;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.app.monitor.Finding.Outcome;
import dev.sunstone.app.stage.Refresh;
import dev.sunstone.app.stage.Refreshed;
import dev.sunstone.app.stage.StageFile;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ServiceLevels;
import dev.sunstone.product.Staging;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One run: refreshes the copy if there is one, assesses the product, and tests its service levels.
 */
final class Observer {
  private static final int MOST_BLAMED = 3;

  private final Product product;
  private final Settings settings;
  private final Instant now;
  private final Activity activity;
  private final Warnings warnings;
  private final Optional<Set<String>> only;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Problem> errors = new ArrayList<>();
  private final Map<String, List<Incident.Blamed>> blame = new HashMap<>();
  private Optional<Assessment> estimate = Optional.empty();
  private Optional<Refreshed> refreshed = Optional.empty();

  /** A retry tests {@code only} some levels, unless the whole run had failed. */
  Observer(
      Product product,
      Settings settings,
      Instant now,
      Optional<Set<String>> only,
      Activity activity,
      Warnings warnings) {
    this.product = product;
    this.settings = settings;
    this.now = now;
    this.activity = activity;
    this.warnings = warnings;
    this.only = only.filter(levels -> !levels.contains(Finding.RUN));
  }

  /**
   * A run that fails is a finding too. So is one that is cancelled, if {@code timedOut} gives a
   * problem.
   */
  Observation observe(Supplier<Optional<Problem>> timedOut) {
    try {
      return activity.abandonable(this::testAll);
    } catch (Problem problem) {
      return failed(problem);
    } catch (CancellationException e) {
      return failed(timedOut.get().orElseThrow(() -> e));
    }
  }

  private Observation failed(Problem problem) {
    fail(Finding.RUN, problem, Sql.map(product.outputs(), Output::name));
    return seen(false);
  }

  /** It has copies, since a run that was abandoned may go on adding. */
  private Observation seen(boolean isWhole) {
    return new Observation(
        now,
        List.copyOf(findings),
        isWhole,
        estimate,
        refreshed,
        Map.copyOf(blame),
        List.copyOf(errors));
  }

  private Observation testAll() {
    Reach reach;
    try (Inspection inspection = open(TableLevels.withHorizon(product, now))) {
      reach = new Reach(product, inspection);
      testTables(product, inspection, reach);
      Map<Text, ServiceLevels.Custom> custom = product.levels().custom();
      custom.forEach((name, level) -> testCustom(name.value(), level, inspection, reach));
    }
    for (Product upstream : product.allUpstream()) {
      try (Inspection inspection = open(TableLevels.withHorizon(upstream, now))) {
        testTables(upstream, inspection, reach);
      }
    }
    if (only.isEmpty()
        || only.get().stream()
            .anyMatch(level -> level.endsWith("quality") || level.endsWith(QualityLevels.ERROR))) {
      Staging staging = product.staging();
      if (staging == null) {
        testQuality(product, reach);
      } else {
        try (StageFile file = new StageFile(staging, activity)) {
          refreshed = Optional.of(new Refresh(product, file, now, activity, warnings).run(false));
          testQuality(file.reading(product), reach);
        }
      }
    }
    if (only.isEmpty() && findings.isEmpty()) {
      warnings.add(
          "no-levels",
          "The product has no service level, so only a failed run can open an incident. Add"
              + " `qualityAtLeast` under `monitor`.");
    }
    return seen(only.isEmpty());
  }

  /**
   * An upstream product's level, or a key's test for duplicates that nobody declared, counts only
   * if a port reads the table.
   */
  private void testTables(Product owner, Inspection inspection, Reach reach) {
    boolean isOwn = owner.file().equals(product.file());
    for (TableLevels.Test test : new TableLevels(owner, inspection, this::open, now).tests()) {
      List<String> ports = reach.portsReading(Set.of(test.table()));
      String level = (isOwn ? "" : product.nameOf(owner) + "/") + test.level();
      boolean isDuplicates = level.endsWith(".duplicates");
      boolean isDeclared = isOwn && test.isDeclared();
      if ((isDeclared || !ports.isEmpty()) && (test.isFreshness() || isWanted(level))) {
        Outcome ifNot = test.isFreshness() ? Outcome.STALE : Outcome.BREACHED;
        Set<String> stale = test.isFreshness() || isDuplicates ? Set.of() : Set.of(test.table());
        test(level, test.run(), ifNot, test.table(), stale, ports);
      }
    }
  }

  private void testCustom(
      String name, ServiceLevels.Custom level, Inspection inspection, Reach reach) {
    if (isWanted(name)) {
      Set<String> tables = new LinkedHashSet<>();
      for (Text sql : CustomLevel.queries(level)) {
        tables.addAll(reach.tables(inspection.source().sql(Output.adHoc(sql, null)).value()));
      }
      String cause = tables.size() == 1 ? tables.iterator().next() : product.name() + "/" + name;
      List<String> ports = reach.portsReading(tables);
      test(name, () -> CustomLevel.test(level, inspection), Outcome.BREACHED, cause, tables, ports);
    }
  }

  private void test(
      String level,
      Supplier<Finding.Result> run,
      Outcome ifNot,
      String cause,
      Set<String> staleTables,
      List<String> ports) {
    try {
      findings.add(run.get().of(level, ifNot, cause, staleTables, ports));
    } catch (Problem problem) {
      fail(level, problem, ports);
    }
  }

  /**
   * Ranking the checks takes longer than assessing, and is done only when something is breached.
   */
  private void testQuality(Product stored, Reach reach) {
    Product read = stored.changing(port -> port.limitedTo(product.levels().maxError(port)));
    Assessor assessor = new Assessor(activity, warnings, Progress.UNHEARD);
    Assessment assessed = assessor.assess(read, settings);
    Ranking ranking = Ranking.none(assessed);
    if (Stream.concat(
            findings.stream(), new QualityLevels(product, ranking, reach).findings().stream())
        .anyMatch(finding -> finding.isBreach() && finding.outcome() != Outcome.FAILED)) {
      ranking = assessor.blame(read, settings);
    }
    estimate = Optional.of(ranking.estimate());
    for (PortResult port : ranking.estimate().ports()) {
      Optional.ofNullable(port.error()).ifPresent(errors::add);
    }
    findings.addAll(new QualityLevels(product, ranking, reach).findings());
    for (Gain gain : ranking.gains()) {
      List<Incident.Blamed> top =
          blame.computeIfAbsent(reach.tableOf(gain.check().name()), absent -> new ArrayList<>());
      if (gain.gain() != null
          && (gain.gain() > 0 || gain.shrinksAnError())
          && top.size() < MOST_BLAMED) {
        top.add(new Incident.Blamed(gain.check().name(), gain.check().flagged(), gain.gain()));
      }
    }
  }

  private boolean isWanted(String level) {
    return only.map(levels -> levels.contains(level)).orElse(true);
  }

  private void fail(String level, Problem problem, List<String> ports) {
    errors.add(problem);
    findings.add(Finding.failed(level, problem, ports));
  }

  private Inspection open(Product opened) {
    return new Inspection(opened, activity, warnings);
  }
}
