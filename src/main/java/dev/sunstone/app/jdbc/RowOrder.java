package dev.sunstone.app.jdbc;

import dev.sunstone.frontend.text.FinalOrder;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Labelled rows come likeliest first. This puts them in the order that their query asks for. */
final class RowOrder {
  private static final int LABELS = 3;

  private RowOrder() {}

  static void apply(String sql, List<Column> columns, Result result, Warnings warnings) {
    List<String> names = Sql.map(Util.skipLast(result.columns(), LABELS), column -> column.label);
    List<Comparator<List<@Nullable Object>>> keys = new ArrayList<>();
    for (FinalOrder.Key key : FinalOrder.of(sql, names)) {
      if (key.column().isEmpty()
          || (result.columns().get(key.column().getAsInt()).type.id == Types.VARCHAR
              && !columns.get(key.column().getAsInt()).type().isText())) {
        warnings.add(
            "order-not-kept",
            "The rows are not sorted by the whole ORDER BY. It is kept only for columns that are"
                + " shown, and whose type JDBC has.");
        break;
      }
      keys.add(Comparator.comparing(row -> row.get(key.column().getAsInt()), cells(key)));
    }
    keys.stream().reduce(Comparator::thenComparing).ifPresent(result.rows()::sort);
  }

  @SuppressWarnings("unchecked") // The cells of one column are of one class.
  private static Comparator<@Nullable Object> cells(FinalOrder.Key key) {
    Comparator<Object> rising = (one, other) -> ((Comparable<Object>) one).compareTo(other);
    Comparator<Object> directed = key.isDescending() ? rising.reversed() : rising;
    return key.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
  }
}
