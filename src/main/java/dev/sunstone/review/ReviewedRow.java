package dev.sunstone.review;

import dev.sunstone.problem.Place;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row that a person has checked. Its values are text that a CAST takes.
 *
 * @param name what tells it from the table's other rows
 * @param weight how many of the table's rows it stands for, where a uniform sample's have 1
 * @param today the row of that name, if the table still has one
 * @param observed its cells when it was reviewed, or today's in a column that the sheet lacks
 * @param cells the verdict on each column that the sheet has
 */
record ReviewedRow(
    Place place,
    String name,
    double weight,
    boolean isSpurious,
    Optional<TodaysRows.Row> today,
    Map<Integer, @Nullable String> observed,
    Map<Integer, Cell> cells) {
  /**
   * One reviewed cell.
   *
   * @param isKnown false if it is wrong, and nobody has its true value
   * @param isHeld whether the table still has the value that was reviewed
   */
  record Cell(@Nullable String truth, boolean isWrong, boolean isKnown, boolean isHeld) {}

  /** A row that should not exist has no true values. */
  boolean speaksOf(int column) {
    return !isSpurious && cells.containsKey(column);
  }

  boolean corrects(int column) {
    Cell cell = cells.get(column);
    return cell != null && cell.isWrong;
  }

  boolean knows(int column) {
    Cell cell = cells.get(column);
    return cell != null && cell.isKnown;
  }

  @Nullable String truth(int column) {
    Cell cell = cells.get(column);
    return cell == null ? null : cell.truth;
  }

  boolean isUnchanged() {
    return today.isPresent() && cells.values().stream().allMatch(Cell::isHeld);
  }
}
