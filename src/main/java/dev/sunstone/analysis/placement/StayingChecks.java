package dev.sunstone.analysis.placement;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.PortKey;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The checks that stay on their ports, and look at those ports' rows. */
public final class StayingChecks {
  private final Source source;
  private final Map<String, Doubt> notRun = new LinkedHashMap<>();
  private final Map<Definition, Staying> byPort = new LinkedHashMap<>();

  /**
   * With {@code needsKey}, a port that has none is an error. A dbt model is matched by whole rows
   * instead.
   */
  private record Staying(PlannedPort port, List<Check> checks, Optional<Place> needsKey) {}

  StayingChecks(Source source) {
    this.source = source;
  }

  void add(PlannedPort port, Check check, boolean isTest) {
    String refused =
        check.rule() instanceof Check.Unique rule && rule.keep() != null
            ? "`keep`"
            : check.rule() instanceof Check.Reference rule && rule.fault() == Check.Fault.PARENT
                ? "`fault: parent`"
                : check.flag() != null ? "`flag`" : null;
    if (refused != null) {
      throw Problem.input(
          check.place(),
          "this check cannot move to one source row, so it stays on its port, where "
              + refused
              + " has no meaning. Remove that, or put the check under `inputs`.");
    }
    byPort.merge(
        port.definition(),
        new Staying(
            port,
            List.of(check),
            Optional.of(check.place())
                .filter(any -> !isTest && port.scope().product().model(port.port()).isEmpty())),
        (first, next) ->
            new Staying(
                port, Sql.concat(first.checks, next.checks), first.needsKey.or(next::needsKey)));
  }

  public boolean isEmpty() {
    return byPort.isEmpty();
  }

  /**
   * Runs the checks of the ports that are read, and gives those ports' rows.
   *
   * @param isRead takes the name of a port's WITH entry
   * @param plan knows the keys of the inputs
   */
  public Map<Definition, LabelledTable> run(
      Labels labels,
      Predicate<String> isRead,
      ProductPlan plan,
      Function<Output, Optional<List<Integer>>> testedKey) {
    Map<Definition, LabelledTable> tables = new HashMap<>();
    for (Staying staying : byPort.values()) {
      PlannedPort port = staying.port;
      if (isRead.test(source.entryOf(port.port()))) {
        Input input = port.input(key(staying, plan, testedKey), staying.checks);
        try {
          tables.put(port.definition(), labels.add(port.table(source), input));
        } catch (Problem failure) {
          failure.rethrowIfOfSource();
          notRun.put(
              source.entryOf(port.port()),
              new Doubt(
                  "checks-not-run",
                  "the checks on port %s could not run (%s). Mend them."
                      .formatted(
                          port.scope().title(port.port()),
                          StringUtils.stripEnd(failure.reason(), "."))));
        }
      }
    }
    return tables;
  }

  /** A doubt for each port whose checks failed to run, by the name of its WITH entry. */
  public Map<String, Doubt> notRun() {
    return notRun;
  }

  /** Whether the checks of some ports flag anything, which it finds without keeping a label. */
  public boolean flagAny(
      Predicate<String> isRead,
      ProductPlan plan,
      Function<Output, Optional<List<Integer>>> testedKey) {
    return byPort.values().stream()
        .filter(staying -> isRead.test(source.entryOf(staying.port.port())))
        .anyMatch(
            staying ->
                Labels.flagsAny(
                    source,
                    staying.port.table(source),
                    staying.port.input(key(staying, plan, testedKey), staying.checks)));
  }

  private List<Integer> key(
      Staying staying, ProductPlan plan, Function<Output, Optional<List<Integer>>> testedKey) {
    PlannedPort port = staying.port;
    Optional<List<Integer>> key =
        Optional.ofNullable(port.port().key())
            .map(names -> names.stream().map(port::column).toList())
            .or(() -> testedKey.apply(port.port()))
            .or(() -> PortKey.infer(plan.of(port.definition())));
    if (key.isEmpty() && staying.needsKey.isPresent()) {
      throw Problem.input(
          staying.needsKey.get(),
          "this check cannot move to one source row, so it stays on port %s, which needs a key for that. Give the port a `key`."
              .formatted(port.port().name()));
    }
    return key.orElse(Util.range(port.columns().size()));
  }
}
