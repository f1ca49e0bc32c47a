package dev.sunstone.connector;

import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/**
 * A query for a few rows of numbers.
 *
 * @param from all that follows the word FROM
 */
public record Summary(List<String> items, String from) {
  /**
   * The query, with its items as doubles, and with zeros after them up to {@code width}. Too many
   * for a select list come as one array.
   */
  public String select(Dialect dialect, int width, String tag) {
    List<String> padded = Sql.concat(items, Collections.nCopies(width - items.size(), "0"));
    List<String> numbers = Sql.map(Sql.concat(padded, tag), dialect::real);
    return "SELECT "
        + (2 * numbers.size() > dialect.mostColumns()
            ? "ARRAY[" + Sql.list(numbers) + "]"
            : Sql.list(Sql.asColumns(numbers)))
        + " FROM "
        + from;
  }

  /** A sum over no rows is NULL, and is read as zero. */
  public static double[] read(ResultSet row, int width) throws SQLException {
    double[] numbers = new double[width];
    Object[] packed =
        row.getObject(1) instanceof java.sql.Array array ? (Object[]) array.getArray() : null;
    for (int i = 0; i < width; i++) {
      numbers[i] =
          (packed == null ? row.getObject(i + 1) : packed[i]) instanceof Number number
              ? number.doubleValue()
              : 0;
    }
    return numbers;
  }
}
