package dev.sunstone.analysis.assess;

import dev.sunstone.analysis.placement.Moved;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Warnings;
import java.util.Optional;

/**
 * Warns of checks that look at nothing, or that flag so much that they are likelier wrong than the
 * data.
 */
final class WeakChecks {
  private static final double MOSTLY = 0.5;

  private WeakChecks() {}

  static void warn(Run run) {
    Warnings warnings = run.warnings();
    if (run.checks().stream().allMatch(check -> check.countOrEstimate().isEmpty())
        && run.placement().staying().isEmpty()
        && run.placement().leftOut().binding().isEmpty()) {
      warnings.add(
          "no-checks",
          "The product has no checks, so nothing is flagged and every port looks perfect. Add"
              + (run.product().dbt() == null
                  ? " `checks` under `inputs`."
                  : " tests to the dbt project."));
    }
    for (TableCheck check : run.checks()) {
      Optional<Moved> origin = run.placement().originOf(check);
      if (check.looksAtNothing()
          && origin.filter(Moved::isScopedByPort).isEmpty()
          && !isOfDbt(run, check)) {
        warnings.add(
            "idle-check",
            "Check "
                + check.name()
                + " looks at no row, and so vouches for nothing. Is its `where` right?");
      } else if (check.flagged() > 0 && check.isOfNestedField()) {
        warnings.add(
            "field-flags-cell",
            "Check "
                + check.name()
                + " flags the whole cell that holds its field, so a port that reads another field"
                + " of it counts as damaged too.");
      } else if (check.type().equals("spurious")
          && check.flagged() > MOSTLY * check.table().rowCount()) {
        warnings.add(
            "mostly-flagged",
            "Check %s calls %s of the rows spurious. Is its `where` right?"
                .formatted(
                    check.name(),
                    Numbers.percent((double) check.flagged() / check.table().rowCount())));
      }
    }
    for (LabelledTable table : run.labels().inputs()) {
      if (!table.isPort()
          && table.missedRows().count() == 0
          && table.tableChecks().stream()
              .noneMatch(check -> check.type().equals("missing") && check.subject().isEmpty())
          && table.tableChecks().stream()
              .anyMatch(check -> !check.isImplied() && !isOfDbt(run, check))
          && table.rowCount() == 0) {
        warnings.add(
            "idle-check",
            "Table "
                + table
                + " has no rows, so its checks vouch for nothing. If it should have some, add a"
                + " `missing` check.");
      }
      for (int column = 0; column < table.columns().size(); column++) {
        long flagged = table.flaggedCells(column);
        // A value that a check states owes nothing to the other cells.
        if (flagged > MOSTLY * table.rowCount() && table.repaired(column).statedAt().isEmpty()) {
          warnings.add(
              "mostly-flagged",
              "%s of %s is flagged, so the few other cells say little about its true values. Is the check right?"
                  .formatted(
                      Numbers.percent((double) flagged / table.rowCount()),
                      new InputColumn(table, column)));
        }
      }
    }
  }

  /** A test's `where` often leaves no row, as on a day with no refunds, and dbt passes it. */
  private static boolean isOfDbt(Run run, TableCheck check) {
    return run.product().dbt() != null && check.place().line() == 0;
  }
}
