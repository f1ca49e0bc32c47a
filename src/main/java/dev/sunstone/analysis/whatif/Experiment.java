package dev.sunstone.analysis.whatif;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Ordering;
import com.google.common.math.IntMath;
import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.damage.DamagedWorlds;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Strikes;
import dev.sunstone.eval.damage.Target;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.eval.worlds.Sharing;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;

/**
 * One product's tables under trial: what errors do to its ports, and what would be noticed. All the
 * trials of a table strike the same rows.
 */
public final class Experiment {
  /** So many strikes give a projection's loss to within about 3% of itself. */
  private static final int ENOUGH_STRIKES = 5000;

  private static final int FEWEST_WORLDS = 4;
  private static final int MOST_WORLDS = 250;

  /** Each row of such a table is struck, however many trials there are. */
  private static final int SMALL_TABLE = 1000;

  /**
   * The statements that a port may take for all the trials, before each trial gets fewer worlds.
   */
  private static final int BUDGET = 32;

  /**
   * The probes that fill a batch, and the batches that all trials may have before each gets one.
   */
  private static final int PROBES = 56;

  private static final int PROBE_BUDGET = 8;
  private static final int PORTS_AHEAD = 2;

  private final Run run;
  private final Settings settings;
  private final double rate;
  private final boolean isCompared;
  private final Guards guards;
  private final Map<LabelledTable, Target> targets = new HashMap<>();
  private final Map<LabelledTable, Strikes> strikes = new HashMap<>();
  private final Map<LabelledTable, Catches> catches = new HashMap<>();
  private final Map<Trial, List<Guard>> felt = new HashMap<>();
  private final Map<Trial, Catches.Seen> seen = new HashMap<>();
  private Function<LabelledTable, Collection<Integer>> read = table -> target(table).allColumns();
  private int trials = 1;

  /** With {@code isCompared}, another version of the product gets the very same strikes. */
  public Experiment(Run run, Settings settings, double rate, boolean isCompared) {
    if (settings.method() == Method.SPLIT) {
      throw Problem.option(
          "--method", "`split` has no worlds for errors to strike. Use auto, worlds or rerun.");
    }
    this.run = run;
    this.settings = settings;
    this.rate = rate;
    this.isCompared = isCompared;
    this.guards = new Guards(run);
  }

  public Run run() {
    return run;
  }

  public Guards guards() {
    return guards;
  }

  public Target target(LabelledTable table) {
    return targets.computeIfAbsent(table, absent -> new Target(table, settings.seed(), isCompared));
  }

  /** Says how many trials will share the time, before any is run. */
  public void expect(int count) {
    trials = count;
  }

  /** The same, where only some columns of each table will be read or struck. */
  void expect(int count, Function<LabelledTable, Collection<Integer>> columns) {
    expect(count);
    read = columns;
  }

  /** Each port that feels a trial, with what {@code measure} finds in that trial's worlds. */
  public <T> Map<Trial, Map<TriedPort, T>> measure(
      List<Trial> all,
      Function<Trial, List<TriedPort>> ports,
      TriedPort.Measure<T> measure,
      IntConsumer progress) {
    Map<Trial, Map<TriedPort, T>> found = new HashMap<>();
    Multimaps.index(all, Trial::table)
        .asMap()
        .forEach(
            (table, own) -> {
              Map<Trial, List<TriedPort>> feeling =
                  Maps.toMap(
                      own,
                      trial ->
                          target(table).isProofAgainst(trial)
                              ? List.of()
                              : ports.apply(trial).stream()
                                  .filter(port -> port.feels(trial))
                                  .toList());
              // Trials that reach the same ports share their batches, which spares the other ports.
              List<Trial> alike =
                  Ordering.<String>natural()
                      .lexicographical()
                      .<Trial>onResultOf(
                          trial -> Sql.map(requireNonNull(feeling.get(trial)), TriedPort::name))
                      .sortedCopy(own);
              for (List<Trial> round :
                  Lists.partition(alike, Math.max(1, Masks.MOST / strikes(table).worlds()))) {
                progress.accept(found.size());
                round.forEach(trial -> found.put(trial, new HashMap<>()));
                List<TriedPort> reached =
                    round.stream()
                        .flatMap(trial -> requireNonNull(feeling.get(trial)).stream())
                        .distinct()
                        .toList();
                measure(new DamagedWorlds(strikes(table), round), reached, measure, found);
              }
            });
    return Maps.toMap(all, trial -> requireNonNull(found.get(trial)));
  }

  private <T> void measure(
      DamagedWorlds damage,
      List<TriedPort> reached,
      TriedPort.Measure<T> measure,
      Map<Trial, Map<TriedPort, T>> found) {
    ProductPlan plan = new ProductPlan(run.labels(), damage);
    Sharing sharing = Sharing.of(plan.graph(Sql.map(reached, TriedPort::definition)), false);
    try (Worlds worlds = new Worlds(run.source(), damage, damage.count(), sharing)) {
      for (Ord<TriedPort> port : Ord.zip(reached)) {
        if (run.source().canRunAhead()) {
          reached.stream()
              .skip(port.i)
              .limit(1 + PORTS_AHEAD)
              .forEach(next -> next.expect(plan, worlds));
        }
        BiConsumer<Trial, T> keep =
            (trial, value) -> requireNonNull(found.get(trial)).put(port.e, value);
        try {
          List<T> values = measure.of(port.e, damage, port.e.sampler(damage, plan, worlds));
          Ord.forEach(damage.trials(), (trial, i) -> keep.accept(trial, values.get(i)));
        } catch (Problem failure) {
          failure.rethrowIfOfSource();
          for (Trial trial : damage.trials().stream().filter(port.e::feels).toList()) {
            if (damage.trials().size() == 1) {
              keep.accept(trial, measure.ofFailure(failure));
            } else {
              measure(
                  new DamagedWorlds(damage.strikes(), List.of(trial)),
                  List.of(port.e),
                  measure,
                  found);
            }
          }
        }
      }
    }
  }

  /** The rows whose strikes are noticed with no look at any other row. */
  public Set<Long> caughtOnRows(Trial trial) {
    return seen(trial).caught();
  }

  /** Takes what {@link #caughtOnRows} gives in the other version, or else in this one. */
  public Map<Trial, Caught> caught(List<Trial> all, Function<Trial, Set<Long>> inOtherVersion) {
    Map<Trial, Caught> caught = new HashMap<>();
    Multimaps.index(all, Trial::table)
        .asMap()
        .forEach(
            (table, own) -> {
              Map<Trial, Caught.Strata> strata =
                  Maps.toMap(
                      own,
                      trial ->
                          Caught.Strata.of(seen(trial), inOtherVersion.apply(trial), probes()));
              catches(table)
                  .inWorlds(Maps.transformValues(strata, Caught.Strata::probed), this::felt)
                  .forEach(
                      (trial, noticed) ->
                          caught.put(
                              trial,
                              Caught.of(seen(trial), requireNonNull(strata.get(trial)), noticed)));
            });
    return caught;
  }

  /** The share of a trial that would be caught with one more guard. */
  double caughtWith(Trial trial, Guard more) {
    List<Guard> all =
        Sql.concat(felt(trial), Stream.of(more).filter(own -> own.feels(trial)).toList());
    Catches own = catches(trial.table());
    Catches.Seen onRows = own.onRows(trial, all);
    Caught.Strata strata = Caught.Strata.of(onRows, onRows.caught(), probes());
    return Caught.of(
            onRows,
            strata,
            requireNonNull(own.inWorlds(Map.of(trial, strata.probed()), any -> all).get(trial)))
        .share();
  }

  private int probes() {
    return PROBES * Math.max(1, PROBE_BUDGET / trials);
  }

  private List<Guard> felt(Trial trial) {
    return felt.computeIfAbsent(trial, guards::against);
  }

  /** Where nothing could notice a trial, it does not matter which rows it changes. */
  private Catches.Seen seen(Trial trial) {
    return seen.computeIfAbsent(
        trial,
        absent ->
            (felt(trial).isEmpty() && trial.mishap().kind() != Mishap.Kind.SCALE)
                    || target(trial.table()).isProofAgainst(trial)
                ? new Catches.Seen(List.of(), ImmutableSetMultimap.of())
                : catches(trial.table()).onRows(trial, felt(trial)));
  }

  private Catches catches(LabelledTable table) {
    return catches.computeIfAbsent(table, absent -> new Catches(run, guards, strikes(table)));
  }

  private Strikes strikes(LabelledTable table) {
    return strikes.computeIfAbsent(
        table,
        absent -> {
          int worlds = settings.worlds().orElseGet(() -> worlds(table));
          Strikes some =
              new Strikes(
                  target(table), List.copyOf(new TreeSet<>(read.apply(table))), rate, worlds);
          boolean isSmall =
              table.rowCount() <= (Strikes.lap(rate) <= MOST_WORLDS ? SMALL_TABLE : MOST_WORLDS);
          return settings.worlds().isEmpty() && isSmall && worlds < Strikes.lap(rate)
              ? some.overEveryRow()
              : some;
        });
  }

  /** A few trials get whole laps, and many as large a part of a mask as the budget allows. */
  private int worlds(LabelledTable table) {
    double enough = Math.ceil(ENOUGH_STRIKES / (rate * Math.max(1, table.rowCount())));
    int lap = Strikes.lap(rate);
    int laps = Math.max(1, MOST_WORLDS / lap) * lap;
    if (laps <= MOST_WORLDS && trials * laps <= BUDGET * Masks.MOST && 20 * enough >= lap) {
      return (int) Math.min(laps, Math.ceil(Math.max(enough, FEWEST_WORLDS) / lap) * lap);
    }
    int affordable = Masks.MOST / IntMath.divide(trials, BUDGET, RoundingMode.CEILING);
    return (int) Math.max(FEWEST_WORLDS, Math.min(enough, affordable));
  }
}
