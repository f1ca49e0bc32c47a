package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import dev.sunstone.check.ReviewSummary;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.product.Tolerance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A port's numbers, and how they were found.
 *
 * @param worlds the counts in each repair, or none if nothing was sampled
 * @param sampledCells each column's errors, summed over those repairs
 * @param isReached whether any flag reaches the port
 * @param unreviewed as {@link Interval} takes it
 */
public record Measurement(
    String method,
    String reason,
    long rows,
    Counts counts,
    List<Counts> worlds,
    List<CellErrors> sampledCells,
    List<ColumnResult> columns,
    boolean isReached,
    double unreviewed) {

  /**
   * How wrong one column outside the key is.
   *
   * @param wrong the expected number of different rows in which this cell is wrong
   * @param bias the relative error with its sign, which is negative where the numbers are too low
   */
  public record ColumnResult(
      String name,
      int position,
      double wrong,
      @Nullable Double relativeError,
      @Nullable Double bias) {}

  static Measurement of(String method, String reason, Shape shape, Tally tally, boolean sampled) {
    List<ColumnResult> columns = new ArrayList<>();
    for (int column : shape.values()) {
      CellErrors sums = tally.cells().get(column);
      columns.add(
          new ColumnResult(
              shape.columns().get(column).name(),
              column,
              sums.wrong() / tally.worlds().size(),
              shape.isMeasured(column) ? sums.relativeError() : null,
              shape.isMeasured(column) ? sums.bias() : null));
    }
    return new Measurement(
        method,
        reason,
        tally.rows(),
        tally.mean(),
        sampled ? tally.worlds() : List.of(),
        sampled ? tally.cells() : List.of(),
        columns,
        true,
        0);
  }

  Measurement unreached() {
    return new Measurement(method, reason, rows, counts, worlds, sampledCells, columns, false, 0);
  }

  Measurement withWorlds(Tally sampled) {
    return new Measurement(
        method,
        reason,
        rows,
        counts,
        sampled.worlds(),
        sampled.cells(),
        columns,
        isReached,
        unreviewed);
  }

  /** The same numbers, for a port that reads these reviewed tables. */
  Measurement given(List<ReviewSummary> reviews) {
    return new Measurement(
        method,
        reason,
        rows,
        counts,
        worlds,
        sampledCells,
        columns,
        isReached,
        isReached
            ? reviews.stream().mapToDouble(ReviewSummary::unreviewedShare).max().orElse(0)
            : 0);
  }

  /** The numeric columns that are off, the furthest first. */
  public List<ColumnResult> figuresOff() {
    return columns.stream()
        .filter(
            column ->
                Objects.requireNonNullElse(column.relativeError(), 0.0) > Tolerance.FLOAT_NOISE)
        .sorted(Comparator.comparingDouble(column -> -requireNonNull(column.relativeError())))
        .toList();
  }

  public @Nullable Interval interval() {
    return Interval.around(
        counts.quality(),
        worlds.stream().flatMap(world -> Stream.ofNullable(world.quality())).toList(),
        unreviewed);
  }
}
