package dev.sunstone.worlds;

import dev.sunstone.label.TrueValues;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Dialect;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.util.Locale;

/**
 * The tables from which one column's values are drawn.
 *
 * <p>Each distribution's weights lie end to end on a line, and a draw is a position on it that
 * skips the cell's own value. The line is cut into as many buckets as it has values, so that a hash
 * join finds the value at a position. The heaviest value comes last and gets no more than two
 * buckets, or it would crowd all the others into one.
 */
final class Lottery {
  private final String tickets;
  private final String buckets;

  Lottery(Engine engine, InputColumn column, long seed) {
    TrueValues values = column.table().trueValues(column.position());
    String line =
        engine.store(
            """
            WITH lines AS (
              SELECT *, CAST(sum(kinds + 1) OVER (ORDER BY distribution) - kinds - 1 AS BIGINT) AS base
              FROM (
                SELECT distribution, count(*) AS kinds, CAST(sum(weight) AS BIGINT) AS total,
                  CAST(%2$s + 1 AS BIGINT) AS span
                FROM %1$s GROUP BY distribution))
            SELECT w.*, kinds, total, span, base,
              CAST(sum(weight) OVER (PARTITION BY w.distribution ORDER BY weight, v ROWS UNBOUNDED PRECEDING) - weight AS BIGINT) AS start
            FROM %1$s AS w JOIN lines ON lines.distribution = w.distribution\
            """
                .formatted(
                    values.weights(),
                    Dialect.wholeDivision("(sum(weight) - max(weight))", "count(*)")));
    buckets =
        engine.store(
            "SELECT %s AS bucket, start, start + weight AS stop, v FROM %s"
                .formatted(
                    Dialect.eachOf(bucket("start", "", ""), bucket("(start + weight - 1)", "", "")),
                    line));
    String name = (column.table().table().name() + "." + column.name()).toLowerCase(Locale.ROOT);
    tickets =
        engine.store(
            """
            SELECT c.id, %s AS ticket, c.fresh, l.base, l.span, l.kinds,
              l.total - coalesce(own.weight, 0) AS others, own.start AS own_start, own.weight AS own_weight
            FROM %s AS c
            LEFT JOIN (SELECT DISTINCT distribution, base, span, kinds, total FROM %s) AS l ON l.distribution = c.distribution
            LEFT JOIN %3$s AS own ON own.distribution = c.distribution AND own.v IS NOT DISTINCT FROM c.x\
            """
                .formatted(
                    Dialect.hash("c.id", Sql.string(seed + " " + name)), values.cells(), line));
    engine.drop(line);
  }

  /** One row for each flagged cell, by its row's {@code id}. */
  String tickets() {
    return tickets;
  }

  /** The position that a ticket draws in a world, or NULL if there is nothing to draw. */
  static String position(String ticket, String world) {
    String amongOthers =
        "CAST(floor(%s * %s.others) AS BIGINT)"
            .formatted(Dialect.uniform(ticket + ".ticket", ColumnType.BIGINT.cast(world)), ticket);
    return "CASE WHEN %1$s >= %2$s.own_start THEN %1$s + %2$s.own_weight ELSE %1$s END"
        .formatted(amongOthers, ticket);
  }

  /**
   * Joins, as {@code alias}, the value at the position that the rows of {@code draws} hold for a
   * column.
   */
  String join(String alias, String draws, int column) {
    String position = draws + ".position" + column;
    return " LEFT JOIN %s AS %s ON %2$s.bucket = %s AND %2$s.start <= %s AND %4$s < %2$s.stop"
        .formatted(
            buckets, alias, bucket(position, draws + ".", Integer.toString(column)), position);
  }

  private static String bucket(String position, String prefix, String suffix) {
    return "%1$sbase%2$s + least(%3$s, %1$skinds%2$s)"
        .formatted(prefix, suffix, Dialect.wholeDivision(position, prefix + "span" + suffix));
  }
}
