package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A port's numbers, and how they were found.
 *
 * @param worlds the counts in each repair, or none if nothing was sampled
 */
public record Measurement(
    String method,
    String reason,
    long rows,
    Counts counts,
    List<Counts> worlds,
    List<ColumnResult> columns) {

  /**
   * How wrong one column outside the key is.
   *
   * @param wrong the expected number of different rows in which this cell is wrong
   */
  public record ColumnResult(String name, double wrong, @Nullable Double relativeError) {}

  static Measurement of(String method, String reason, Shape shape, Tally tally, boolean sampled) {
    List<ColumnResult> columns = new ArrayList<>();
    for (int column : shape.values()) {
      CellErrors sums = tally.cells().get(column);
      columns.add(
          new ColumnResult(
              shape.columns().get(column).name(),
              sums.wrong() / tally.worlds().size(),
              shape.isMeasured(column) ? sums.relativeError() : null));
    }
    return new Measurement(
        method, reason, tally.rows(), tally.mean(), sampled ? tally.worlds() : List.of(), columns);
  }

  Measurement withWorlds(List<Counts> sampled) {
    return new Measurement(method, reason, rows, counts, sampled, columns);
  }

  public @Nullable Interval interval() {
    return Interval.around(
        counts.quality(),
        worlds.stream().flatMap(world -> Stream.ofNullable(world.quality())).toList());
  }
}
