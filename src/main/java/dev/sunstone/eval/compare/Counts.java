package dev.sunstone.eval.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The four counts: exact for one world, or expected over many. */
public record Counts(double similar, double different, double missed, double extra) {
  public static final Counts ZERO = new Counts(0, 0, 0, 0);

  public static Counts mean(List<Counts> worlds) {
    Counts sum = worlds.stream().reduce(ZERO, Counts::plus);
    int n = worlds.size();
    return new Counts(sum.similar / n, sum.different / n, sum.missed / n, sum.extra / n);
  }

  public Counts plus(Counts other) {
    return new Counts(
        similar + other.similar,
        different + other.different,
        missed + other.missed,
        extra + other.extra);
  }

  /** The counts of a Cartesian product of independent inputs: the paper's Table V. */
  public Counts times(Counts other) {
    double found = found() * other.found();
    return new Counts(
        similar * other.similar,
        found - similar * other.similar,
        missed * other.missed + missed * other.found() + found() * other.missed,
        extra * other.extra + extra * other.found() + found() * other.extra);
  }

  /** The rows that are in both the observed result and the reference. */
  public double found() {
    return similar + different;
  }

  public double observed() {
    return similar + different + extra;
  }

  /** The paper's formula 1. It is null when there are no rows at all. */
  public @Nullable Double quality() {
    double all = observed() + missed;
    return all == 0 ? null : similar / all;
  }
}
