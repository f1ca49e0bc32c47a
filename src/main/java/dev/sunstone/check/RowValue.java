package dev.sunstone.check;

import dev.sunstone.sql.Expr;
import java.util.List;
import java.util.Set;

/**
 * A value on any row of a table, be it today's, a candidate's or a world's.
 *
 * @param value over the table's own column names, and the columns of the joins
 * @param reads the columns that it rests on
 * @param joins what it needs joined to the row
 */
record RowValue(Expr value, Set<Integer> reads, List<BoundCheck.Join> joins) {}
