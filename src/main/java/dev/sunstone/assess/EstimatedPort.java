package dev.sunstone.assess;

import dev.sunstone.count.Counts;
import dev.sunstone.count.Shape;
import dev.sunstone.label.LabelledTable;
import dev.sunstone.label.TableCheck;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.worlds.Sampler;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A port once it has its numbers, with what it takes to ask more of its worlds. */
record EstimatedPort(
    Run run,
    Estimator.Samplers samplers,
    PortQuery query,
    Shape shape,
    Optional<Port> plan,
    Measurement measurement) {

  /**
   * The checks that flag something which the port reads. Without a plan, that may be any column.
   */
  List<TableCheck> causes() {
    Set<LabelledTable> mentioned = Set.copyOf(samplers.rerun().flaggedTables(query.sql()));
    return run.checks().stream()
        .filter(
            check ->
                plan.filter(port -> !distrustsPlan())
                    .map(
                        port ->
                            port.nodes(Scan.class).stream()
                                .anyMatch(
                                    scan ->
                                        scan.table().equals(check.table())
                                            && check.reaches(scan.columns())))
                    .orElseGet(() -> mentioned.contains(check.table()) && check.flagged() > 0))
        .toList();
  }

  /** Rerunning found damage that the plan cannot account for. */
  private boolean distrustsPlan() {
    Counts counts = measurement.counts();
    return plan.isPresent()
        && !plan.get().isReached()
        && counts.different() + counts.missed() + counts.extra() > 0;
  }

  /** The port's rows in many worlds, by the method that gave its numbers or its interval. */
  Sampler sampler() {
    return plan.isPresent() && !measurement.method().equals(Method.RERUN.toString())
        ? samplers.worlds().of(plan.get())
        : samplers.rerun().of(query.sql(), shape);
  }

  PlanNode explanation() {
    return plan.map(port -> Explainer.of(port, measurement, run.engine(), samplers.worlds()))
        .orElseGet(
            () -> Explainer.root(query.name(), shape, measurement.counts(), query.whyNoPlan()));
  }
}
