package dev.sunstone.review;

import dev.sunstone.problem.Place;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row that a person has checked. Its values are text that a CAST takes.
 *
 * @param today the row that has its key, if the table still has one
 * @param observed its cells when it was reviewed, or today's in a column that the sheet lacks
 * @param cells the verdict on each column that the sheet has
 */
record ReviewedRow(
    Place place,
    boolean isSpurious,
    Optional<TodaysRows.Row> today,
    Map<Integer, @Nullable String> observed,
    Map<Integer, Cell> cells) {

  /**
   * One reviewed cell.
   *
   * @param isHeld whether the table still has the value that was reviewed
   */
  record Cell(@Nullable String truth, boolean isWrong, boolean isHeld) {}

  /** A row that should not exist has no true values. */
  boolean speaksOf(int column) {
    return !isSpurious && cells.containsKey(column);
  }

  boolean corrects(int column) {
    Cell cell = cells.get(column);
    return cell != null && cell.isWrong;
  }

  @Nullable String truth(int column) {
    Cell cell = cells.get(column);
    return cell == null ? null : cell.truth;
  }

  boolean isUnchanged() {
    return today.isPresent() && cells.values().stream().allMatch(Cell::isHeld);
  }
}
