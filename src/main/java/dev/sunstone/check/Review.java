package dev.sunstone.check;

import dev.sunstone.sql.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a person has found in a sample of one table's rows, as far as its checks and its readers
 * need to know.
 */
public interface Review {
  /** Whether the cells of a column can go through a sheet, as text, and come back as they were. */
  static boolean isPossible(LabelledTable table, int column) {
    ColumnType type = table.columns().get(column).type();
    return type.family() != ColumnType.Family.OTHER || type.sql().matches("UUID|TIME|ENUM\\(.*");
  }

  /** Whether no row of the sheets has a verdict yet. */
  boolean isEmpty();

  /** Whether the sheets give true values in this column. */
  boolean covers(int column);

  ReviewSummary summary();

  /** The errors in these columns that no check flags, or with no columns the spurious rows. */
  List<Correction> unflagged(List<Integer> columns);

  /**
   * A reviewed row that was wrong.
   *
   * @param truth the cell's true value, or else what the sheet says: ? or spurious
   */
  record Correction(Map<Integer, @Nullable String> observed, @Nullable String truth) {}
}
