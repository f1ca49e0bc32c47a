package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.blame.Gain;
import java.util.List;
import java.util.Map;

/**
 * What the report page shows.
 *
 * @param gains none unless the checks were ranked
 * @param samples some suspect rows, by the name of their port
 */
public record Survey(Assessment estimate, List<Gain> gains, Map<String, RowList> samples) {
  public static Survey of(Assessment alone) {
    return new Survey(alone, List.of(), Map.of());
  }
}
