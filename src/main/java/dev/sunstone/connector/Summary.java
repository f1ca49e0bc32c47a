package dev.sunstone.connector;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Select;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;

/** Asks an engine for a few rows of numbers. */
public final class Summary {
  private Summary() {}

  /**
   * The query with its items as doubles, with zeros after them up to {@code width}, and then a tag.
   * Too many for a select list come as one array.
   */
  public static Select padded(Select query, Dialect dialect, int width, int tag) {
    Exprs zeros = list(Collections.nCopies(width - query.items().size(), lit(0)));
    Exprs numbers = query.items().plus(zeros, lit(tag)).map(Expr::asDouble);
    return query.withItems(
        2 * numbers.size() > dialect.mostColumns() ? Op.ARRAY.of(numbers) : numbers.byPosition());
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
