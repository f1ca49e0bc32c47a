package dev.sunstone.prior;

import com.google.common.primitives.Ints;
import java.util.Arrays;

/** A division of a sample's rows: each row's group, numbered from 0 up to {@code count}. */
final class Groups {
  private final int[] of;
  private final int count;

  private Groups(int[] of, int count) {
    this.of = of;
    this.count = count;
  }

  static Groups whole(int rows) {
    return new Groups(new int[rows], 1);
  }

  int of(int row) {
    return of[row];
  }

  int count() {
    return count;
  }

  /**
   * The groups in which the rows also agree on these codes, none of which is negative. Some may be
   * empty.
   */
  Groups divided(int[] codes) {
    return divided(codes, Ints.max(codes));
  }

  /** The same, given a number that no code is above. */
  Groups divided(int[] codes, int most) {
    if (count == 1) {
      return new Groups(codes, most + 1);
    }
    // A counting sort brings each code's rows together, which spares hashing the pairs.
    int[] next = new int[most + 2];
    for (int code : codes) {
      next[code + 1]++;
    }
    Arrays.parallelPrefix(next, Integer::sum);
    int[] byCode = new int[of.length];
    for (int row = 0; row < of.length; row++) {
      byCode[next[codes[row]]++] = row;
    }
    int[] lastCode = new int[count];
    Arrays.fill(lastCode, -1);
    int[] child = new int[count];
    int[] divided = new int[of.length];
    int children = 0;
    for (int row : byCode) {
      if (lastCode[of[row]] != codes[row]) {
        lastCode[of[row]] = codes[row];
        child[of[row]] = children++;
      }
      divided[row] = child[of[row]];
    }
    return new Groups(divided, children);
  }

  /** How many of these rows each group has. */
  int[] sizes(int[] rows) {
    int[] sizes = new int[count];
    for (int row : rows) {
      sizes[of[row]]++;
    }
    return sizes;
  }
}
