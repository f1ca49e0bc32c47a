package dev.sunstone.worlds;

import dev.sunstone.label.TrueValues;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Dialect;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.util.List;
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
  private static final List<String> TERMS =
      List.of("base", "span", "kinds", "others", "own_start", "own_weight", "fresh");

  private final InputColumn column;
  private final String salt;
  private final String buckets;
  private final Ticket ticket;

  /**
   * SQL for what a cell's draws need to know.
   *
   * @param join brings the terms to the flagged rows {@code r}, unless they are constants
   * @param others the weight of the values that the cell may take
   */
  private record Ticket(
      String join,
      String base,
      String span,
      String kinds,
      String others,
      String ownStart,
      String ownWeight,
      String fresh) {}

  Lottery(Engine engine, InputColumn column, long seed) {
    this.column = column;
    this.salt =
        Sql.string(
            seed
                + " "
                + (column.table().table().name() + "." + column.name()).toLowerCase(Locale.ROOT));
    TrueValues values = column.table().trueValues(column.position());
    String line = engine.store(line(values));
    buckets =
        engine.store(
            "SELECT %s AS bucket, start, start + weight AS stop, v FROM %s"
                .formatted(
                    Dialect.eachOf(
                        bucket("start", "base", "span", "kinds"),
                        bucket("(start + weight - 1)", "base", "span", "kinds")),
                    line));
    ticket = values.areAlike() ? sharedTicket(engine, line) : ownTickets(engine, values, line);
    engine.drop(line);
  }

  /** Joins the cells' tickets to the flagged rows {@code r}. */
  String tickets() {
    return ticket.join();
  }

  /**
   * What a flagged row must carry for {@link #lookup} and {@link #value}, once for all its worlds.
   */
  List<String> terms() {
    List<String> terms =
        List.of(
            "CASE WHEN r.%s THEN %s END AS %s"
                .formatted(
                    column.table().flag(column.position()),
                    Dialect.hash("r.id", salt),
                    named("ticket")));
    return ticket.join().isEmpty()
        ? terms
        : Sql.concat(terms, Sql.map(TERMS, term -> named("t") + "." + term + " AS " + named(term)));
  }

  /** The position that a row draws in a world, or NULL if there is nothing to draw. */
  String position(String world) {
    String amongOthers =
        "CAST(floor(%s * %s) AS BIGINT)"
            .formatted(
                Dialect.uniform(named("ticket"), ColumnType.BIGINT.cast(world)), ticket.others());
    String position =
        ticket.join().isEmpty()
            ? amongOthers
            : "CASE WHEN %1$s >= %2$s THEN %1$s + %3$s ELSE %1$s END"
                .formatted(amongOthers, ticket.ownStart(), ticket.ownWeight());
    return "CASE WHEN %s IS NOT NULL THEN %s END AS %s"
        .formatted(named("ticket"), position, named("position"));
  }

  /** Joins the value at the position. */
  String lookup() {
    // With AND between its two ends, the range makes DuckDB expect many matches, and misplan the
    // joins above.
    return " LEFT JOIN %s AS %s ON %2$s.bucket = %s AND (%2$s.start <= %s) = (%4$s < %2$s.stop)"
        .formatted(
            buckets,
            named("v"),
            bucket(named("position"), ticket.base(), ticket.span(), ticket.kinds()),
            named("position"));
  }

  /** The cell in the repair. */
  String value() {
    return "CASE WHEN %s THEN coalesce(%s, %s.v) ELSE %s END"
        .formatted(
            column.table().flag(column.position()),
            ticket.fresh(),
            named("v"),
            Sql.column(column.position()));
  }

  private static String line(TrueValues values) {
    return """
    WITH lines AS (
      SELECT *, CAST(sum(kinds + 1) OVER (ORDER BY distribution) - kinds - 1 AS BIGINT) AS base
      FROM (
        SELECT distribution, count(*) AS kinds, CAST(sum(weight) AS BIGINT) AS total, CAST(%2$s + 1 AS BIGINT) AS span
        FROM %1$s GROUP BY distribution))
    SELECT w.*, kinds, total, span, base,
      CAST(sum(weight) OVER (PARTITION BY w.distribution ORDER BY weight, v ROWS UNBOUNDED PRECEDING) - weight AS BIGINT) AS start
    FROM %1$s AS w JOIN lines ON lines.distribution = w.distribution\
    """
        .formatted(
            values.weights(), Dialect.wholeDivision("(sum(weight) - max(weight))", "count(*)"));
  }

  private static Ticket sharedTicket(Engine engine, String line) {
    return engine.one(
        "SELECT span, kinds, total FROM " + line + " LIMIT 1",
        row ->
            new Ticket(
                "",
                "0",
                row.getString(1),
                row.getString(2),
                row.getString(3),
                "NULL",
                "NULL",
                "NULL"));
  }

  private Ticket ownTickets(Engine engine, TrueValues values, String line) {
    String tickets =
        engine.store(
            """
            SELECT c.id, c.fresh, l.base, l.span, l.kinds, l.total - coalesce(own.weight, 0) AS others,
              own.start AS own_start, own.weight AS own_weight
            FROM %s AS c
            LEFT JOIN (SELECT DISTINCT distribution, base, span, kinds, total FROM %s) AS l ON l.distribution = c.distribution
            LEFT JOIN %2$s AS own ON own.distribution = c.distribution AND own.v IS NOT DISTINCT FROM c.x\
            """
                .formatted(values.cells(), line));
    return new Ticket(
        " LEFT JOIN %s AS %s ON %2$s.id = r.id".formatted(tickets, named("t")),
        named("base"),
        named("span"),
        named("kinds"),
        named("others"),
        named("own_start"),
        named("own_weight"),
        named("fresh"));
  }

  /** Several columns are drawn in one SELECT, so each has names of its own. */
  private String named(String term) {
    return term + column.position();
  }

  private static String bucket(String position, String base, String span, String kinds) {
    // DuckDB's LEAST would turn a NULL position into a bucket.
    return "%s + CASE WHEN %s > %s THEN %3$s ELSE %2$s END"
        .formatted(base, Dialect.wholeDivision(position, span), kinds);
  }
}
