package dev.sunstone.analysis.whatif;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.math.IntMath;
import dev.sunstone.analysis.assess.DbtModels;
import dev.sunstone.analysis.assess.Detours;
import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.catalog.Constraints;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.damage.DamagedWorlds;
import dev.sunstone.eval.damage.Strikes;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.eval.worlds.Sharing;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Relation;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns the worlds round: today's data is right, and each world strikes it with one kind of error.
 */
public final class WhatIf {
  private static final int ADVISED = 5;

  /** So many strikes give a projection's loss to within about 3% of itself. */
  private static final int ENOUGH_STRIKES = 5000;

  private static final int FEWEST_WORLDS = 4;
  private static final int MOST_WORLDS = 250;

  /**
   * The statements that a port may take for all the trials, before each trial gets fewer worlds.
   */
  private static final int BUDGET = 32;

  private static final int PORTS_AHEAD = 2;

  private final Run run;
  private final Settings settings;
  private final Question question;
  private final Progress progress;
  private final List<TriedPort> ports = new ArrayList<>();
  private final Map<TriedPort, Double> weights = new HashMap<>();
  private final List<Problem> failures = new ArrayList<>();
  private final Map<LabelledTable, Relation> samples = new HashMap<>();
  private final Map<Table, Constraints> constraints = new HashMap<>();

  public WhatIf(Run run, Settings settings, Question question, Progress progress) {
    this.run = run;
    this.settings = settings;
    this.question = question;
    this.progress = progress;
  }

  public Outlook outlook() {
    if (settings.method() == Method.SPLIT) {
      throw Problem.input(
          Place.option("--method"),
          "`split` has no worlds for errors to strike. Use auto, worlds or rerun.");
    }
    openPorts();
    List<Trial> trials = new Trials(run, ports, question, this::sample).all();
    Map<Finding, Trial> findings = new LinkedHashMap<>();
    Multimaps.index(trials, Trial::table)
        .asMap()
        .forEach(
            (table, own) -> {
              Strikes strikes = strikes(table, own, trials.size());
              Catches catches =
                  new Catches(
                      run, strikes, each -> constraints.computeIfAbsent(each, Table::constraints));
              for (List<Trial> round :
                  Lists.partition(List.copyOf(own), Math.max(1, Masks.MOST / strikes.worlds()))) {
                progress.at(table.toString(), (double) findings.size() / trials.size());
                Map<TriedPort, List<Finding.Harm>> harms =
                    harms(new DamagedWorlds(strikes, round), ports);
                Ord.forEach(
                    round,
                    (trial, i) ->
                        findings.put(
                            finding(
                                trial,
                                Maps.transformValues(harms, all -> all.get(i)),
                                catches.of(trial)),
                            trial));
              }
            });
    List<Finding> ranked =
        Ord.zip(findings.keySet().stream().sorted(Finding.WORST_FIRST).toList()).stream()
            .map(
                each -> {
                  Trial trial = requireNonNull(findings.get(each.e));
                  return each.i < ADVISED && each.e.uncaught() > 0
                      ? each.e.with(Advice.against(trial, sample(trial.table())))
                      : each.e;
                })
            .toList();
    return new Outlook(
        run.product().name(),
        run.product().dbt() != null,
        question.rate(),
        settings.seed(),
        ranked,
        failures);
  }

  private void openPorts() {
    Map<Output, PortQuery> queries = new LinkedHashMap<>();
    run.product()
        .outputs()
        .forEach(
            output -> guarded(output, () -> queries.put(output, new PortQuery(run, output, null))));
    question.columns().stream()
        .map(name -> Trials.column(run, name))
        .forEach(column -> column.table().expectToRead(List.of(column.position())));
    run.labels().inputs().forEach(table -> table.expectToRead(table.tests().columnsRead()));
    run.copy(List.copyOf(queries.values()));
    new DbtModels(run).compareIncrements();
    Detours detours = new Detours(run);
    queries.forEach(
        (output, query) ->
            guarded(
                output,
                () -> {
                  ports.add(new TriedPort(run, query, settings.method()));
                  // No error is struck along these ways, whether or not any takes them today.
                  detours
                      .into(query)
                      .forEach(
                          detour ->
                              run.warnings()
                                  .add(
                                      detour.doubt().code(),
                                      StringUtils.capitalize(detour.doubt().message())));
                  weights.put(Util.last(ports), run.product().share(output));
                }));
    if (ports.isEmpty()) {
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

  private Strikes strikes(LabelledTable table, Collection<Trial> own, int trials) {

    Set<Integer> read = new TreeSet<>();
    ports.forEach(port -> read.addAll(port.columnsKept(table)));
    own.forEach(trial -> trial.column().ifPresent(read::add));
    return new Strikes(
        table,
        List.copyOf(read),
        question.rate(),
        settings.worlds().orElseGet(() -> worlds(table, trials)),
        settings.seed(),
        () -> sample(table));
  }

  /** A few trials get whole laps, and many as large a part of a mask as the budget allows. */
  private int worlds(LabelledTable table, int trials) {
    double enough = Math.ceil(ENOUGH_STRIKES / (question.rate() * Math.max(1, table.rowCount())));
    int lap = Strikes.lap(question.rate());
    int laps = Math.max(1, MOST_WORLDS / lap) * lap;
    if (laps <= MOST_WORLDS && trials * laps <= BUDGET * Masks.MOST && 20 * enough >= lap) {
      return (int) Math.min(laps, Math.ceil(Math.max(enough, FEWEST_WORLDS) / lap) * lap);
    }
    int affordable = Masks.MOST / IntMath.divide(trials, BUDGET, RoundingMode.CEILING);
    return (int) Math.max(FEWEST_WORLDS, Math.min(enough, affordable));
  }

  /** Each port that a trial reaches, with its harm in each trial. */
  private Map<TriedPort, List<Finding.Harm>> harms(DamagedWorlds damage, List<TriedPort> among) {
    List<TriedPort> reached =
        among.stream().filter(port -> damage.trials().stream().anyMatch(port::feels)).toList();
    ProductPlan plan = new ProductPlan(run.labels(), damage);
    Map<TriedPort, List<Finding.Harm>> harms = new HashMap<>();
    try (Worlds worlds =
        new Worlds(
            run.source(),
            damage,
            damage.count(),
            Sharing.of(plan.graph(reached.stream().map(TriedPort::definition).toList()), false))) {
      for (int i = 0; i < reached.size(); i++) {
        TriedPort port = reached.get(i);
        if (run.source().canRunAhead()) {
          reached.stream()
              .skip(i)
              .limit(1 + PORTS_AHEAD)
              .forEach(next -> next.expect(plan, worlds));
        }
        try {
          harms.put(port, port.harms(damage, plan, worlds));
        } catch (Problem failure) {
          failure.rethrowIfOfSource();
          harms.put(port, oneByOne(damage, port, failure));
        }
      }
    }
    return harms;
  }

  /** A port that an error makes fail is lost whole. */
  private List<Finding.Harm> oneByOne(DamagedWorlds damage, TriedPort port, Problem failure) {
    return damage.trials().size() == 1
        ? List.of(new Finding.Harm(1, Map.of(), failure.reason()))
        : damage.trials().stream()
            .map(
                trial ->
                    harms(new DamagedWorlds(damage.strikes(), List.of(trial)), List.of(port))
                        .getOrDefault(port, List.of(port.unharmed()))
                        .get(0))
            .toList();
  }

  private Finding finding(Trial trial, Map<TriedPort, Finding.Harm> harms, double caught) {
    Map<String, Finding.Harm> byName = new LinkedHashMap<>();
    double loss = 0;
    double weight = 0;
    for (TriedPort port : ports) {
      Finding.Harm harm = Objects.requireNonNullElseGet(harms.get(port), port::unharmed);
      byName.put(port.name(), harm);
      // A port with no rows, today or then, has no quality.
      if (!port.isEmpty() || harm.loss() > 0) {
        loss += requireNonNull(weights.get(port)) * harm.loss();
        weight += requireNonNull(weights.get(port));
      }
    }
    Table table = trial.table().table();
    return new Finding(
        table.upstream().map(product -> product + "/").orElse("")
            + CaseTwins.plain(table.fullName()),
        trial.column().isEmpty()
            ? null
            : new InputColumn(trial.table(), trial.column().getAsInt()).name(),
        trial.mishap(),
        weight == 0 ? 0 : loss / weight,
        caught,
        byName,
        null);
  }

  private Relation sample(LabelledTable table) {
    return samples.computeIfAbsent(table, absent -> Strikes.sampleOf(table, settings.seed()));
  }
}
