package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A `where` that a gap's rows must meet. A row that it would leave out anyway is not missing, but
 * only the cells that are known of the row can show that.
 */
record GapScope(LabelledTable table, Expr condition, List<Integer> known) {
  /** Takes the check's own `where`, if that is on the same table. */
  static List<GapScope> of(LabelledTable table, List<Integer> known, Optional<TableCheck> check) {
    return Stream.concat(
            table.tests().ofInput().stream(), check.flatMap(table.tests()::scopeOf).stream())
        .map(condition -> new GapScope(table, condition, known))
        .toList();
  }

  /** Those rows of a relation of the known cells and {@code n} that may meet all the conditions. */
  static Relation within(List<GapScope> scopes, Relation groups) {
    Relation rows = groups;
    for (GapScope scope : scopes) {
      rows = scope.isDecided() ? scope.filter(rows) : rows;
    }
    return rows;
  }

  boolean isDecided() {
    return known.containsAll(table.tests().columnsIn(condition))
        && readsKnownCells()
        && RowTests.isRowWise(condition)
        && table.tests().accepts(condition);
  }

  boolean readsKnownCells() {
    return !Collections.disjoint(known, table.tests().columnsIn(condition));
  }

  void warn(TableCheck check, Warnings warnings) {
    warnings.add(
        "missed-outside-where",
        "Check %s may count rows of %s as missing that a `where` only leaves out. Limit the check to the same rows, or move the condition into the ports."
            .formatted(check.name(), table));
  }

  private Relation filter(Relation groups) {
    Table own = table.table();
    Relation named =
        select(each(known, column -> col(column).as(own.cell(column))), Gap.N.as("$n"))
            .from(groups);
    return select(each(known, column -> own.cell(column).as(col(column))), col("$n").as(Gap.N))
        .from(named.as(own.name()))
        .where(condition);
  }
}
