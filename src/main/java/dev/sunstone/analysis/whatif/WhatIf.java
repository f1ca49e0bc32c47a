package dev.sunstone.analysis.whatif;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.assess.DbtModels;
import dev.sunstone.analysis.assess.Detours;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns the worlds round: today's data is right, and each world strikes it with one kind of error.
 */
public final class WhatIf {
  private static final int ADVISED = 5;

  private final Run run;
  private final Settings settings;
  private final Question question;
  private final Progress progress;
  private final Map<TriedPort, Double> weights = new LinkedHashMap<>();
  private final List<Problem> failures = new ArrayList<>();

  public WhatIf(Run run, Settings settings, Question question, Progress progress) {
    this.run = run;
    this.settings = settings;
    this.question = question;
    this.progress = progress;
  }

  public Outlook outlook() {
    Experiment experiment = new Experiment(run, settings, question.rate(), false);
    openPorts(experiment);
    List<TriedPort> ports = List.copyOf(weights.keySet());
    List<Trial> trials = new Trials(experiment, ports, question).all();
    experiment.expect(trials.size(), table -> columnsNeeded(table, trials));
    Map<Trial, Caught> caught = experiment.caught(trials, experiment::caughtOnRows);
    Map<Finding, Trial> findings = new LinkedHashMap<>();
    experiment
        .measure(
            trials,
            any -> ports,
            Harms.MEASURE,
            done -> progress.at(trials.get(done).table().toString(), (double) done / trials.size()))
        .forEach(
            (trial, harms) ->
                findings.put(finding(trial, harms, requireNonNull(caught.get(trial))), trial));
    Advisor advisor = new Advisor(experiment, ports);
    List<Finding> ranked =
        Sql.map(
            Ord.zip(findings.keySet().stream().sorted(Finding.WORST_FIRST).toList()),
            each ->
                each.i < ADVISED && each.e.uncaught() > 0
                    ? each.e.with(
                        advisor.against(requireNonNull(findings.get(each.e)), each.e.caught()))
                    : each.e);
    return new Outlook(run.product().name(), question.rate(), settings.seed(), ranked, failures);
  }

  private void openPorts(Experiment experiment) {
    Map<Output, PortQuery> queries = new LinkedHashMap<>();
    run.product()
        .outputs()
        .forEach(
            output -> guarded(output, () -> queries.put(output, new PortQuery(run, output, null))));
    question.columns().stream()
        .map(name -> Trials.column(run, name))
        .forEach(column -> column.table().expectToRead(List.of(column.position())));
    run.labels().inputs().forEach(table -> table.expectToRead(table.tests().columnsRead()));
    run.copyFor(
        Sql.concat(Sql.map(queries.values(), PortQuery::mentions), experiment.guards().mentions()));
    new DbtModels(run).compareIncrements();
    Detours detours = new Detours(run);
    queries.forEach(
        (output, query) ->
            guarded(
                output,
                () -> {
                  weights.put(
                      new TriedPort(run, query, query.shape(), settings.method()),
                      run.product().share(output));
                  // No error is struck along these ways, whether or not any takes them today.
                  detours.into(query).stream()
                      .map(Detours.Detour::doubt)
                      .forEach(
                          doubt ->
                              run.warnings()
                                  .add(doubt.code(), StringUtils.capitalize(doubt.message())));
                }));
    if (weights.isEmpty()) {
      throw failures.get(0);
    }
    if (!failures.isEmpty()) {
      run.warnings()
          .add(
              "port-left-out",
              "A port fails on today's data, so the losses and their order are those of the other"
                  + " ports alone.");
    }
  }

  private void guarded(Output output, Runnable work) {
    try {
      work.run();
    } catch (Problem problem) {
      problem.rethrowIfOfSource();
      Problem placed = new DbtModels(run).explained(output, problem.at(output.sql().place()));
      failures.add(
          Problem.of(placed.kind(), "port " + output.name() + ": " + placed.getMessage(), placed));
    }
  }

  private Set<Integer> columnsNeeded(LabelledTable table, List<Trial> trials) {
    Set<Integer> read = new HashSet<>();
    weights.keySet().forEach(port -> read.addAll(port.columnsKept(table)));
    trials.stream()
        .filter(trial -> trial.table().equals(table))
        .forEach(trial -> trial.column().ifPresent(read::add));
    return read;
  }

  private Finding finding(Trial trial, Map<TriedPort, Finding.Harm> harms, Caught caught) {
    Map<String, Finding.Harm> byName = new LinkedHashMap<>();
    Set<String> scored = new HashSet<>();
    double loss = 0;
    double weight = 0;
    for (Map.Entry<TriedPort, Double> each : weights.entrySet()) {
      TriedPort port = each.getKey();
      Finding.Harm harm = Objects.requireNonNullElseGet(harms.get(port), port::unharmed);
      byName.put(port.name(), harm);
      // A port with no rows, today or then, has no quality.
      if (each.getValue() > 0 && (!port.isEmpty() || harm.loss() > 0)) {
        scored.add(port.name());
        loss += each.getValue() * harm.loss();
        weight += each.getValue();
      }
    }
    return new Finding(
        TrialName.of(trial), weight == 0 ? 0 : loss / weight, caught.share(), byName, scored, null);
  }
}
