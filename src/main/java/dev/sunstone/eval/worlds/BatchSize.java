package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.CheckCount;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Exprs;

/** How many worlds of a plan one statement takes. */
final class BatchSize {
  /**
   * A window copies each partition that a flag touches once for each world, and sorts the copies.
   */
  private static final long MOST_COPIES = 4_000_000;

  /** A scan copies each flagged row for each world, and those copies are stored and hashed. */
  private static final long MOST_CELLS = 20_000_000;

  /** Each batch reads the whole table, which is little beside so many times as many copies. */
  private static final int COPIES_OF_A_TABLE = 16;

  private BatchSize() {}

  /** The most worlds in which every flagged row is repaired. */
  static int ofWholeRepairs(TrackedRel plan) {
    long most = Masks.MOST;
    for (Scan scan : plan.nodes(Scan.class).stream().filter(Scan::isReached).toList()) {
      long rows = scan.table().rowCount();
      long flagged = Math.max(1, Math.min(rows, flaggedRows(scan.table())));
      long copies = Math.max(MOST_CELLS / Math.max(1, scan.width()), COPIES_OF_A_TABLE * rows);
      most = Math.min(most, copies / flagged);
    }
    return (int) most;
  }

  static int of(Engine engine, TrackedRel plan, int worlds) {
    int most =
        plan.nodes(Opaque.class).stream().anyMatch(Opaque::isReached)
            ? engine.mostRerunsAtOnce().orElse(Masks.MOST)
            : Masks.MOST;
    for (Windowing window : plan.nodes(Windowing.class)) {
      if (window.isReached() && Math.min(most, worlds) * window.mostInputRows() > MOST_COPIES) {
        most = (int) Math.min(most, Math.max(1, MOST_COPIES / (1 + touchedRows(engine, window))));
      }
    }
    return most;
  }

  /** An estimate, for flags that each fall in a partition of their own. */
  private static long touchedRows(Engine engine, Windowing window) {
    WindowGroup group = WindowGroup.endingIn(window);
    Exprs keys = each(group.commonKeys(), new ExpressionSql(engine.dialect(), Dsl::col)::of);
    double[] sizes =
        engine.summarise(
            select(count(), countDistinct(keys.isEmpty() ? lit(0) : hash(keys)))
                .from(Lowering.observed(engine, group.input())));
    long flags =
        window.nodes(Scan.class).stream()
            .filter(Scan::isReached)
            .mapToLong(scan -> flaggedRows(scan.table()))
            .sum();
    return Math.round(sizes[0] * Math.min(1, flags / Math.max(1, sizes[1])));
  }

  /** At least as many as the rows that have a flag or are missed. */
  private static long flaggedRows(LabelledTable table) {
    return table.missedRows().count()
        + table.checkCounts().stream()
            .filter(count -> count.missingFrom() == null)
            .mapToLong(CheckCount::flagged)
            .sum();
  }
}
