package dev.sunstone.check;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The {@code expected} of a {@code missing} check, where it is a SELECT. */
final class ExpectedCounts {
  private final Source source;
  private final TableCheck check;
  private final String reached;
  private final List<Column> columns;

  /** Where the query has each of the {@code by} columns, and then the count. */
  private final List<Integer> positions = new ArrayList<>();

  /** Holds the query's columns to the check, and runs nothing. */
  ExpectedCounts(Source source, TableCheck check, String sql) {
    this.source = source;
    this.check = check;
    this.reached = source.reach(sql);
    this.columns = CaseTwins.plain(source.describe(new Text(sql, check.place()), reached));
    Volatility.volatileFunction(sql)
        .ifPresent(
            name -> {
              throw fault(
                  "calls " + name + "(), which changes from call to call. Count without it.");
            });
    List<String> by = Sql.map(check.subject(), this::name);
    by.stream()
        .map(name -> Names.matches(name, Column.names(columns)))
        .filter(found -> found.size() == 1)
        .forEach(positions::addAll);
    List<Integer> others =
        Util.range(columns.size()).stream().filter(i -> !positions.contains(i)).toList();
    if (positions.size() < by.size() || others.size() != 1) {
      throw fault(
          "gives (%s), and must give %s. Select just that%s."
              .formatted(
                  Sql.list(Column.names(columns)),
                  by.isEmpty() ? "one count" : Sql.list(by) + " and one count",
                  by.isEmpty()
                      ? ", or name the other columns under `by`"
                      : ", with AS where a name differs"));
    }
    Column count = columns.get(others.get(0));
    if (!count.type().isNumeric()) {
      throw fault(
          "gives its count, %s, as %s. Cast it to a whole number."
              .formatted(count.name(), count.type().sql()));
    }
    positions.addAll(others);
  }

  /**
   * A relation of the {@code by} columns, named and typed as the table's are, and the count {@code
   * n}.
   */
  String store() {
    Engine engine = source.engine();
    Dialect dialect = engine.dialect();
    List<String> by = Sql.map(check.subject(), Sql::column);
    List<String> items =
        Sql.map(
            Util.range(by.size()),
            i -> type(check.subject().get(i)).cast("e" + positions.get(i)) + " AS " + by.get(i));
    source.copyAllOf(reached);
    String groups;
    List<List<@Nullable String>> odd;
    try {
      groups =
          engine.store(
              "SELECT %s FROM %s AS listed(%s)"
                  .formatted(
                      Sql.list(
                          Sql.concat(items, dialect.real("e" + Util.last(positions)) + " AS n")),
                      Sql.enclose(source.runnable(reached)),
                      Sql.list(Util.range(columns.size()), i -> "e" + i)));
      odd =
          engine.list(
              "SELECT %s FROM %s%s HAVING count(*) <> 1 OR (min(n) >= 0 AND min(n) < 1e18 AND min(n) = floor(min(n))) IS NOT TRUE%s LIMIT 1"
                  .formatted(
                      Sql.list(
                          Sql.asColumns(
                              Sql.map(
                                  Sql.concat(
                                      List.of("count(*)", "min(n)"),
                                      Sql.map(by, cell -> "listed." + cell)),
                                  dialect::text))),
                      groups + " AS listed",
                      Sql.clause("GROUP BY", Sql.map(by, cell -> "listed." + cell)),
                      Sql.clause("ORDER BY", Sql.map(by, cell -> "listed." + cell))),
              row -> Engine.cells(row, 1, 2 + by.size()));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      throw fault(
          "fails, or gives a value that does not fit its `by` column ("
              + refused.getMessage()
              + "). Correct the query.");
    }
    odd.forEach(this::refuse);
    return engine.view(
        "SELECT %s FROM %s"
            .formatted(Sql.list(Sql.concat(by, ColumnType.BIGINT.cast("n") + " AS n")), groups));
  }

  private void refuse(List<@Nullable String> odd) {
    List<Integer> by = check.subject();
    String group =
        by.isEmpty()
            ? ""
            : " for "
                + Sql.list(
                    Util.range(by.size()),
                    i -> name(by.get(i)) + " " + Objects.toString(odd.get(2 + i), "NULL"));
    throw fault(
        "1".equals(odd.get(0))
            ? "gives the count %s%s. Make each count a whole number from 0 up."
                .formatted(StringUtils.removeEnd(Objects.toString(odd.get(1), "NULL"), ".0"), group)
            : "gives %s rows%s, and must give one. Add them up with sum()."
                .formatted(odd.get(0), group));
  }

  private String name(int column) {
    return CaseTwins.plain(check.table().columns().get(column).name());
  }

  private ColumnType type(int column) {
    return check.table().columns().get(column).type();
  }

  private Problem fault(String what) {
    return Problem.input(check.place(), "`expected` " + what);
  }
}
