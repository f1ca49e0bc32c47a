package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;

/**
 * What another column of a row says about a flagged cell's true value.
 *
 * @param cuts for a range, the largest value of each part but the last, as SQL
 */
record Predictor(int column, Kind kind, List<String> cuts) {
  /** What is read of the column. */
  enum Kind {
    VALUE,
    NULL,
    RANGE
  }

  static Predictor value(int column) {
    return new Predictor(column, Kind.VALUE, List.of());
  }

  /** The cell, or NULL where it is flagged: a wrong value says nothing. */
  static String known(LabelledTable table, int column) {
    ColumnType type = table.columns().get(column).type();
    String cell = table.engine().dialect().comparable(Sql.column(column), type);
    return table.isChecked(column)
        ? "CASE WHEN NOT " + table.flag(column) + " THEN " + cell + " END"
        : cell;
  }

  /** SQL that is equal on the rows which agree. */
  String sql(LabelledTable table) {
    ColumnType type = table.columns().get(column).type();
    String known = known(table, column);
    return switch (kind) {
      case VALUE -> type.isComparable() ? table.engine().dialect().canonical(known, type) : known;
      case NULL -> "(" + known + " IS NULL)";
      case RANGE -> "CASE WHEN " + known + " IS NOT NULL THEN " + part(0, cuts.size()) + " END";
    };
  }

  /** The entry of {@code given} that means this. */
  String name(LabelledTable table) {
    String name = CaseTwins.plain(table.columns().get(column).name());
    return kind == Kind.VALUE ? name : kind.name().toLowerCase(Locale.ROOT) + "(" + name + ")";
  }

  private String part(int first, int last) {
    int middle = (first + last) / 2;
    return first == last
        ? Integer.toString(first)
        : "CASE WHEN %s <= %s THEN %s ELSE %s END"
            .formatted(
                Sql.column(column), cuts.get(middle), part(first, middle), part(middle + 1, last));
  }
}
