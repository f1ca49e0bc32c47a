package dev.sunstone.eval.compare;

import com.google.common.collect.Lists;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/** SQL for the rows in which each reference differs from the observed result, one by one. */
public final class Differences {
  private Differences() {}

  /**
   * A query of what the row is counted under, as {@code cause}, which is given as SQL over its
   * {@code world}; the row's {@code kind} (found, missed or extra), its {@code track} with a 1 for
   * each wrong cell and else 0, its number {@code n}, and its cells as text. A missed row has the
   * reference's cells, and any other the observed ones. For each of the {@code averaged} columns
   * there follow the sum of its true values, and their number.
   */
  public static String select(
      Dialect dialect,
      Shape shape,
      Masks masks,
      String masked,
      String cause,
      List<Integer> averaged) {
    Pairing pairing = new Pairing(dialect, shape);
    List<Integer> all = Util.range(shape.columns().size());
    String pairs = pairing.everyPair(Unshared.of(dialect, masks, masked, all.size()));
    // PostgreSQL's functions take 100 arguments at most.
    String track =
        String.join(
            " || ",
            Sql.map(
                Lists.partition(all, 100),
                some ->
                    "concat("
                        + Sql.list(
                            some,
                            i ->
                                "CASE WHEN kind = 'found' AND NOT "
                                    + (shape.key().contains(i) ? "TRUE" : pairing.same(List.of(i)))
                                    + " THEN '1' ELSE '0' END")
                        + ")"));
    String cells =
        Sql.list(
            Sql.asColumns(
                Sql.map(
                    all,
                    i ->
                        dialect.text(
                            "CASE WHEN kind = 'missed' THEN %s ELSE %s END"
                                .formatted(pairing.reference(i), pairing.observed(i))))));
    String names = Sql.list(Sql.columns(all.size()));
    List<String> truths =
        Sql.map(
            averaged,
            i ->
                "CASE WHEN %s THEN %s END AS truth%d"
                    .formatted(
                        dialect.isFinite(dialect.real(pairing.reference(i))),
                        dialect.real(pairing.reference(i)),
                        i));
    List<String> sums =
        Sql.map(
            averaged,
            i ->
                "sum(n * truth%d) AS total%1$d, sum(CASE WHEN truth%1$d IS NOT NULL THEN n END) AS weight%1$d"
                    .formatted(i));
    return """
    SELECT cause, kind, track, sum(n) AS n, %s%8$s FROM (
      SELECT %s AS cause, kind, %s AS track,
            CASE kind WHEN 'found' THEN matched WHEN 'missed' THEN r - matched ELSE o - matched END AS n, %s
          FROM (SELECT *, CASE WHEN %s THEN least(o, r) ELSE 0 END AS matched FROM (%s) AS paired) AS pairs
      JOIN (VALUES ('found'), ('missed'), ('extra')) AS kinds(kind)
        ON CASE kind WHEN 'found' THEN matched > 0 AND NOT %s WHEN 'missed' THEN r > matched ELSE o > matched END) AS each_row
    GROUP BY cause, kind, track, %1$s\
    """
        .formatted(
            names,
            cause,
            track,
            cells + Sql.clause(",", truths),
            pairing.sameKey(),
            pairs,
            pairing.same(shape.values()),
            Sql.clause(",", sums));
  }

  /** The observed rows in the same form, with a cause of -1 and of the kind {@code observed}. */
  public static String observed(
      Dialect dialect, Shape shape, String masked, List<Integer> averaged) {
    List<String> names = Sql.columns(shape.columns().size());
    return "SELECT -1 AS cause, 'observed' AS kind, '%s' AS track, count(*) AS n, %s%5$s FROM (SELECT %s FROM %s WHERE (m & 1) = 1) AS each_row GROUP BY %2$s"
        .formatted(
            "0".repeat(names.size()),
            Sql.list(names),
            Sql.list(Sql.asColumns(Sql.map(names, dialect::text))),
            masked,
            Sql.clause(",", Sql.map(averaged, i -> "0 AS total%d, 0 AS weight%1$d".formatted(i))));
  }
}
