package dev.sunstone.check;

import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A `where` that a gap's rows must meet. A row that it would leave out anyway is not missing, but
 * only the cells that are known of the row can show that.
 */
record GapScope(LabelledTable table, String condition, List<Integer> known) {
  /** Takes the check's own `where`, if that is on the same table. */
  static List<GapScope> of(LabelledTable table, List<Integer> known, Optional<TableCheck> check) {
    return Stream.concat(
            table.tests().ofInput().stream(), check.flatMap(table.tests()::scopeOf).stream())
        .map(condition -> new GapScope(table, condition, known))
        .toList();
  }

  /** Those rows of a relation of the known cells and {@code n} that may meet all the conditions. */
  static String within(List<GapScope> scopes, String groups) {
    String rows = groups;
    for (GapScope scope : scopes) {
      rows = scope.isDecided() ? scope.table.engine().view(scope.filter(rows)) : rows;
    }
    return rows;
  }

  boolean isDecided() {
    return known.containsAll(table.tests().columnsIn(condition))
        && readsKnownCells()
        && Volatility.isRowWise(condition)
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

  private String filter(String groups) {
    Function<Integer, String> name = column -> Sql.name(table.columns().get(column).name());
    return "SELECT %s, \"$n\" AS n FROM (SELECT %s, n AS \"$n\" FROM %s) AS %s WHERE %s"
        .formatted(
            Sql.list(known, column -> name.apply(column) + " AS " + Sql.column(column)),
            Sql.list(known, column -> Sql.column(column) + " AS " + name.apply(column)),
            groups,
            Sql.name(table.table().name()),
            condition);
  }
}
