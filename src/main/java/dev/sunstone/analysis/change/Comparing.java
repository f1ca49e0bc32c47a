package dev.sunstone.analysis.change;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.assess.Detours;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Runs two versions of a product on today's data, as far as they differ. */
public final class Comparing {
  private final Version version;
  private final Version base;
  private final List<String> judged;
  private final List<String> changed;
  private final Map<String, Boolean> isReached = new HashMap<>();
  private final Map<String, Optional<RowChange>> rows = new HashMap<>();

  private Comparing(Version version, Version base) {
    this.version = version;
    this.base = base;
    this.judged =
        version.run().product().outputs().stream().map(Output::name).filter(base::has).toList();
    // A port that one version lacks shows in those that read it.
    this.changed =
        Streams.stream(Traverser.forGraph(version::parents).depthFirstPostOrder(judged))
            .filter(
                port -> base.has(port) && !version.definition(port).equals(base.definition(port)))
            .toList();
  }

  /** Reviews are left out, since today's data counts as right. */
  public static Change of(
      Product product,
      Product base,
      Settings settings,
      Change.Terms terms,
      Activity activity,
      Warnings warnings,
      Progress progress) {
    Instant now = Instant.now();
    progress.at("source", 0);
    Warnings ofBase = new Warnings();
    try (Run run =
            new Run(
                withTolerancesOf(base, product).unreviewed(),
                now,
                Source.Copying.AT_ONCE,
                activity,
                warnings);
        Run earlier =
            openBase(
                () -> new Run(base.unreviewed(), now, Source.Copying.AT_ONCE, activity, ofBase))) {
      return new Comparing(
              new Version(run, settings, terms.rate()),
              new Version(earlier, settings, terms.rate()))
          .change(terms, progress);
    } finally {
      ofBase.list().stream()
          .filter(own -> own.code().equals("check-not-tried") && !warnings.list().contains(own))
          .forEach(own -> warnings.add(own.code(), "In the base: " + own.message()));
    }
  }

  /** A tolerance that is new or wider must not hide what else has changed. */
  private static Product withTolerancesOf(Product base, Product product) {
    return product.changing(
        port -> {
          Set<String> own =
              port.tolerances().keySet().stream().map(Text::value).collect(Collectors.toSet());
          return base.portCalled(port.name())
              .map(
                  earlier ->
                      port.matchedBy(
                          port.key(),
                          Maps.filterKeys(
                              earlier.tolerances(), column -> own.contains(column.value()))))
              .orElse(port);
        });
  }

  private static Run openBase(Supplier<Run> open) {
    try {
      return open.get();
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "in the base: " + problem.getMessage(), problem);
    }
  }

  private Change change(Change.Terms terms, Progress progress) {
    Product product = version.run().product();
    Product earlier = base.run().product();
    Set<String> reached =
        judged.stream().filter(this::isReached).collect(ImmutableSet.toImmutableSet());
    List<String> added =
        product.outputs().stream().map(Output::name).filter(port -> !base.has(port)).toList();
    added.forEach(version::query);
    progress.at("rows", 0.1);
    List<RowChange> others = reached.stream().flatMap(port -> rows(port).stream()).toList();
    Protection.Outcome found =
        new Protection(version, base, terms, Sql.concat(judged, added), changed, reached, progress)
            .find();
    Map<String, String> doubts = newDetours();
    base.guardsBeyond(version).stream()
        .filter(guard -> base.experiment().guards().untried().contains(guard.meaning()))
        .forEach(
            guard ->
                doubts.put(
                    guard.name(),
                    "it has gone or changed, and what it caught is not known, since it cannot be"
                        + " run on damaged data."));
    return new Change(
        product.name(),
        terms,
        Change.Checks.of(product, earlier),
        found.blinded(),
        found.unjudged(),
        new Silenced(version, base).find(),
        new Change.Ports(
            added,
            earlier.ports().stream().map(Output::name).filter(port -> !version.has(port)).toList(),
            changed),
        others,
        found.trials(),
        found.shifts(),
        doubts,
        Maps.transformValues(
            Maps.filterKeys(base.failures(), port -> !version.failures().containsKey(port)),
            Problem::reason),
        Sql.map(
            version.failures().entrySet(),
            own ->
                Problem.of(
                    own.getValue().kind(),
                    "port " + own.getKey() + ": " + own.getValue().getMessage(),
                    own.getValue())));
  }

  private boolean isReached(String port) {
    Boolean known = isReached.get(port);
    if (known == null) {
      // A loop of ports fails in its turn.
      isReached.put(port, true);
      known =
          changed.contains(port)
              || !base.has(port)
              || version.parents(port).stream().anyMatch(this::isReached);
      isReached.put(port, known);
    }
    return known;
  }

  /** A port need not run if it is the same, and so are the rows of all that it reads. */
  private Optional<RowChange> rows(String port) {
    if (!rows.containsKey(port)) {
      rows.put(port, Optional.empty());
      if (changed.contains(port) || version.parents(port).stream().anyMatch(this::mayDiffer)) {
        Optional<PortQuery> earlier =
            base.query(port).filter(query -> base.attempt(port, query::ownFingerprint).isPresent());
        rows.put(
            port,
            version
                .query(port)
                .flatMap(
                    query ->
                        version.attempt(
                            port,
                            () -> {
                              query.ownFingerprint();
                              return earlier.flatMap(
                                  own -> RowChange.of(version, query, base, own));
                            }))
                .flatMap(found -> found));
      }
    }
    return requireNonNull(rows.get(port));
  }

  private boolean mayDiffer(String port) {
    return isReached(port)
        && (!base.has(port)
            || rows(port).isPresent()
            || version.failures().containsKey(port)
            || base.failures().containsKey(port)
            || !version
                .query(port)
                .map(PortQuery::columns)
                .equals(base.query(port).map(PortQuery::columns)));
  }

  /** No error is struck along a detour, so a port that gains one would look the safer for it. */
  private Map<String, String> newDetours() {
    Map<String, String> doubts = new LinkedHashMap<>();
    Detours ours = new Detours(version.run());
    Detours theirs = new Detours(base.run());
    for (String port : changed) {
      Set<Doubt> known =
          base.query(port).stream()
              .flatMap(query -> theirs.into(query).stream())
              .map(Detours.Detour::doubt)
              .collect(Collectors.toSet());
      version.query(port).stream()
          .flatMap(query -> ours.into(query).stream())
          .map(Detours.Detour::doubt)
          .filter(doubt -> !known.contains(doubt) && !base.failures().containsKey(port))
          .forEach(doubt -> doubts.putIfAbsent(port, doubt.message()));
    }
    return doubts;
  }
}
