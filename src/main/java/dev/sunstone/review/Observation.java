package dev.sunstone.review;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reviewed cell.
 *
 * @param own its class by its checks and its looks alone
 * @param hints what is suggested as its true value, in the order in which that is tried
 */
record Observation(Cell cell, CellClass own, List<Hint> hints) {
  /** Whether a hint has another value to offer, and whether that is the true one. */
  enum Hint {
    SILENT,
    RIGHT,
    WRONG
  }

  /**
   * Its values as the engine prints them.
   *
   * @param isKnown false if it is wrong, and nobody has its true value
   * @param isFlaggedByValue whether checks flag it, and would flag that value in any row
   */
  record Cell(
      @Nullable String group,
      @Nullable String observed,
      @Nullable String truth,
      boolean isKnown,
      boolean isFlaggedByValue,
      double weight) {}

  @Nullable String truth() {
    return cell.truth;
  }

  boolean isWrong() {
    return !cell.isKnown || !Objects.equals(cell.observed, cell.truth);
  }

  Tally.Seen seen() {
    return new Tally.Seen(isWrong(), cell.weight);
  }

  /** The same cell in another class, with one more hint before its others. */
  Observation in(CellClass other, Hint first) {
    return new Observation(cell, other, Sql.concat(List.of(first), hints));
  }

  Observation withHints(List<Integer> positions) {
    return new Observation(cell, own, Sql.map(positions, hints::get));
  }
}
