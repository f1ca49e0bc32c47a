package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import dev.sunstone.check.ReviewSummary;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.problem.Doubt;
import dev.sunstone.product.Tolerance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A port's numbers, and how they were found.
 *
 * @param worlds the counts in each repair, or none if nothing was sampled
 * @param sampledCells each column's errors, summed over those repairs
 * @param isReached whether any flag reaches the port
 * @param unreviewed as {@link Interval} takes it
 * @param doubts if there are any, the counts are only of the damage that could be followed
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
    double unreviewed,
    List<Doubt> doubts,
    Grounds grounds) {
  /**
   * How wrong one column outside the key is.
   *
   * @param wrong the expected number of different rows in which this cell is wrong
   * @param errors their expected sums, if it has figures and they are known
   * @param isUnknown whether it has figures whose true values nothing tells
   */
  public record ColumnResult(
      String name,
      int position,
      Scale scale,
      double wrong,
      @Nullable CellErrors errors,
      boolean isUnknown) {
    public @Nullable Double relativeError() {
      return errors == null ? null : errors.relativeError();
    }

    /** The relative error with its sign, which is negative where the numbers are too low. */
    public @Nullable Double bias() {
      return errors == null ? null : errors.bias();
    }

    /** A column that should be all zeros has no relative error, and passes only if it is right. */
    public boolean exceeds(double maxError) {
      Double relative = relativeError();
      return relative != null
          ? relative > maxError + Tolerance.FLOAT_NOISE
          : errors == null || errors.difference() != 0;
    }
  }

  static Measurement of(String method, String reason, Shape shape, Tally tally, boolean sampled) {
    List<ColumnResult> columns = new ArrayList<>();
    for (int column : shape.values()) {
      CellErrors mean = tally.cells().get(column).over(tally.worlds().size());
      columns.add(
          new ColumnResult(
              shape.columns().get(column).name(),
              column,
              Scale.of(
                  shape,
                  column,
                  mean.magnitude()
                      / Math.max(
                          1,
                          tally.mean().observed() - tally.mean().extra() + tally.mean().missed())),
              mean.wrong(),
              shape.isMeasured(column) ? mean : null,
              false));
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
        0,
        List.of(),
        Grounds.NONE);
  }

  Measurement unreached() {
    return new Measurement(
        method, reason, rows, counts, worlds, sampledCells, columns, false, 0, doubts, grounds);
  }

  /** In doubt, no column's error is known. */
  Measurement doubted(List<Doubt> all) {
    return with(all, grounds, column -> !all.isEmpty());
  }

  /** Takes the columns that have unknown figures. */
  Measurement on(Grounds found, Set<Integer> unknown) {
    return with(doubts, found, unknown::contains);
  }

  private Measurement with(List<Doubt> all, Grounds found, Predicate<Integer> isUnknown) {
    List<ColumnResult> known =
        columns.stream()
            .map(
                own ->
                    own.errors != null && isUnknown.test(own.position)
                        ? new ColumnResult(own.name, own.position, own.scale, own.wrong, null, true)
                        : own)
            .toList();
    return new Measurement(
        method,
        reason,
        rows,
        counts,
        worlds,
        sampledCells,
        known,
        isReached,
        unreviewed,
        all,
        found);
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
        unreviewed,
        doubts,
        grounds);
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
            : 0,
        doubts,
        grounds);
  }

  /** The columns of this scale whose figures are off, the furthest first. */
  public List<ColumnResult> off(Scale scale) {
    return columns.stream()
        .filter(column -> column.scale == scale)
        .filter(
            column ->
                Objects.requireNonNullElse(column.relativeError(), 0.0) > Tolerance.FLOAT_NOISE)
        .sorted(Comparator.comparingDouble(column -> -requireNonNull(column.relativeError())))
        .toList();
  }

  /** Null if it has no rows, or is in doubt. */
  public @Nullable Double quality() {
    return doubts.isEmpty() ? counts.quality() : null;
  }

  public @Nullable Interval interval() {
    return Interval.around(
        quality(),
        worlds.stream().flatMap(world -> Stream.ofNullable(world.quality())).toList(),
        unreviewed);
  }
}
