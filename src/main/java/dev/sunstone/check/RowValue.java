package dev.sunstone.check;

import dev.sunstone.source.Lookup;
import dev.sunstone.sql.Expr;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A value on any row of a table, be it today's, a candidate's or a world's.
 *
 * @param value over the table's own column names, and the columns of the joins
 * @param reads the columns that it rests on
 * @param joins what it needs joined to the row
 */
record RowValue(Expr value, Set<Integer> reads, List<Lookup> joins) {
  RowValue map(UnaryOperator<Expr> change) {
    return new RowValue(change.apply(value), reads, joins);
  }
}
