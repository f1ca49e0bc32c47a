package dev.sunstone.check;

import dev.sunstone.source.Lookup;
import dev.sunstone.sql.Expr;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A value on any row of a table, be it today's, a candidate's or a world's.
 *
 * @param value over the table's own column names, and the columns of the joins
 * @param reads the columns that it rests on
 * @param joins what it needs joined to the row
 */
record RowValue(Expr value, Set<Integer> reads, List<Lookup> joins) {
  /** A value that is made of some of these terms. */
  static RowValue over(Expr value, List<RowValue> terms) {
    List<RowValue> used =
        terms.stream().filter(term -> value.parts().anyMatch(term.value::equals)).toList();
    return new RowValue(
        value,
        used.stream().flatMap(term -> term.reads.stream()).collect(Collectors.toSet()),
        used.stream().flatMap(term -> term.joins.stream()).toList());
  }
}
