package dev.sunstone.app.monitor;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sunstone.product.Tolerance;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A series as one line of bars, from its least value to its largest. */
final class Sparkline {
  private static final int MOST_BARS = 72;
  private static final String BARS = "▁▂▃▄▅▆▇█";

  private Sparkline() {}

  /** Where values share a bar, it shows the {@code worst} of them. */
  static String of(List<Double> values, ToDoubleFunction<List<Double>> worst) {
    double least = Collections.min(values);
    double range = Collections.max(values) - least;
    return Lists.partition(values, (values.size() + MOST_BARS - 1) / MOST_BARS).stream()
        .map(
            some -> range < Tolerance.FLOAT_NOISE ? 1 : (worst.applyAsDouble(some) - least) / range)
        .map(height -> String.valueOf(BARS.charAt((int) Math.round(height * (BARS.length() - 1)))))
        .collect(joining());
  }
}
