package dev.sunstone.prior;

import dev.sunstone.check.BoundCheck;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A column's checks, as they can be put to a value that no row holds yet.
 *
 * @param context the other columns that they read
 * @param fails whether a row fails one of them, over the table's own column names
 * @param areAll whether no check was left out, such as one that reads another table
 */
record CandidateTests(
    LabelledTable table, int column, List<Integer> context, String fails, boolean areAll) {
  static CandidateTests of(LabelledTable table, int column) {
    List<String> tests = table.tests().of(column);
    Set<String> written = table.tests().writtenNames(column);
    List<String> usable =
        tests.stream()
            .filter(Volatility::isRowWise)
            .filter(
                sql ->
                    SqlText.names(sql).stream()
                        .allMatch(name -> !name.startsWith("$") || written.contains(name)))
            .toList();

    CandidateTests all =
        new CandidateTests(
            table,
            column,
            table.tests().columnsIn(String.join("\n", usable)).stream()
                .filter(other -> other != column)
                .toList(),
            Sql.or(usable),
            usable.size() == tests.size()
                && table.checks().stream()
                    .noneMatch(
                        check ->
                            check.kind() == BoundCheck.Kind.REFERENCE
                                && check.columns().contains(column)));
    return table.tests().accepts(all.fails)
        ? all
        : new CandidateTests(table, column, List.of(), "FALSE", false);
  }

  /**
   * The candidates that pass. Where some check cannot be put, one must be a value that passed
   * elsewhere.
   */
  String passing(String candidates) {
    Dialect dialect = table.engine().dialect();
    List<String> carried = List.of("distribution", "far", "x", "v", "weight", "chance");
    List<String> row =
        new ArrayList<>(Sql.map(carried, name -> name + " AS " + Sql.name("$" + name)));
    row.add("v AS " + name(column));
    context.forEach(other -> row.add(Sql.column(other) + " AS " + name(other)));
    table
        .tests()
        .writtenNames(column)
        .forEach(name -> row.add(dialect.text("v") + " AS " + Sql.name(name)));
    return "SELECT %s FROM (SELECT %s FROM (%s) AS candidates WHERE %s) AS %s WHERE %s IS NOT TRUE"
        .formatted(
            Sql.list(carried, name -> Sql.name("$" + name) + " AS " + name),
            Sql.list(row),
            candidates,
            areAll ? "TRUE" : "is_seen",
            Sql.name(table.table().name()),
            dialect.orNull(fails));
  }

  private String name(int position) {
    return Sql.name(table.columns().get(position).name());
  }
}
