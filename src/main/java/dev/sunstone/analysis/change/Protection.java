package dev.sunstone.analysis.change;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.whatif.Advisor;
import dev.sunstone.analysis.whatif.Caught;
import dev.sunstone.analysis.whatif.Finding;
import dev.sunstone.analysis.whatif.Footprints;
import dev.sunstone.analysis.whatif.Guard;
import dev.sunstone.analysis.whatif.Harms;
import dev.sunstone.analysis.whatif.Question;
import dev.sunstone.analysis.whatif.TrialName;
import dev.sunstone.analysis.whatif.Trials;
import dev.sunstone.analysis.whatif.TriedPort;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.product.DeclaredChecks;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Finds where the uncaught loss differs between two versions. It tries only the errors that a
 * changed port hands on otherwise, and those that a changed check looks at.
 *
 * @param judged the ports that are asked about. One that is new can lose only by what is caught.
 * @param changed those, and ports below them, whose own definition differs
 * @param reached the judged ports that both have, and that are changed or read one that is
 */
record Protection(
    Version version,
    Version base,
    Change.Terms terms,
    List<String> judged,
    List<String> changed,
    Set<String> reached,
    Progress progress) {
  private static final int ADVISED = 5;

  /**
   * The usual errors make no orphan, no negative number and no unknown text, which checks look for.
   */
  private static final ImmutableList<Mishap> AGAINST_CHECKS =
      ImmutableList.of(
          Mishap.NULL,
          Mishap.SWAP,
          Mishap.HUNDREDFOLD,
          Mishap.WRONG_SIGN,
          Mishap.TYPO,
          Mishap.DUPLICATE,
          Mishap.DROP);

  /** With how many {@code trials} were run, and the checks that have stopped catching them. */
  record Outcome(int trials, List<Shift> shifts, List<String> blinded, List<String> unjudged) {}

  Outcome find() {
    Set<TrialName> throughPorts = trialsOf(changed);
    Set<TrialName> ofGuards = ofChangedGuards();
    int count = Sets.union(throughPorts, ofGuards).size();
    List.of(version, base).forEach(own -> own.experiment().expect(Math.max(1, count)));
    progress.at("changed ports", 0.2);
    Set<TrialName> differing = differing(throughPorts);
    List<TrialName> tried = List.copyOf(Sets.union(differing, ofGuards));
    progress.at("checks", 0.4);
    Map<TrialName, Caught> now = caught(version, base, tried);
    Map<TrialName, Caught> before = caught(base, version, tried);
    ToDoubleFunction<TrialName> fall = name -> of(before, name).share() - of(now, name).share();
    Predicate<TrialName> maySlip =
        name -> Math.min(of(before, name).share(), of(now, name).share()) < 1;

    // Where a port is hurt alike in both versions, one run of it serves for both.
    BiPredicate<TrialName, String> inBoth =
        (name, port) -> differing.contains(name) && reached.contains(port) && maySlip.test(name);
    Table<TrialName, String, Finding.Harm> ours =
        harms(
            version,
            tried,
            (name, port) ->
                inBoth.test(name, port) || Math.abs(fall.applyAsDouble(name)) > Shift.NOISE,
            0.5);
    Table<TrialName, String, Finding.Harm> theirs = harms(base, tried, inBoth, 0.75);
    List<Shift> shifts = new ArrayList<>();
    for (TrialName name : tried) {
      List<Shift.InPort> ports = new ArrayList<>();
      for (String port :
          judged.stream()
              .filter(own -> ours.contains(name, own) || theirs.contains(name, own))
              .filter(this::runs)
              .toList()) {
        Finding.Harm harm = requireNonNullElse(ours.get(name, port), Finding.Harm.NONE);
        Finding.Harm earlier =
            inBoth.test(name, port)
                ? requireNonNullElse(theirs.get(name, port), Finding.Harm.NONE)
                : harm;
        ports.add(
            inPort(
                port,
                earlier.loss() * (1 - of(before, name).share()),
                harm.loss() * (1 - of(now, name).share()),
                harm));
      }
      ports.removeIf(port -> Math.abs(port.rise()) <= Shift.NOISE);
      ports.sort(Comparator.comparingDouble(port -> 0.0 - port.rise()));
      if (!ports.isEmpty()) {
        shifts.add(new Shift(name, of(before, name).share(), of(now, name).share(), ports, null));
      }
    }
    shifts.sort(Comparator.comparingDouble(shift -> 0.0 - shift.rise()));
    return new Outcome(
        count,
        advised(shifts),
        blinded(before, now, name -> fall.applyAsDouble(name) > Shift.NOISE),
        unjudged(before));
  }

  private List<String> unjudged(Map<TrialName, Caught> before) {
    Change.Checks checks = Change.Checks.of(version.run().product(), base.run().product());
    List<String> gone = Sql.map(base.guardsBeyond(version), Guard::name);
    List<String> catching =
        before.values().stream().flatMap(caught -> caught.by().stream()).toList();
    return Sql.concat(checks.removed(), checks.changed()).stream()
        .map(DeclaredChecks.Name::name)
        .filter(check -> standsFor(gone, check) && !standsFor(catching, check))
        .toList();
  }

  /** A check that became several on its way to the source has more in their names. */
  private static boolean standsFor(Collection<String> guards, String check) {
    return guards.stream().anyMatch(name -> (name + ".").startsWith(check + "."));
  }

  /** The usual trials of what some ports read, in either version. */
  private Set<TrialName> trialsOf(List<String> ports) {
    Set<TrialName> names = new LinkedHashSet<>();
    for (Version own : List.of(version, base)) {
      List<TriedPort> tried = ports.stream().flatMap(port -> tried(own, port).stream()).toList();
      new Trials(
              own.experiment(), tried, new Question(List.of(), List.of(), List.of(), terms.rate()))
          .all()
          .forEach(trial -> names.add(TrialName.of(trial)));
    }
    return names;
  }

  /** The trials that some guard feels which only one version has. */
  private Set<TrialName> ofChangedGuards() {
    Set<TrialName> names = new LinkedHashSet<>();
    for (Version own : List.of(version, base)) {
      List<Guard> guards = own.guardsBeyond(own.equals(base) ? version : base);
      Trials usual =
          new Trials(
              own.experiment(),
              List.of(),
              new Question(List.of(), List.of(), AGAINST_CHECKS, terms.rate()));
      guards.stream()
          .flatMap(guard -> guard.tables().stream())
          .distinct()
          .flatMap(table -> usual.onAllOf(own.run().labels().of(table)).stream())
          .filter(trial -> guards.stream().anyMatch(guard -> guard.feels(trial)))
          .forEach(trial -> names.add(TrialName.of(trial)));
    }
    return names;
  }

  private Set<TrialName> differing(Set<TrialName> trials) {
    List<Table<TrialName, String, Object>> both = new ArrayList<>();
    for (Version own : List.of(version, base)) {
      List<TriedPort> ports = changed.stream().flatMap(port -> tried(own, port).stream()).toList();
      both.add(measure(own, List.copyOf(trials), any -> ports, Footprints.MEASURE, done -> {}));
      Util.last(both).values().removeIf(Map.of()::equals);
    }
    return trials.stream()
        .filter(name -> !both.get(0).row(name).equals(both.get(1).row(name)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Map<TrialName, Caught> caught(Version own, Version other, List<TrialName> names) {
    Function<Trial, Set<Long>> elsewhere =
        trial ->
            other.trial(TrialName.of(trial)).map(other.experiment()::caughtOnRows).orElse(Set.of());
    Map<TrialName, Caught> caught = new HashMap<>();
    own.experiment()
        .caught(trials(own, names), elsewhere)
        .forEach((trial, share) -> caught.put(TrialName.of(trial), share));
    return caught;
  }

  private Table<TrialName, String, Finding.Harm> harms(
      Version own, List<TrialName> names, BiPredicate<TrialName, String> isWanted, double start) {
    Map<List<Object>, Boolean> mayRead = new HashMap<>();
    Function<Trial, List<TriedPort>> ports =
        trial ->
            judged.stream()
                .filter(port -> isWanted.test(TrialName.of(trial), port))
                .filter(
                    port ->
                        mayRead.computeIfAbsent(
                            List.of(port, trial.table()),
                            absent -> own.mayRead(port, trial.table().table())))
                .flatMap(port -> tried(own, port).stream())
                .toList();
    List<TrialName> wanted =
        names.stream()
            .filter(name -> judged.stream().anyMatch(port -> isWanted.test(name, port)))
            .toList();
    return measure(
        own,
        wanted,
        ports,
        Harms.MEASURE,
        done -> progress.at("trials", start + 0.25 * done / wanted.size()));
  }

  private <T> Table<TrialName, String, T> measure(
      Version own,
      List<TrialName> names,
      Function<Trial, List<TriedPort>> ports,
      TriedPort.Measure<T> measure,
      IntConsumer done) {
    Table<TrialName, String, T> found = HashBasedTable.create();
    own.experiment()
        .measure(trials(own, names), ports, measure, done)
        .forEach(
            (trial, byPort) ->
                byPort.forEach(
                    (port, value) -> found.put(TrialName.of(trial), nameNow(port), value)));
    return found;
  }

  private Shift.InPort inPort(String name, double before, double now, Finding.Harm harm) {
    Product product = version.run().product();
    List<String> exposures =
        Stream.ofNullable(product.dbt())
            .flatMap(dbt -> dbt.exposures().stream())
            .filter(own -> own.ports().contains(name))
            .map(DbtProject.Exposure::name)
            .toList();
    return new Shift.InPort(
        name, before, now, harm, product.portCalled(name).orElseThrow().weight() > 0, exposures);
  }

  private List<Shift> advised(List<Shift> shifts) {
    Advisor advisor = new Advisor(version.experiment(), version.triedPorts());
    return Sql.map(
        Ord.zip(shifts),
        own ->
            version
                .trial(own.e.trial())
                .filter(any -> own.i < ADVISED && terms.isBreachedBy(own.e))
                .map(trial -> own.e.with(advisor.against(trial, own.e.caught())))
                .orElse(own.e));
  }

  /** Those that caught an error which now slips through, and that catch none of the trials now. */
  private List<String> blinded(
      Map<TrialName, Caught> before, Map<TrialName, Caught> now, Predicate<TrialName> slips) {
    Set<String> names = new TreeSet<>();
    Maps.filterKeys(before, slips::test).values().forEach(caught -> names.addAll(caught.by()));
    now.values().forEach(caught -> names.removeAll(caught.by()));
    List<String> kept =
        DeclaredChecks.of(version.run().product()).demands().keySet().stream()
            .map(DeclaredChecks.Name::name)
            .toList();

    return kept.stream().distinct().filter(own -> standsFor(names, own)).toList();
  }

  /** The base's rows are matched as this version's are. */
  private Optional<TriedPort> tried(Version own, String port) {
    Optional<TriedPort> now =
        version.has(port) ? version.tried(port, Optional.empty()) : Optional.empty();
    return own.equals(version)
        ? now
        : Optional.of(port).filter(base::has).flatMap(any -> base.tried(port, now));
  }

  private boolean runs(String port) {
    return !version.failures().containsKey(port) && !base.failures().containsKey(port);
  }

  private String nameNow(TriedPort port) {
    return version.run().product().portCalled(port.name()).map(Output::name).orElse(port.name());
  }

  private static List<Trial> trials(Version own, List<TrialName> names) {
    return names.stream().flatMap(name -> own.trial(name).stream()).toList();
  }

  private static Caught of(Map<TrialName, Caught> all, TrialName name) {
    return all.getOrDefault(name, Caught.NONE);
  }
}
