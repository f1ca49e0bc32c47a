package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.problem.Warning;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the report page shows.
 *
 * @param samples by the name of their port
 * @param cards by the name of its check
 */
public record Survey(Ranking ranking, Map<String, Samples> samples, Map<String, Card> cards) {
  /**
   * Some of a port's data.
   *
   * @param figures those that are furthest off, by the name of their column
   */
  public record Samples(RowList suspects, Map<String, RowList> figures) {}

  /**
   * What a check tests, and some rows that fail it.
   *
   * @param subject the table or the port that it was declared on
   * @param declaration nothing if a type or a review implies it
   * @param table the one whose rows it flags, which is another if the check was moved to its source
   * @param flagged the columns whose cells it flags
   */
  public record Card(
      String subject,
      Optional<Check> declaration,
      String table,
      List<Column> flagged,
      Optional<RowList> rows) {}

  public static Survey of(Assessment alone) {
    return of(Ranking.none(alone));
  }

  public static Survey of(Ranking alone) {
    return new Survey(alone, Map.of(), Map.of());
  }

  public Survey withWarnings(List<Warning> all) {
    return new Survey(ranking.withWarnings(all), samples, cards);
  }

  public Assessment estimate() {
    return ranking.estimate();
  }

  /** None unless the checks were ranked. */
  public List<Gain> gains() {
    return ranking.gains();
  }
}
