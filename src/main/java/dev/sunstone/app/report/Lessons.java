package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.check.ReviewSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the reviews of a product's inputs teach, and what an estimate rests on with or without them.
 */
final class Lessons {

  private static final int MORE_ROWS = 100;

  private Lessons() {}

  /** For each reviewed table, its sample's size and age, and what more rows would bring. */
  static List<String> samples(Assessment result) {
    return result.reviews().stream()
        .map(review -> sample(review, result.interval() != null))
        .toList();
  }

  /** Each column that has missed errors, and each check that has false alarms. */
  static Grid findings(Assessment result) {
    List<List<String>> rows = new ArrayList<>();
    for (ReviewSummary review : result.reviews()) {
      missed(rows, review.table(), "spurious rows that no check finds", review.wholeRows());
      review
          .columns()
          .forEach(
              column ->
                  missed(
                      rows,
                      review.table() + "." + column.name(),
                      "errors that no check finds",
                      column.errors()));
      review.checks().stream()
          .filter(check -> check.falseAlarms() > 0)
          .forEach(
              check ->
                  rows.add(
                      row(
                          check.name(),
                          "false alarms",
                          check.falseAlarms(),
                          check.flagged(),
                          "flagged")));
    }
    return new Grid("llrl", List.of("in", "the review shows", "share", "from"), rows);
  }

  /** What the numbers take on trust. */
  static String premise(Assessment result) {
    if (result.reviews().isEmpty()) {
      return "An estimate and its range hold only if the checks are right and complete. To test"
          + " that on a sample, run `sunstone review`.";
    }
    Set<String> trusted = Coverage.of(result.ports()).unreviewed();
    return "The estimate is fitted to the review"
        + (trusted.isEmpty()
            ? "."
            : ". It takes on trust the columns that have none: " + Phrases.named(trusted) + ".");
  }

  static void json(ArrayNode all, ReviewSummary review) {
    ObjectNode json =
        all.addObject()
            .put("table", review.table())
            .put("rows", review.rows())
            .put("changedRows", review.changedRows())
            .put("narrowingBy100", review.narrowing(MORE_ROWS));
    json(json.putObject("spurious"), review.wholeRows());
    ArrayNode columns = json.putArray("columns");
    review
        .columns()
        .forEach(column -> json(columns.addObject().put("name", column.name()), column.errors()));
    ArrayNode checks = json.putArray("checks");
    review
        .checks()
        .forEach(
            check ->
                checks
                    .addObject()
                    .put("name", check.name())
                    .put("flagged", check.flagged())
                    .put("falseAlarms", check.falseAlarms()));
  }

  private static void json(ObjectNode json, ReviewSummary.Errors errors) {
    json.put("missedRate", errors.missedRate())
        .put("falseAlarmRate", errors.falseAlarmRate())
        .put("unflagged", errors.unflagged())
        .put("flagged", errors.flagged());
  }

  private static String sample(ReviewSummary review, boolean hasInterval) {
    boolean isFaultless =
        Stream.concat(
                Stream.of(review.wholeRows()),
                review.columns().stream().map(ReviewSummary.OfColumn::errors))
            .allMatch(errors -> errors.missed() + errors.falseAlarms() == 0);
    long left = review.unreviewedRows();
    String rest =
        left <= 0 || !hasInterval
            ? ""
            : left <= MORE_ROWS
                ? " Reviewing the other "
                    + Numbers.count((double) left, "row")
                    + " would leave no doubt about this table."
                : " %d more would narrow the intervals by up to about %d%%."
                    .formatted(MORE_ROWS, Math.round(100 * review.narrowing(MORE_ROWS)));
    return "The review of %s has %s, of which %s changed or gone since.%s%s"
        .formatted(
            review.table(),
            Numbers.count((double) review.rows(), "row"),
            review.changedRows() == 0
                ? "none has"
                : Numbers.count((double) review.changedRows())
                    + (review.changedRows() == 1 ? " has" : " have"),
            isFaultless ? " It shows no missed error and no false alarm." : "",
            rest);
  }

  private static void missed(
      List<List<String>> rows, String place, String what, ReviewSummary.Errors errors) {
    if (errors.missed() > 0) {
      rows.add(row(place, what, errors.missed(), errors.unflagged(), "unflagged"));
    }
  }

  private static List<String> row(String place, String what, long found, long among, String kind) {
    return List.of(
        place,
        what,
        Math.round(100.0 * found / among) == 0 ? "<1%" : Math.round(100.0 * found / among) + "%",
        found + " of " + among + " " + kind);
  }
}
