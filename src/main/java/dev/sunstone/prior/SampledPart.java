package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.sql.Sql;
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
record SampledPart(String condition, long rows) {
  private static final long LARGE_TABLE = 500_000;
  private static final long ROWS_IN_WINDOWS = 40_000;
  private static final int WINDOWS = 12;

  static SampledPart whole(LabelledTable table) {
    return new SampledPart("TRUE", table.rowCount());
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
    String name = Sql.name(table.columns().get(table.key().get(0)).name());
    double[] extent =
        engine.summarise(
            new Summary(
                List.of("count(*)", "min(" + name + ")", "max(" + name + ")"),
                table.unlabelledRows()));
    if (extent[0] < LARGE_TABLE) {
      return Optional.empty();
    }
    String condition =
        ranges(Sql.column(table.key().get(0)), extent[1], extent[2], ROWS_IN_WINDOWS / extent[0]);
    return Optional.of(new SampledPart(condition, ROWS_IN_WINDOWS));
  }

  /** Uneven gaps keep the windows from falling on the same day of each week. */
  private static String ranges(String key, double least, double most, double share) {
    double stride = (most - least) / WINDOWS;
    Random offsets = new Random(1);
    List<String> ranges = new ArrayList<>();
    for (int i = 0; i < WINDOWS; i++) {
      double start = least + stride * (i + offsets.nextDouble() * (1 - share));
      ranges.add(
          "(%s >= %s AND %1$s < %s)"
              .formatted(key, Math.round(start), Math.round(start + stride * share)));
    }
    return Sql.or(ranges);
  }
}
