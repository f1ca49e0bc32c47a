package dev.sunstone.bench;

import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Times work in a warm process. */
final class Stopwatch {
  private Stopwatch() {}

  /** Work whose time is wanted. */
  interface Work {
    void run() throws Exception;
  }

  /**
   * The median seconds of each piece of work. They take turns, so that a busy moment slows all
   * alike.
   */
  static double[] medians(int rounds, Work... all) throws Exception {
    double[][] seconds = new double[all.length][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < all.length; i++) {
        long start = System.nanoTime();
        all[i].run();
        seconds[i][round] = (System.nanoTime() - start) / 1e9;
      }
    }
    return Stream.of(seconds).mapToDouble(each -> StatUtils.percentile(each, 50)).toArray();
  }
}
