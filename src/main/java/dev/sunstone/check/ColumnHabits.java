package dev.sunstone.check;

import dev.sunstone.sql.Relation;
import java.util.List;

/**
 * How a column's unflagged cells behave, by a sample of them.
 *
 * @param donors a relation of the sampled values {@code v}
 * @param values how many different ones there are, without NULL
 * @param distinct that number, as a share of the cells
 * @param singletons the share of the cells whose value no other has
 * @param determinants the columns that nearly always settle it, if any do
 */
public record ColumnHabits(
    Relation donors, int values, double distinct, double singletons, List<Integer> determinants) {
  /** Whether a value that no other cell has is nothing unusual, as among names. */
  public boolean isOpenEnded() {
    return singletons >= 0.2;
  }
}
