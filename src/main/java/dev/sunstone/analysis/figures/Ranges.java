package dev.sunstone.analysis.figures;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mean of each figure's values, and the range that holds one more 95 times in 100.
 *
 * <p>A further value is as likely to fall in any of the n + 1 gaps that n values leave, however
 * skewed they are. So from 39 values on, the range runs between their ranks (n + 1) / 40 from each
 * end. Fewer have no such ranks, and take Student's interval, as a quality does.
 */
record Ranges(Dialect dialect, List<String> key) {
  private static final int FEWEST_FOR_RANKS = 39;

  /**
   * Takes a query of the key, a column's {@code place}, a value {@code v} and its {@code weight},
   * and gives {@code expected}, {@code low} and {@code high} for each key and place.
   */
  String of(String values) {
    String figure = Sql.list(Sql.concat(key, "place"));
    // Values are taken from the least, so that a figure which never changes has no rounding in it.
    String ranked =
        """
        SELECT *, sum(weight) OVER (PARTITION BY %1$s ORDER BY v ROWS UNBOUNDED PRECEDING) AS upto,
          sum(weight) OVER (PARTITION BY %1$s) AS n, min(v) OVER (PARTITION BY %1$s) AS base
        FROM (SELECT %1$s, v, %3$s AS weight FROM (%2$s) AS drawn WHERE v IS NOT NULL AND weight > 0) AS counted\
        """
            .formatted(figure, values, dialect.real("weight"));
    String summed =
        """
        SELECT %1$s, n, base, sum(weight * (v - base)) / n AS above, sum(weight * (v - base) * (v - base)) AS squares,
          max(v) AS top, %3$s AS low_rank, %4$s AS high_rank
        FROM (%2$s) AS ranked GROUP BY %1$s, n, base\
        """
            .formatted(figure, ranked, atRank("(n + 1) / 40"), atRank("39 * (n + 1) / 40"));
    String half = "%s * sqrt(greatest(0, squares - n * above * above))".formatted(student());
    return """
    SELECT %1$s, base + above AS expected,
      CASE WHEN n >= %3$d THEN base + least(low_rank, above)
        WHEN n >= %4$d THEN CASE WHEN base >= 0 AND base + above < %5$s THEN 0 ELSE base + above - %5$s END END AS low,
      CASE WHEN n >= %3$d THEN base + greatest(high_rank, above)
        WHEN n >= %4$d THEN CASE WHEN top <= 0 AND base + above + %5$s > 0 THEN 0 ELSE base + above + %5$s END END AS high
    FROM (%2$s) AS summed\
    """
        .formatted(figure, summed, FEWEST_FOR_RANKS, Interval.FEWEST_WORLDS, half);
  }

  /**
   * How far above the least value a rank lies. One with a fraction lies between its two neighbours.
   */
  private static String atRank(String rank) {
    return "sum((v - base) * greatest(0, least(upto + 1, %1$s + 1) - greatest(upto - weight + 1, %1$s)))"
        .formatted(rank);
  }

  /** What turns the root of n values' squared deviations into half the interval. */
  private String student() {
    return IntStream.range(Interval.FEWEST_WORLDS, FEWEST_FOR_RANKS)
        .mapToObj(n -> " WHEN " + n + " THEN " + Interval.reach(n) / Math.sqrt(n - 1.0))
        .collect(joining("", "CASE n", " END"));
  }
}
