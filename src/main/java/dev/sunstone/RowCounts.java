package dev.sunstone;

import dev.sunstone.eval.compare.Counts;

/**
 * The expected numbers of rows, which may have fractions.
 *
 * @param similar those that are right
 * @param different those that are there, with a wrong cell
 * @param missed those that are absent, and should be there
 * @param extra those that are there, and should not be
 */
public record RowCounts(double similar, double different, double missed, double extra) {
  static RowCounts of(Counts counts) {
    return new RowCounts(counts.similar(), counts.different(), counts.missed(), counts.extra());
  }
}
