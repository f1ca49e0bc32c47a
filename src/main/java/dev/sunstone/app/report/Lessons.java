package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the reviews of a product's inputs teach, and what an estimate rests on with or without them.
 */
final class Lessons {

  private static final int MORE_ROWS = 100;

  private record Lesson(String place, String what, ReviewSummary.Share share, String kind) {}

  private Lessons() {}

  /** For each reviewed table, its sample's size and age, and what more rows would bring. */
  static List<String> samples(Assessment result) {
    return Sql.map(result.reviews(), review -> sample(review, result.interval() != null));
  }

  /** Each column that has missed errors, and each check that has false alarms. */
  static Grid<?> findings(Assessment result) {
    List<Lesson> all = new ArrayList<>();
    for (ReviewSummary review : result.reviews()) {
      all.add(missed(review.table(), "spurious rows", review.wholeRows()));
      for (ReviewSummary.OfColumn column : review.columns()) {
        all.add(missed(review.table() + "." + column.name(), "errors", column.errors()));
      }
      for (ReviewSummary.OfCheck check : review.checks()) {
        all.add(new Lesson(check.name(), "false alarms", check.falseAlarms(), "flagged"));
      }
    }
    all.removeIf(lesson -> lesson.share.found() == 0);
    return Grid.ifAny(all)
        .left("in", Lesson::place)
        .left("the review shows", Lesson::what)
        .right("share", Lessons::share)
        .left("from", own -> own.share.found() + " of " + own.share.among() + " " + own.kind);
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
    for (ReviewSummary.OfColumn column : review.columns()) {
      json(columns.addObject().put("name", column.name()), column.errors());
    }
    ArrayNode checks = json.putArray("checks");
    for (ReviewSummary.OfCheck check : review.checks()) {
      ObjectNode own = checks.addObject().put("name", check.name());
      own.put("flagged", check.falseAlarms().among())
          .put("falseAlarms", check.falseAlarms().found())
          .put("falseAlarmRate", check.falseAlarms().rate())
          .put("unlikeAnyReviewed", check.unlikeAny());
    }
  }

  private static void json(ObjectNode json, ReviewSummary.Errors errors) {
    json.put("missedRate", errors.missed().rate())
        .put("falseAlarmRate", errors.falseAlarms().rate())
        .put("unflagged", errors.missed().among())
        .put("flagged", errors.falseAlarms().among());
  }

  private static String sample(ReviewSummary review, boolean hasInterval) {
    boolean isFaultless =
        Stream.concat(
                Stream.of(review.wholeRows()),
                review.columns().stream().map(ReviewSummary.OfColumn::errors))
            .allMatch(errors -> errors.missed().found() + errors.falseAlarms().found() == 0);
    long changed = review.changedRows();
    String gone =
        changed == 0
            ? "none has"
            : Numbers.count((double) changed) + (changed == 1 ? " has" : " have");
    String rows = Numbers.count((double) review.rows(), "row");
    return "The review of %s has %s, of which %s changed or gone since."
            .formatted(review.table(), rows, gone)
        + (isFaultless ? " It shows no missed error and no false alarm." : "")
        + review.checks().stream().map(Lessons::keptWord).collect(joining())
        + (hasInterval && review.unreviewedRows() > 0 ? prospect(review) : "");
  }

  private static String keptWord(ReviewSummary.OfCheck check) {
    return check.unlikeAny() == 0 || check.falseAlarms().found() == 0
        ? ""
        : " %s keeps its word for %s unlike any that were reviewed."
            .formatted(check.name(), Numbers.count((double) check.unlikeAny(), "cell"));
  }

  private static String prospect(ReviewSummary review) {
    String left = Numbers.count((double) review.unreviewedRows(), "row");
    long narrowing = Math.round(100 * review.narrowing(MORE_ROWS));
    return review.unreviewedRows() <= MORE_ROWS
        ? " Reviewing the other " + left + " would leave no doubt about this table."
        : " %d more would narrow the intervals by up to about %d%%."
            .formatted(MORE_ROWS, narrowing);
  }

  private static Lesson missed(String place, String what, ReviewSummary.Errors errors) {
    return new Lesson(place, what + " that no check finds", errors.missed(), "unflagged");
  }

  private static String share(Lesson lesson) {
    long percent = Math.round(100 * requireNonNull(lesson.share.rate()));
    return percent == 0 ? "<1%" : percent + "%";
  }
}
