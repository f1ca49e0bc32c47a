package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.selectAll;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Doubt;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Flags on a generated cell, which is wrong only if one of its parts is. */
final class GeneratedFlags {
  private GeneratedFlags() {}

  /** A plan that reads only the parts would seem to have no damage at all. */
  static Stream<Doubt> beside(TrackedRel plan) {
    List<Doubt> doubts = new ArrayList<>();
    for (Scan scan : plan.nodes(Scan.class)) {
      LabelledTable table = scan.table();
      for (TableCheck check : table.tableChecks()) {
        for (int column : check.columns()) {
          InputColumn flagged = new InputColumn(table, column);
          List<Integer> parts = GeneratedColumns.madeFrom(table.table(), column);
          if (!Collections.disjoint(parts, scan.columns())
              && check.flagged() > 0
              && !reads(plan, flagged)
              && occursUnflagged(table, check.failed(), parts)) {
            doubts.add(doubt(check, flagged, parts));
          }
        }
      }
    }
    return doubts.stream();
  }

  private static boolean reads(TrackedRel plan, InputColumn column) {
    return Stream.concat(
            plan.attributes().stream(),
            plan.nodes().flatMap(node -> node.decidingAttributes().stream()))
        .anyMatch(attribute -> attribute.sources().contains(column));
  }

  private static Doubt doubt(TableCheck check, InputColumn flagged, List<Integer> parts) {
    List<String> names = Sql.map(parts, part -> new InputColumn(check.table(), part).name());
    return new Doubt(
        "generated-cell-flagged",
        "check %s flags %s, where the wrong cell may be in %s. It is generated, so put the check on the column that is at fault."
            .formatted(check.name(), flagged, String.join(" or ", names)));
  }

  /** Whether some row meets the condition and has no flag in any of these columns. */
  static boolean occursUnflagged(LabelledTable table, Expr condition, List<Integer> columns) {
    Expr isFlagged = or(each(columns, table::flag));
    return table.engine().exists(selectAll(table.rows()).where(condition, not(isFlagged)));
  }
}
