package dev.sunstone.review;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reviewed cell, with its values as the engine prints them.
 *
 * @param own its class by its checks and its looks alone
 * @param hints what is suggested as its true value, in the order in which that is tried
 */
record Observation(
    CellClass own,
    @Nullable String group,
    @Nullable String observed,
    @Nullable String truth,
    List<Hint> hints) {
  /** Whether a hint has another value to offer, and whether that is the true one. */
  enum Hint {
    SILENT,
    RIGHT,
    WRONG
  }

  boolean isFlagged() {
    return own.kind() == CellClass.Kind.FLAGGED;
  }

  boolean isWrong() {
    return !Objects.equals(observed, truth);
  }

  Observation in(CellClass other) {
    return new Observation(other, group, observed, truth, hints);
  }

  /** The same cell in another class, with one more hint before its others. */
  Observation in(CellClass other, Hint first) {
    return new Observation(other, group, observed, truth, Sql.concat(List.of(first), hints));
  }

  Observation withHints(List<Integer> positions) {
    return new Observation(own, group, observed, truth, Sql.map(positions, hints::get));
  }
}
