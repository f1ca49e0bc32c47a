package dev.sunstone.prior;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;

/**
 * How badly each unflagged value would be foretold by the others of its group. The loss is Brier's,
 * and for an ordered column its sum over thresholds, under which a near miss costs less.
 */
final class Forecast {
  private static final int THRESHOLDS = 16;

  private final int[] donors;
  private final int[] classes;
  private final boolean isOrdered;
  private final int width;

  Forecast(TableSample sample, int column) {
    this.donors = sample.donors(column).stream().toArray();
    this.isOrdered =
        sample.isOrdered(column)
            && Arrays.stream(sample.ranks(column)).anyMatch(rank -> rank > THRESHOLDS);
    this.classes = isOrdered ? sample.parts(column, THRESHOLDS) : sample.ranks(column);
    this.width = Ints.max(classes) + 1;
  }

  int[] donors() {
    return donors;
  }

  /** The loss of each of {@link #donors}. It is not a number for one that is alone in its group. */
  double[] losses(Groups groups) {
    int[] sizes = groups.sizes(donors);
    Groups alike = groups.divided(classes);
    double[] byKind = isOrdered ? ordered(groups, sizes, alike) : unordered(groups, sizes, alike);
    double[] losses = new double[donors.length];
    for (int i = 0; i < donors.length; i++) {
      double others = sizes[groups.of(donors[i])] - 1;
      losses[i] = byKind[alike.of(donors[i])] / (others * others);
    }
    return losses;
  }

  /**
   * How many donors each group has, and by how much the sum of their {@link #losses} is below that
   * of some earlier ones. It takes much less time than the losses themselves.
   */
  @SuppressWarnings(
      "ArrayRecordComponent") // It is never compared, and a list would box each number.
  record Totals(int[] sizes, double[] savings) {}

  Totals totals(Groups groups, double[] earlier) {
    double[] savings = new double[groups.count()];
    if ((long) groups.count() * width > (long) (THRESHOLDS + 1) * classes.length) {
      double[] losses = losses(groups);
      for (int i = 0; i < donors.length; i++) {
        savings[groups.of(donors[i])] += earlier[i] - losses[i];
      }
      return new Totals(groups.sizes(donors), savings);
    }
    int[] sizes = new int[groups.count()];
    int[] counts = new int[groups.count() * width];
    for (int i = 0; i < donors.length; i++) {
      int group = groups.of(donors[i]);
      sizes[group]++;
      savings[group] += earlier[i];
      counts[group * width + classes[donors[i]]]++;
    }
    for (int group = 0; group < sizes.length; group++) {
      long size = sizes[group];
      if (size > 1) {
        savings[group] -=
            (double) size * disagreeing(counts, group * width, size) / ((size - 1) * (size - 1));
      }
    }
    return new Totals(sizes, savings);
  }

  /** The pairs of a group's rows that each class, or each threshold, sets apart. */
  private long disagreeing(int[] counts, int first, long size) {
    long pairs = 0;
    long below = 0;
    for (int i = first; i < first + width; i++) {
      below = isOrdered ? below + counts[i] : counts[i];
      pairs += below * (size - below);
    }
    return pairs;
  }

  /** With n rows in the group, c in each class and o in the row's own: sum(c^2) - 2 n o + n^2. */
  private double[] unordered(Groups groups, int[] sizes, Groups alike) {
    int[] counts = alike.sizes(donors);
    double[] squares = new double[groups.count()];
    for (int row : donors) {
      squares[groups.of(row)] += counts[alike.of(row)];
    }
    double[] losses = new double[alike.count()];
    for (int row : donors) {
      double size = sizes[groups.of(row)];
      losses[alike.of(row)] = squares[groups.of(row)] + size * (size - 2.0 * counts[alike.of(row)]);
    }
    return losses;
  }

  /** At each threshold, the square of the number of rows on its other side. */
  private double[] ordered(Groups groups, int[] sizes, Groups alike) {

    int[] counts = new int[groups.count() * width];
    for (int row : donors) {
      counts[groups.of(row) * width + classes[row]]++;
    }
    double[] losses = new double[alike.count()];
    BitSet done = new BitSet();
    for (int row : donors) {
      if (!done.get(alike.of(row))) {
        done.set(alike.of(row));
        int group = groups.of(row);
        double below = 0;
        for (int threshold = 0; threshold < width; threshold++) {
          below += counts[group * width + threshold];
          double across = threshold < classes[row] ? below : sizes[group] - below;
          losses[alike.of(row)] += across * across;
        }
      }
    }
    return losses;
  }
}
