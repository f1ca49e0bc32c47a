package dev.sunstone.analysis.placement;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.plan.PortKey;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.syntax.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.util.Util;

/** The checks that stay on their ports, and look at those ports' rows. */
public final class StayingChecks {
  private final Source source;
  private final Warnings warnings;
  private final Map<Definition, Staying> byPort = new LinkedHashMap<>();

  /**
   * With {@code needsKey}, a port that has none is an error. A dbt model is matched by whole rows
   * instead.
   */
  private record Staying(PlannedPort port, List<Check> checks, Optional<Place> needsKey) {}

  StayingChecks(Source source, Warnings warnings) {
    this.source = source;
    this.warnings = warnings;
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
          tables.put(
              port.definition(),
              labels.add(
                  source.tableOf(
                      port.scope(), port.port(), port.columns(), Optional.of(port.reached())),
                  input));
        } catch (Problem failure) {
          failure.rethrowIfOfSource();
          warnings.add(
              "checks-not-run",
              "The checks on port %s did not run (%s), so what they would flag is not counted."
                  .formatted(port.scope().title(port.port()), failure.reason()));
        }
      }
    }
    return tables;
  }

  private List<Integer> key(
      Staying staying, ProductPlan plan, Function<Output, Optional<List<Integer>>> testedKey) {
    PlannedPort port = staying.port;
    Optional<List<Integer>> key =
        Optional.ofNullable(port.port().key())
            .map(names -> names.stream().map(port::column).toList())
            .or(() -> testedKey.apply(port.port()))
            .or(
                () ->
                    PortKey.infer(
                        plan.of(port.definition()),
                        SqlText.names(port.reached()).contains("group")));
    if (key.isEmpty() && staying.needsKey.isPresent()) {
      throw Problem.input(
          staying.needsKey.get(),
          "this check cannot move to one source row, so it stays on port %s, which needs a key for that. Give the port a `key`."
              .formatted(port.port().name()));
    }
    return key.orElse(Util.range(port.columns().size()));
  }
}
