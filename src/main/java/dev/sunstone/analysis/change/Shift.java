package dev.sunstone.analysis.change;

import dev.sunstone.analysis.whatif.Advice;
import dev.sunstone.analysis.whatif.Finding;
import dev.sunstone.analysis.whatif.TrialName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One trial that would now do more harm unnoticed, or less.
 *
 * @param ports those whose uncaught loss differs, with the largest rise first
 */
public record Shift(
    TrialName trial,
    double caughtBefore,
    double caught,
    List<InPort> ports,
    @Nullable Advice advice) {
  /** Sums in two orders may differ by this much. */
  static final double NOISE = 1e-9;

  /**
   * The trial's uncaught loss in one port.
   *
   * @param harm what it would do in this version
   * @param exposures those that read the port
   */
  public record InPort(
      String name,
      double before,
      double now,
      Finding.Harm harm,
      boolean isScored,
      List<String> exposures) {
    public double rise() {
      return now - before;
    }

    public boolean exceeds(double maxRise) {
      return rise() > maxRise + NOISE;
    }
  }

  public double rise() {
    return ports.get(0).rise();
  }

  Shift with(Advice given) {
    return new Shift(trial, caughtBefore, caught, ports, given);
  }
}
