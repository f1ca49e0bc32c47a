package dev.sunstone.prior;

import dev.sunstone.check.ColumnHabits;
import dev.sunstone.sql.Relation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a column's {@link ColumnHabits} from the table's sample. */
record Habits(TableSample sample, int column) {
  /**
   * A dependency must hold in this share of the rows, and mend half of what a blind guess gets
   * wrong.
   */
  private static final double HOLDS = 0.8;

  private static final int FEWEST_PAIRS = 20;

  /** Takes the determinants that a check declares, which need no evidence. */
  ColumnHabits with(Relation donors, List<Integer> declared) {
    int[] counts = new int[sample.values(column) + 1];
    Arrays.stream(sample.ranks(column)).forEach(rank -> counts[rank]++);
    double cells = Math.max(1, sample.ranks(column).length - counts[0]);
    double blind = Arrays.stream(counts).skip(1).max().orElse(0) / cells;
    return new ColumnHabits(
        donors,
        sample.values(column),
        sample.values(column) / cells,
        Arrays.stream(counts).skip(1).filter(count -> count == 1).count() / cells,
        declared.isEmpty() ? determinant(Math.max(HOLDS, (1 + blind) / 2)) : declared);
  }

  private List<Integer> determinant(double least) {
    List<Integer> best = List.of();
    double most = least;
    for (int other : sample.columns()) {
      double agreement = other == column ? 0 : agreement(other);
      if (agreement > most) {
        most = agreement;
        best = List.of(other);
      }
    }
    return best;
  }

  /**
   * The share of the rows that have their group's commonest value. Each group's first is left out,
   * since it always could.
   */
  private double agreement(int other) {
    int[] by = sample.ranks(other);
    int[] own = sample.ranks(column);
    int[] rows =
        IntStream.range(0, own.length).filter(row -> by[row] > 0 && own[row] > 0).toArray();
    Groups groups = Groups.whole(own.length).divided(by);
    Groups alike = groups.divided(own);
    int[] sizes = alike.sizes(rows);
    int[] commonest = new int[groups.count()];
    for (int row : rows) {
      commonest[groups.of(row)] = Math.max(commonest[groups.of(row)], sizes[alike.of(row)]);
    }
    long firsts = Arrays.stream(commonest).filter(size -> size > 0).count();
    long later = rows.length - firsts;
    return later < Math.max(FEWEST_PAIRS, rows.length / 4)
        ? 0
        : (double) (Arrays.stream(commonest).sum() - firsts) / later;
  }
}
