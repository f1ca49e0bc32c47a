package dev.sunstone.analysis.assess;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * An input's `where` and a policy of row security choose a table's rows once, on the observed
 * values, and are no part of a plan.
 */
public record InputFilters(Run run) {
  /** The columns that choose a table's rows, as far as their names in a `where` tell. */
  public List<InputColumn> columnsChoosing(LabelledTable table) {
    return Streams.stream(Traverser.forGraph(this::tablesRead).breadthFirst(table.table()))
        .flatMap(this::columnsNamed)
        .distinct()
        .toList();
  }

  /** Whether a repair of the check's cells could have chosen other rows of the table. */
  public boolean restsOn(LabelledTable table, TableCheck check) {
    return columnsChoosing(table).stream()
        .anyMatch(
            column ->
                column.table().equals(check.table())
                    && check.columns().contains(column.position()));
  }

  void warnOfFlags() {
    for (LabelledTable table : run.labels().all()) {
      List<InputColumn> flagged =
          columnsChoosing(table).stream()
              .filter(
                  column ->
                      column.table().equals(table) && table.flaggedCells(column.position()) > 0)
              .toList();
      if (!flagged.isEmpty()) {
        run.warnings()
            .add(
                "where-reads-flags",
                "The %s of %s reads flagged cells of %s as they are. Rows that a repair would bring in or take out are not counted, unless the condition is in a port's SQL instead."
                    .formatted(
                        table.table().rowPolicy().isPresent()
                            ? "row security or the `where`"
                            : "`where`",
                        table,
                        Sql.list(flagged, InputColumn::toString)));
      }
    }
  }

  private Stream<InputColumn> columnsNamed(Table table) {
    Set<String> names = words(table);
    return names.isEmpty()
        ? Stream.of()
        : Stream.concat(Stream.of(table), tablesRead(table).stream())
            .map(run.labels()::of)
            .flatMap(
                read ->
                    Util.range(read.columns().size()).stream().map(i -> new InputColumn(read, i)))
            .filter(column -> names.contains(column.name().toLowerCase(Locale.ROOT)));
  }

  /** The names and keywords of what chooses a table's rows. */
  public Set<String> words(Table table) {
    return conditions(table).flatMap(sql -> SqlText.names(sql).stream()).collect(toSet());
  }

  /** The tables in the sub-queries of a table's `where`. */
  public List<Table> tablesRead(Table table) {
    Catalog catalog = run.source().catalog();
    return conditions(table)
        .flatMap(sql -> catalog.readBy(sql, catalog.defaultSchema()).stream())
        .distinct()
        .toList();
  }

  private Stream<String> conditions(Table table) {
    return Stream.concat(
        run.source().where(table).map(Text::value).stream(), table.rowPolicy().stream());
  }
}
