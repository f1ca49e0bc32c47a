package dev.sunstone.analysis.blame;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.problem.Warning;
import java.util.List;

/**
 * The result of {@code blame}: an estimate, and its checks in falling order of gain.
 *
 * @param isOfAllPorts whether no port of the product was left out
 */
public record Ranking(Assessment estimate, List<Gain> gains, boolean isOfAllPorts) {
  /** An estimate whose checks were not ranked. */
  public static Ranking none(Assessment estimate) {
    return new Ranking(estimate, List.of(), true);
  }

  public Ranking withWarnings(List<Warning> all) {
    return new Ranking(estimate.withWarnings(all), gains, isOfAllPorts);
  }
}
