package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import dev.sunstone.eval.compare.Counts;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The paper's formula 2: the weighted mean over the ports that have a quality. */
public final class ProductQuality {
  private ProductQuality() {}

  /** Null if a port failed or one that counts is in doubt: the others' mean would pass for it. */
  public static @Nullable Double of(List<PortResult> ports) {
    return isInDoubt(ports)
        ? null
        : mean(ports, port -> requireNonNull(port.measurement()).counts());
  }

  /** A port with no weight is under no gate but its own, however damaged it may be. */
  static boolean isInDoubt(List<PortResult> ports) {
    boolean countAlike = ports.stream().allMatch(port -> port.weight() == 0);
    return ports.stream().anyMatch(port -> port.isInDoubt() && (countAlike || port.weight() > 0));
  }

  /** Null unless every port has enough worlds. */
  static @Nullable Interval interval(List<PortResult> ports) {
    int worlds =
        ports.stream()
            .mapToInt(port -> port.measurement() == null ? 0 : port.measurement().worlds().size())
            .min()
            .orElse(0);
    return Interval.around(
        of(ports),
        IntStream.range(0, worlds)
            .boxed()
            .flatMap(
                world ->
                    Stream.ofNullable(
                        mean(
                            ports, port -> requireNonNull(port.measurement()).worlds().get(world))))
            .toList(),
        ports.stream()
            .flatMap(port -> Stream.ofNullable(port.measurement()))
            .mapToDouble(Measurement::unreviewed)
            .max()
            .orElse(0));
  }

  public static @Nullable Double mean(List<PortResult> ports, Function<PortResult, Counts> counts) {
    double sum = 0;
    double weights = 0;
    boolean countAlike = ports.stream().allMatch(port -> port.weight() == 0);
    for (PortResult port : ports) {
      if (port.measurement() == null) {
        return null;
      }
      Double quality = counts.apply(port).quality();
      if (quality != null) {
        double weight = countAlike ? 1 : port.weight();
        sum += weight * quality;
        weights += weight;
      }
    }
    return weights == 0 ? null : sum / weights;
  }
}
