package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.util.Locale;

/**
 * What another column of a row says about a flagged cell's true value.
 *
 * @param cuts for a range, the largest value of each part but the last
 */
record Predictor(int column, Kind kind, Exprs cuts) {
  /** What is read of the column. */
  enum Kind {
    VALUE,
    NULL,
    RANGE
  }

  static Predictor value(int column) {
    return new Predictor(column, Kind.VALUE, Exprs.NONE);
  }

  /** The cell, or NULL where it is flagged: a wrong value says nothing. */
  static Expr known(LabelledTable table, int column) {
    Expr cell = col(column).comparable(table.columns().get(column).type());
    return table.isChecked(column) ? when(not(table.flag(column)), cell) : cell;
  }

  /** A value that is equal on the rows which agree. */
  Expr of(LabelledTable table) {
    ColumnType type = table.columns().get(column).type();
    Expr known = known(table, column);
    return switch (kind) {
      case VALUE -> type.isComparable() ? Op.CANONICAL.typed(type, known) : known;
      case NULL -> known.isNull();
      case RANGE -> when(known.isNotNull(), part(0, cuts.size()));
    };
  }

  /** The entry of {@code given} that means this. */
  String name(LabelledTable table) {
    String name = CaseTwins.plain(table.columns().get(column).name());
    return kind == Kind.VALUE ? name : kind.name().toLowerCase(Locale.ROOT) + "(" + name + ")";
  }

  private Expr part(int first, int last) {
    int middle = (first + last) / 2;
    return first == last
        ? lit(first)
        : when(col(column).le(cuts.get(middle)), part(first, middle), part(middle + 1, last));
  }
}
