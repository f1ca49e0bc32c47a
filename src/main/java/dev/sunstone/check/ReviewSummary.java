package dev.sunstone.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sheets of one table show.
 *
 * @param rows how many have a verdict
 * @param tableRows how many the table has today
 * @param changedRows the reviewed ones that the table no longer holds as they were
 * @param wholeRows the errors of rows that should not be there
 */
public record ReviewSummary(
    String table,
    long rows,
    long tableRows,
    long changedRows,
    Errors wholeRows,
    List<OfColumn> columns,
    List<OfCheck> checks) {

  /**
   * So many of the reviewed cells or rows.
   *
   * @param rate their share in the table, which allows for how the rows were chosen
   */
  public record Share(long found, long among, @Nullable Double rate) {}

  /**
   * The reviewed cells, or rows, by whether a check flags them.
   *
   * @param missed the unflagged ones that are wrong
   * @param falseAlarms the flagged ones that are right
   */
  public record Errors(Share missed, Share falseAlarms) {}

  /** The errors of one column's cells. */
  public record OfColumn(String name, int position, Errors errors) {}

  /**
   * How often one check is mistaken.
   *
   * @param unlikeAny the cells for which it keeps its word, since none like them was reviewed
   */
  public record OfCheck(String name, Share falseAlarms, long unlikeAny) {}

  /**
   * By what share so many more reviewed rows would narrow an interval. The variance of a count over
   * the other rows goes with their number for each reviewed one.
   */
  public double narrowing(int more) {
    long left = unreviewedRows();
    return more >= left ? 1 : 1 - Math.sqrt((double) (left - more) / (rows + more) * rows / left);
  }

  public long unreviewedRows() {
    return Math.max(0, tableRows - rows + changedRows);
  }

  public double unreviewedShare() {
    return (double) unreviewedRows() / Math.max(1, tableRows);
  }
}
