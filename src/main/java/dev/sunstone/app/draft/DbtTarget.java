package dev.sunstone.app.draft;

import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.connector.Column;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.plan.CopiedColumn;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a dbt test is on, and the input columns behind its columns. */
interface DbtTarget {
  /**
   * A column of an input.
   *
   * @param reading equal for columns that come from the same rows
   */
  record Cell(
      String table,
      String column,
      Object reading,
      List<String> filters,
      Set<CopiedColumn.Hazard> hazards) {}

  /** None if the column is computed. */
  List<Cell> behind(String column);

  /** The columns that a condition names, in its order. */
  List<String> namedIn(String condition);

  /** A source, a seed or a stored model, which is an input itself. */
  record OfTable(List<String> name) implements DbtTarget {
    @Override
    public List<Cell> behind(String column) {
      return List.of(new Cell(String.join(".", name), column, name, List.of(), Set.of()));
    }

    /** No name has to change, so one column to flag is enough. */
    @Override
    public List<String> namedIn(String condition) {
      return SqlText.firstColumn(condition).stream().toList();
    }
  }

  /** A model that is a port. */
  final class OfPort implements DbtTarget {
    private final Catalog catalog;
    private final List<String> columns;
    private final Optional<TrackedRel> plan;

    OfPort(Inspection inspection, Output port) {
      this.catalog = inspection.source().catalog();
      this.columns = Column.names(inspection.columns(port));
      this.plan = inspection.plan(port);
    }

    @Override
    public List<Cell> behind(String column) {
      int position =
          Names.find(new Text(column, Place.option("dbt")), columns, "its model has no column");
      TrackedRel tracked =
          plan.orElseThrow(
              () ->
                  Problem.of(
                      Problem.Kind.INPUT,
                      "its model's SQL has no plan in which to trace the column",
                      null));
      return CopiedColumn.of(tracked, position).stream()
          .map(
              copy ->
                  new Cell(
                      String.join(".", Origin.nameOf(copy.column().table().table(), catalog)),
                      copy.column().name(),
                      copy.scan(),
                      copy.filters(),
                      copy.hazards()))
          .toList();
    }

    @Override
    public List<String> namedIn(String condition) {
      return SqlText.spelledNames(condition)
          .filter(name -> !Names.matches(name, columns).isEmpty())
          .distinct()
          .toList();
    }
  }
}
