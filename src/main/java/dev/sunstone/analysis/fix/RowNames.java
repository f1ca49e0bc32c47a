package dev.sunstone.analysis.fix;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.FALSE;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.min;
import static dev.sunstone.sql.Dsl.partitionBy;
import static dev.sunstone.sql.Dsl.select;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds how SQL can name some rows of a table: by their key where that tells them from all unlike
 * rows, and else by all their cells. Rows that the source takes for equal have one name.
 */
final class RowNames {
  /** More make a statement that nobody reads, and that some databases refuse. */
  private static final int MOST_NAMES = 10_000;

  private static final Expr CONTENT = col("content");
  private static final Expr BY_KEY = col("by_key");
  private static final Expr COPIES = col("copies");
  private static final Expr IDENTICAL = col("identical");

  private final LabelledTable table;
  private final Place named;
  private final List<Integer> columns;
  private final Relation rows;

  /**
   * Rows that are alike, and one thing to be done to some of them.
   *
   * @param cells by column, as text
   * @param by the columns that name them
   * @param chosen how many of the {@code copies} it is to be done to
   * @param areIdentical false if they are alike only under a collation
   */
  record Named(
      Map<Integer, @Nullable String> cells,
      List<Integer> by,
      @Nullable String value,
      long chosen,
      long copies,
      boolean areIdentical) {}

  RowNames(LabelledTable table, Place named) {
    this.table = table;
    this.named = named;
    List<Integer> all = Util.range(table.columns().size());
    this.columns = all.stream().filter(column -> Review.isPossible(table, column)).toList();
    Exprs key = each(table.key(), this::compared);
    Expr content = hash(each(columns, this::compared));
    Expr byKey =
        key.isEmpty() || !columns.containsAll(table.key())
            ? FALSE
            : min(content).over(partitionBy(key)).eq(max(content).over(partitionBy(key)));
    this.rows =
        select(
                ID,
                cols(columns),
                content.as(CONTENT),
                byKey.as(BY_KEY),
                count().over(partitionBy(content)).as(COPIES),
                count().over(partitionBy(hash(cols(columns)))).as(IDENTICAL))
            .from(table.rowsAsDrawn(all))
            .view();
  }

  /** The columns whose values a literal can hold. */
  List<Integer> columns() {
    return columns;
  }

  /** A cell in a form in which it equals all that the source may take it for. */
  Expr compared(int column) {
    return table.table().isCollated(column) && table.columns().get(column).type().isText()
        ? Op.LOWER.of(Op.RTRIM.of(col(column)))
        : col(column);
  }

  /** Takes a query of some rows' {@code id}, each with a text {@code v}. */
  List<Named> of(Relation chosen) {
    Expr value = Suggestions.VALUE.of("s");
    Exprs cells = each(columns, column -> min(col("r", column).asText()));
    Select groups =
        select(
                Op.BOOL_AND.of(BY_KEY),
                value,
                count(),
                max(COPIES),
                min(IDENTICAL).eq(max(COPIES)),
                cells)
            .from(rows.as("r"))
            .join(chosen.as("s"), equal("s", "r", ID))
            .groupBy(CONTENT, value)
            .orderBy(each(table.key(), key -> min(col("r", key).asText())), cells, value);
    return within(table.engine().list(groups.limit(MOST_NAMES + 1), this::read));
  }

  /** The same list, unless it is too long for a statement. */
  <T> List<T> within(List<T> fixes) {
    if (fixes.size() > MOST_NAMES) {
      throw Problem.input(
          named,
          String.format(
              Locale.ROOT,
              "the SQL would have to list over %,d fixes. Write the rule behind them yourself, or"
                  + " save them with --expected --format csv and join them to the table.",
              MOST_NAMES));
    }
    return fixes;
  }

  private Named read(ResultSet row) throws SQLException {
    Map<Integer, @Nullable String> cells = new HashMap<>();
    for (Ord<Integer> column : Ord.zip(columns)) {
      cells.put(column.e, row.getString(6 + column.i));
    }
    return new Named(
        cells,
        row.getBoolean(1) ? table.key() : columns,
        row.getString(2),
        row.getLong(3),
        row.getLong(4),
        row.getBoolean(5));
  }
}
