package dev.sunstone.analysis.placement;

import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.Planner;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.SourceRow;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * A port of any product of the mesh, with its plan.
 *
 * @param reached its SQL, as {@link Source#reach} gave it
 */
public record PlannedPort(
    ProductScope scope,
    Output port,
    String reached,
    List<Column> columns,
    Definition definition,
    TrackedRel plan) {
  public static PlannedPort of(
      Source source, Planner planner, ProductPlan whole, ProductScope scope, Output port) {
    Text sql = scope.sql(port);
    String reached = source.reach(sql.value());
    List<Column> columns = CaseTwins.plain(source.describe(sql, reached));
    Definition definition = planner.plan(port, scope.title(port), reached, columns);
    return new PlannedPort(scope, port, reached, columns, definition, whole.of(definition));
  }

  int column(Text wanted) {
    return Names.find(wanted, Column.names(columns), "port " + port.name() + " has no column");
  }

  Optional<Integer> columnCalled(String name) {
    return Optional.of(Names.matches(name, Column.names(columns)))
        .filter(found -> found.size() == 1)
        .map(found -> found.get(0));
  }

  /** The columns that a name or an expression reads. */
  List<Integer> columnsIn(Text sql) {
    return columnCalled(sql.value())
        .map(List::of)
        .orElseGet(
            () ->
                SqlText.spelledNames(sql.value())
                    .flatMap(name -> columnCalled(name).stream())
                    .distinct()
                    .toList());
  }

  /** A name or an expression, over the columns of {@link #rows}. */
  String overCells(String sql) {
    Function<String, Optional<String>> cell =
        name -> columnCalled(name).map(column -> Sql.name(cell(column)));
    return cell.apply(sql).orElseGet(() -> SqlText.withNames(sql, cell));
  }

  /** A condition that names no cell may find fault with any that it reads. */
  Check withCells(Check check) {
    if (!(check.rule() instanceof Check.Consistency rule) || !check.columns().isEmpty()) {
      return check;
    }
    List<Text> read =
        Sql.map(columnsIn(rule.condition()), i -> new Text(columns.get(i).name(), check.place()));
    if (read.isEmpty()) {
      throw Problem.input(
          check.place(), "this condition reads no column of the port. Name one in `column`.");
    }
    return check.as(read, check.where(), rule);
  }

  /** The source rows behind a column, if they are all of the port's own product. */
  List<SourceRow> behind(int column, Dialect dialect) {
    List<SourceRow> rows = SourceRow.behind(plan, column, dialect);
    return rows.stream().allMatch(row -> scope.owns(row.table())) ? rows : List.of();
  }

  /** Its rows for SQL that goes inside a check, and so must bring the ports below it. */
  From rows(Source source) {
    Relation closed =
        new Relation.UserQuery(source.ports().close(scope.sql(port).value()), Map.of());
    return closed.as("sunstone_shown", Sql.map(Util.range(columns.size()), PlannedPort::cell));
  }

  /** The name of a column of {@link #rows}. No name of a table's can be taken for it. */
  static String cell(int column) {
    return "sunstone_cell_" + column;
  }

  /** Its rows of today. */
  PortTable table(Source source) {
    return source.tableOf(scope, port, columns, Optional.of(reached));
  }

  /** Its table with no rows. */
  PortTable outline(Source source) {
    return source.tableOf(scope, port, columns, Optional.empty());
  }

  Input input(List<Integer> key, List<Check> checks) {
    Place place = port.sql().place();
    return Input.bare(new Text(port.name(), place), scope.owner())
        .with(key.stream().map(i -> new Text(columns.get(i).name(), place)).toList(), checks);
  }
}
