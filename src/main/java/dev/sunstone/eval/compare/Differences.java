package dev.sunstone.eval.compare;

import com.google.common.collect.Lists;
import dev.sunstone.connector.Dialect;
import dev.sunstone.syntax.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/** SQL for the rows in which each reference differs from the observed result, one by one. */
public final class Differences {
  private Differences() {}

  /**
   * A query of the {@code world}, the row's {@code kind} (found, missed or extra), its {@code
   * track} with a 1 for each wrong cell and else 0, its number {@code n}, and its cells as text. A
   * missed row has the reference's cells, and any other the observed ones.
   */
  public static String select(Dialect dialect, Shape shape, Masks masks, String masked) {
    Pairing pairing = new Pairing(dialect, shape);
    List<Integer> all = Util.range(shape.columns().size());
    String pairs =
        pairing.oneByOne(
            WorldPair.unshared(dialect, masked, all.size(), masks, WorldPair.all(masks)));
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
    return """
    SELECT world, kind, track, count(*) AS n, %s FROM (
      SELECT world, kind, %s AS track, %s
      FROM (SELECT *, CASE WHEN %s THEN least(o, r) ELSE 0 END AS matched FROM (%s) AS paired) AS pairs
      JOIN (VALUES ('found'), ('missed'), ('extra')) AS kinds(kind)
        ON CASE kind WHEN 'found' THEN matched > 0 AND NOT %s WHEN 'missed' THEN r > matched ELSE o > matched END) AS each_row
    GROUP BY world, kind, track, %1$s\
    """
        .formatted(names, track, cells, pairing.sameKey(), pairs, pairing.same(shape.values()));
  }

  /** The observed rows in the same form, as world 0 and of the kind {@code observed}. */
  public static String observed(Dialect dialect, Shape shape, String masked) {
    List<String> names = Sql.columns(shape.columns().size());
    return "SELECT 0 AS world, 'observed' AS kind, '%s' AS track, count(*) AS n, %s FROM (SELECT %s FROM %s WHERE (m & 1) = 1) AS each_row GROUP BY %2$s"
        .formatted(
            "0".repeat(names.size()),
            Sql.list(names),
            Sql.list(Sql.asColumns(Sql.map(names, dialect::text))),
            masked);
  }
}
