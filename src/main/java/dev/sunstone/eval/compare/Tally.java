package dev.sunstone.eval.compare;

import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What comparing the observed result with some references found.
 *
 * @param worlds the counts against each reference
 * @param cells for each column, its errors summed over the references
 * @param doubtfulPairs whether rows under one key might have been paired better within a tolerance
 */
public record Tally(long rows, List<Counts> worlds, List<CellErrors> cells, boolean doubtfulPairs) {
  /** The tally of rows that are right in every world. */
  public static Tally allSimilar(long rows, int worlds, List<CellErrors> cells) {
    return new Tally(rows, Collections.nCopies(worlds, new Counts(rows, 0, 0, 0)), cells, false);
  }

  /** This and the tally of further worlds. */
  public Tally and(Tally more) {
    return new Tally(
        rows,
        Sql.concat(worlds, more.worlds),
        IntStream.range(0, cells.size())
            .mapToObj(i -> cells.get(i).plus(more.cells.get(i)))
            .toList(),
        doubtfulPairs || more.doubtfulPairs);
  }

  public Counts mean() {
    return Counts.mean(worlds);
  }
}
