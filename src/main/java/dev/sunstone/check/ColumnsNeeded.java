package dev.sunstone.check;

import dev.sunstone.sql.Dsl;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.util.Util;

/** Which of a table's columns a run needs, so that a copy can leave the others behind. */
public final class ColumnsNeeded {
  private ColumnsNeeded() {}

  /** Those of the checks, the draws and the announced readers. */
  public static Set<Integer> of(LabelledTable table) {
    List<Integer> all = Util.range(table.columns().size());
    if (needsWholeRows(table, all)) {
      return Set.copyOf(all);
    }
    RowTests tests = table.tests();
    Set<Integer> read = new HashSet<>(table.expectedColumns());
    read.addAll(table.key());
    for (TableCheck check : table.tableChecks()) {
      read.addAll(tests.columnsOf(check.index()));
      check
          .bound()
          .shouldBe()
          .ifPresent(sql -> read.addAll(tests.columnsIn(Dsl.user(sql.value()))));
    }
    all.forEach(column -> read.addAll(table.prior().declaredColumns(column)));
    return read;
  }

  /** With no enforced key a row is identified by all its cells, and any may be a predictor. */
  private static boolean needsWholeRows(LabelledTable table, List<Integer> all) {
    return table.missedRows().arePossible()
        || (!table.checks().isEmpty()
            && (!table.identity().keyIsEnforced()
                || all.stream().anyMatch(table.prior()::isLearned)
                || table.checks().stream().anyMatch(check -> check.kind() != BoundCheck.Kind.ROW)));
  }
}
