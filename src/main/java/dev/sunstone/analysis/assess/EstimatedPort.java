package dev.sunstone.analysis.assess;

import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import java.util.List;

/** A port once it has its numbers, with what it takes to ask more of its worlds. */
public record EstimatedPort(
    Run run,
    Estimator.Samplers samplers,
    PortQuery query,
    Shape shape,
    Port plan,
    Measurement measurement) {

  /** The checks that flag something which the port reads. An opaque node may read any column. */
  public List<TableCheck> causes() {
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
  public Sampler sampler() {
    return isRerun() ? samplers.rerun().of(query.toRerun(shape)) : samplers.worlds().of(plan);
  }

  public boolean isRerun() {
    return measurement.method().equals(Method.RERUN.toString());
  }
}
