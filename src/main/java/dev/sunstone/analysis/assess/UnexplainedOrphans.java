package dev.sunstone.analysis.assess;

import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.product.Check;
import java.util.List;

/**
 * An orphan is a wrong cell or the trace of a lost parent, and only its check's {@code fault} can
 * tell which.
 */
public final class UnexplainedOrphans {
  private UnexplainedOrphans() {}

  /**
   * Whether the check has orphans, leaves their fault unsaid, and the plan reads them or their
   * parent table.
   */
  public static boolean mayMatter(TableCheck check, TrackedRel plan) {
    return check
        .orphans()
        .filter(
            orphans ->
                orphans.fault() == Check.Fault.UNSAID
                    && check.flagged() > 0
                    && plan.nodes(Scan.class).stream()
                        .anyMatch(
                            scan ->
                                scan.table().table().equals(orphans.parent())
                                    || check.reaches(scan.table(), scan.columns())))
        .isPresent();
  }

  static void warn(Run run, List<PortQuery> ports) {
    run.checks().stream()
        .filter(check -> ports.stream().anyMatch(port -> mayMatter(check, port.plan())))
        .forEach(
            check ->
                run.warnings()
                    .add(
                        "orphans-unexplained",
                        "Check %s finds %s, and takes an orphan for a wrong cell. If %s has lost rows instead, the estimate misses those. Write `fault: parent` or `fault: child` in the check."
                            .formatted(
                                check.name(),
                                Numbers.count((double) check.flagged(), "orphan"),
                                check.orphans().orElseThrow().parent())));
  }
}
