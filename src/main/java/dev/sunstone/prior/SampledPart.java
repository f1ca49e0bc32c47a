package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * The part of a table from which its sample is taken.
 *
 * @param condition holds on the part's labelled rows
 * @param rows how many it has, or should have if the key is evenly spread
 */
record SampledPart(Expr condition, long rows) {
  private static final long LARGE_TABLE = 500_000;
  private static final long ROWS_IN_WINDOWS = 40_000;
  private static final int WINDOWS = 12;

  static SampledPart whole(LabelledTable table) {
    return new SampledPart(TRUE, table.rowCount());
  }

  /**
   * Short ranges of a large table's key, spread over all of it. A table is mostly stored in that
   * order, and then the embedded engine skips the rest unread.
   */
  static Optional<SampledPart> windows(LabelledTable table) {
    Engine engine = table.engine();
    if (!engine.keepsRowOrder()
        || table.key().isEmpty()
        || !table.columns().get(table.key().get(0)).type().sql().matches("INTEGER|BIGINT")) {
      return Optional.empty();
    }
    Expr key = table.table().cell(table.key().get(0));
    double[] extent =
        engine.summarise(select(count(), min(key), max(key)).from(table.unlabelledRows()));
    if (extent[0] < LARGE_TABLE) {
      return Optional.empty();
    }
    Expr condition =
        ranges(col(table.key().get(0)), extent[1], extent[2], ROWS_IN_WINDOWS / extent[0]);
    return Optional.of(new SampledPart(condition, ROWS_IN_WINDOWS));
  }

  /** Uneven gaps keep the windows from falling on the same day of each week. */
  private static Expr ranges(Expr key, double least, double most, double share) {
    double stride = (most - least) / WINDOWS;
    Random offsets = new Random(1);
    List<Expr> ranges = new ArrayList<>();
    for (int i = 0; i < WINDOWS; i++) {
      double start = least + stride * (i + offsets.nextDouble() * (1 - share));
      ranges.add(
          and(key.ge(lit(Math.round(start))), key.lt(lit(Math.round(start + stride * share)))));
    }
    return or(list(ranges));
  }
}
