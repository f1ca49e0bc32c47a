package dev.sunstone.analysis.whatif;

import dev.sunstone.catalog.Table;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.Scan;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** Something that may notice an error: a check, one of dbt's tests, or a constraint. */
public sealed interface Guard {
  String name();

  /** Equal for two versions of a product in which it asks the same of the same table or port. */
  Object meaning();

  /** The tables whose errors it may notice. */
  Set<Table> tables();

  /** Whether a trial changes anything that it reads. */
  boolean feels(Trial trial);

  /** One that needs only the struck row. The condition is on the table's own names. */
  record OfRow(String name, Object meaning, Table table, Expr fails) implements Guard {
    @Override
    public Set<Table> tables() {
      return Set.of(table);
    }

    @Override
    public boolean feels(Trial trial) {
      return trial.table().table().equals(table)
          && trial.table().tests().columnsIn(fails).stream().anyMatch(trial::strikes);
    }
  }

  /**
   * One that has to be run on whole tables, as a query whose last column is a number of flags.
   *
   * @param keyWidth if each of its rows is one that fails, how many columns name that row
   * @param plan empty if the engine refuses the query
   */
  record OfTables(
      String name,
      Object meaning,
      Set<Table> tables,
      String sql,
      OptionalInt keyWidth,
      Supplier<Optional<Planned>> plan)
      implements Guard {
    @Override
    public boolean feels(Trial trial) {
      return tables.contains(trial.table().table())
          && plan.get().stream()
              .flatMap(own -> own.scans.stream())
              .anyMatch(
                  scan -> scan.table().equals(trial.table()) && trial.reaches(scan.columns()));
    }
  }

  /** A query's plan, with what that reads. */
  record Planned(Definition definition, List<Column> columns, List<Scan> scans) {}
}
