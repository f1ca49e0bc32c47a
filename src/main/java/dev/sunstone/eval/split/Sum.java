package dev.sunstone.eval.split;

import java.util.stream.Stream;

/**
 * A sum that carries its rounding error along, so that the order of the tuples does not show in it.
 */
final class Sum {
  private double rounded;
  private double lost;

  void add(double term) {
    double next = rounded + term;
    double taken = next - rounded;
    lost += (rounded - (next - taken)) + (term - taken);
    rounded = next;
  }

  double value() {
    return Double.isFinite(rounded) ? rounded + lost : rounded;
  }

  static Sum[] several(int count) {
    return Stream.generate(Sum::new).limit(count).toArray(Sum[]::new);
  }
}
