package dev.sunstone.analysis.verify;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Keys;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an estimate lets a producer promise: the low ends of its intervals. */
public record Guarantees(Assessment estimate, List<OfPort> ports) {
  /**
   * One port's. A share is null where there are no rows to have one.
   *
   * @param key the columns that tell today's rows apart and are never NULL, if its key does that
   * @param complete the least share of the true rows that are there
   * @param genuine the least share of its rows that should be there
   */
  public record OfPort(
      String name,
      List<Column> columns,
      List<Integer> key,
      Measurement measurement,
      @Nullable Double quality,
      @Nullable Double complete,
      @Nullable Double genuine) {}

  public static OfPort of(EstimatedPort port) {
    Measurement measured = port.measurement();
    if (measured.worlds().size() < Interval.FEWEST_WORLDS) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "a guarantee needs an interval, and so "
              + Interval.FEWEST_WORLDS
              + " worlds or more. Raise --worlds, or use --method rerun.",
          null);
    }
    return new OfPort(
        port.query().name(),
        port.shape().columns(),
        keyHolds(port) ? port.shape().key() : List.of(),
        measured,
        least(measured, Counts::quality),
        least(measured, counts -> share(counts.found(), counts.missed())),
        least(measured, counts -> share(counts.found(), counts.extra())));
  }

  private static @Nullable Double share(double good, double bad) {
    return good + bad == 0 ? null : good / (good + bad);
  }

  /**
   * The interval takes a bell curve. A rare, large loss lies below it, so the worlds' own 2.5th
   * percentile counts too.
   */
  private static @Nullable Double least(
      Measurement measured, Function<Counts, @Nullable Double> share) {
    List<Double> byWorld =
        measured.worlds().stream()
            .flatMap(world -> Stream.ofNullable(share.apply(world)))
            .sorted()
            .toList();
    Interval interval =
        Interval.around(share.apply(measured.counts()), byWorld, measured.unreviewed());
    return interval == null ? null : Math.min(interval.low(), byWorld.get(byWorld.size() / 40));
  }

  private static boolean keyHolds(EstimatedPort port) {
    return Keys.hold(port.run().engine(), port.query().ownRows(), port.shape().key());
  }
}
