package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import java.util.List;
import java.util.Map;

/**
 * What the report page shows.
 *
 * @param samples some suspect rows, by the name of their port
 */
public record Survey(Ranking ranking, Map<String, RowList> samples) {
  public static Survey of(Assessment alone) {
    return new Survey(Ranking.none(alone), Map.of());
  }

  public Assessment estimate() {
    return ranking.estimate();
  }

  /** None unless the checks were ranked. */
  public List<Gain> gains() {
    return ranking.gains();
  }
}
