package dev.sunstone.assess;

import dev.sunstone.count.Counts;
import dev.sunstone.count.Shape;
import dev.sunstone.label.TableCheck;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.split.Budget;
import dev.sunstone.split.Interpreter;
import dev.sunstone.worlds.Sampler;
import java.util.List;
import java.util.Optional;

/** A port once it has its numbers, with what it takes to ask more of its worlds. */
record EstimatedPort(
    Run run,
    Estimator.Samplers samplers,
    PortQuery query,
    Shape shape,
    Port plan,
    Measurement measurement) {

  /** The checks that flag something which the port reads. An opaque node may read any column. */
  List<TableCheck> causes() {
    List<Scan> scans = plan.nodes(Scan.class);
    return run.checks().stream()
        .filter(
            check ->
                distrustsPlan()
                    ? query.flaggedTables().contains(check.table()) && check.flagged() > 0
                    : scans.stream()
                        .anyMatch(
                            scan ->
                                scan.table().equals(check.table())
                                    && check.reaches(scan.columns())))
        .toList();
  }

  /** Rerunning found damage that the plan cannot account for. */
  private boolean distrustsPlan() {
    Counts counts = measurement.counts();
    return !plan.isReached() && counts.different() + counts.missed() + counts.extra() > 0;
  }

  /** The port's rows in many worlds, by the method that gave its numbers or its interval. */
  Sampler sampler() {
    return isRerun() ? samplers.rerun().of(query.toRerun(shape)) : samplers.worlds().of(plan);
  }

  /** Where {@code rerun} only stands in for an opaque root, the nodes below that can be counted. */
  PlanNode explanation() {
    if (isRerun()
        && !Estimator.opaqueRoot(plan)
            .map(root -> root.sql().reason())
            .equals(Optional.of(measurement.reason()))) {
      return Explainer.ofRerun(plan, measurement.counts());
    }
    boolean isSplit =
        measurement.method().equals(Method.SPLIT.toString())
            && !measurement.reason().equals(Estimator.EXACT_UNFOLDED);
    return Explainer.of(
        plan,
        measurement.counts(),
        node ->
            isSplit && node.isReached()
                ? List.of(Interpreter.countsAt(run.engine(), node, Budget.utmost()))
                : samplers.worlds().countsAt(node));
  }

  private boolean isRerun() {
    return measurement.method().equals(Method.RERUN.toString());
  }
}
