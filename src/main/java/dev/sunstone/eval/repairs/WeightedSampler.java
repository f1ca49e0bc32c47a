package dev.sunstone.eval.repairs;

import static java.util.stream.Collectors.joining;

import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;

/**
 * The tables from which some flagged cells' values are drawn.
 *
 * <p>Each distribution's weights lie end to end on a line, and a draw is a position on it that
 * skips the cell's own value. The line is cut into as many buckets as it has values, so that a hash
 * join finds the value at a position. The heaviest value comes last and gets no more than two
 * buckets, or it would crowd all the others into one.
 */
public final class WeightedSampler {
  private static final List<String> LINE_TERMS = List.of("distribution", "span", "kinds", "others");
  private static final List<String> OWN_TERMS = List.of("own_start", "own_weight", "fresh");

  private final Dialect dialect;
  private final int number;
  private final String buckets;
  private final CellTerms cell;
  private final boolean skipsOwn;
  private final boolean hasFresh;
  private final boolean keepsJoinOrder;

  /**
   * SQL for what a cell's draws need to know.
   *
   * @param join brings the terms to the flagged rows {@code r}, unless they are constants
   * @param others the weight of the values that the cell may take
   */
  private record CellTerms(
      String join,
      String distribution,
      String span,
      String kinds,
      String others,
      String ownStart,
      String ownWeight) {}

  /** Takes a number that tells it from the other samplers of a SELECT. */
  WeightedSampler(Engine engine, TrueValues values, int number) {
    this.keepsJoinOrder = !engine.keepsRows();
    this.dialect = engine.dialect();
    this.number = number;
    skipsOwn = values.mayHoldOwn();
    hasFresh = values.hasFresh();
    String line = values.areAlike() ? engine.view(line(values)) : engine.store(line(values));
    buckets =
        engine.store(
            "SELECT %s AS bucket, start, start + weight AS stop, v, %s FROM %s AS line"
                .formatted(
                    dialect.eachOf(
                        bucket("start", "span", "kinds"),
                        bucket("(start + weight - 1)", "span", "kinds")),
                    values.areAlike() ? "span, kinds, total" : "distribution",
                    line));
    cell = values.areAlike() ? sharedTerms(engine, buckets) : ownTerms(engine, values, line);
  }

  /** A query of one value {@code v} for each {@code id} of the cells that have another to take. */
  public static String drawOnce(InputColumn column, TrueValues values, long seed) {
    WeightedSampler sampler = new WeightedSampler(column.table().engine(), values, 0);
    return "SELECT id, %s AS v FROM %s WHERE %s > 0"
        .formatted(
            sampler.value(),
            inEachWorld(
                List.of(sampler),
                Sql.concat(sampler.terms(seedOf(column, "r.id", seed)), "r.id"),
                values.cells(),
                List.of(),
                new Batch(0, 1)),
            sampler.named("others"));
  }

  /** SQL for the number from which all of a cell's draws are made, given its row's identity. */
  static String seedOf(InputColumn column, String id, long seed) {
    Dialect dialect = column.table().engine().dialect();
    return dialect.hash(
        id, dialect.string(seed + " " + column.table().drawName(column.position())));
  }

  /**
   * A FROM clause with each of the rows {@code r} that meet {@code where} in each {@code world}, on
   * which {@link #value} can be read. With one sampler, every row must draw.
   *
   * @param items what the rows are to carry, with each sampler's {@link #terms}
   */
  static String inEachWorld(
      List<WeightedSampler> draws,
      List<String> items,
      String from,
      List<String> where,
      Batch batch) {
    Dialect dialect = draws.get(0).dialect;
    String join = joinsInner(draws) ? " JOIN " : " LEFT JOIN ";
    String joins =
        draws.stream()
            .filter(sampler -> !sampler.cell.join().isEmpty())
            .map(sampler -> join + sampler.cell.join())
            .collect(joining());
    String rows =
        "SELECT %s FROM %s AS r%s%s".formatted(Sql.list(items), from, joins, Sql.where(where));
    // Unnesting lets a join above filter the rows before they are drawn for. But DuckDB does not
    // expect it to add any, and would hash the draws in place of a long line of strata.
    String byWorld =
        joins.isEmpty()
            ? "SELECT *, %s AS world FROM (%s) AS flagged"
                .formatted(dialect.eachOf("1", Integer.toString(batch.count())), rows)
            : "SELECT * FROM (%s) AS flagged CROSS JOIN %s"
                .formatted(rows, dialect.worlds(1, batch.count()));
    return "(SELECT *, %s FROM (%s) AS by_world) AS d%s"
        .formatted(
            Sql.list(draws, sampler -> sampler.position("world + " + batch.skipped())),
            byWorld,
            String.join("", Sql.map(draws, sampler -> join + sampler.lookup())));
  }

  /**
   * Through an inner join, a filter on the drawn value reaches the line, and shortens it. But with
   * no statistics, PostgreSQL would take that join first.
   */
  static boolean joinsInner(List<WeightedSampler> draws) {
    return draws.size() == 1 && !draws.get(0).hasFresh && !draws.get(0).keepsJoinOrder;
  }

  /**
   * What a row must carry for its draws, once for all its worlds. With a NULL seed, it draws
   * nothing.
   */
  List<String> terms(String seed) {
    List<String> terms = List.of(seed + " AS " + named("seed"));
    return cell.join().isEmpty()
        ? terms
        : Sql.concat(
            terms,
            Sql.map(
                skipsOwn ? Sql.concat(LINE_TERMS, OWN_TERMS) : LINE_TERMS,
                term -> named("t") + "." + term + " AS " + named(term)));
  }

  /** The position that a row draws in a world, or NULL if there is nothing to draw. */
  private String position(String world) {
    String amongOthers =
        "CAST(floor(%s * %s) AS BIGINT)"
            .formatted(
                dialect.uniform(named("seed"), ColumnType.BIGINT.cast(world)), cell.others());
    String position =
        !skipsOwn
            ? amongOthers
            : "CASE WHEN %1$s >= %2$s THEN %1$s + %3$s ELSE %1$s END"
                .formatted(amongOthers, cell.ownStart(), cell.ownWeight());
    return "CASE WHEN %s IS NOT NULL THEN %s END AS %s"
        .formatted(named("seed"), position, named("position"));
  }

  /** Joins the value at the position. */
  private String lookup() {
    // With AND between its two ends, the range makes DuckDB expect many matches, and misplan the
    // joins above.
    return "%s AS %s ON %2$s.bucket = %s AND (%2$s.start <= %s) = (%4$s < %2$s.stop)%s"
        .formatted(
            buckets,
            named("v"),
            bucket(named("position"), cell.span(), cell.kinds()),
            named("position"),
            cell.join().isEmpty()
                ? ""
                : " AND " + named("v") + ".distribution = " + cell.distribution());
  }

  /** The value that was drawn, in its comparable form. */
  String value() {
    return hasFresh
        ? "coalesce(%s, %s.v)".formatted(named("fresh"), named("v"))
        : named("v") + ".v";
  }

  private String line(TrueValues values) {
    return """
    SELECT distribution, v, weight, count(*) OVER line AS kinds, CAST(sum(weight) OVER line AS BIGINT) AS total,
      %s + 1 AS span,
      CAST(sum(weight) OVER (PARTITION BY distribution ORDER BY weight, v ROWS UNBOUNDED PRECEDING) - weight AS BIGINT) AS start
    FROM %s WINDOW line AS (PARTITION BY distribution)\
    """
        .formatted(
            dialect.wholeDivision(
                "CAST(sum(weight) OVER line - max(weight) OVER line AS BIGINT)",
                "count(*) OVER line"),
            values.weights());
  }

  /** The terms are constants: numbers, where the line is at hand, and else sub-queries. */
  private static CellTerms sharedTerms(Engine engine, String line) {
    List<String> names = List.of("span", "kinds", "total");
    List<String> terms =
        engine.keepsRows()
            ? engine.one(
                "SELECT " + Sql.list(names) + " FROM " + line + " LIMIT 1",
                row -> List.of(row.getString(1), row.getString(2), row.getString(3)))
            : Sql.map(names, name -> "(SELECT " + name + " FROM " + line + " LIMIT 1)");
    return new CellTerms("", "0", terms.get(0), terms.get(1), terms.get(2), "NULL", "NULL");
  }

  private CellTerms ownTerms(Engine engine, TrueValues values, String line) {
    String perCell =
        engine.store(
            """
            SELECT c.id, c.fresh, c.distribution, l.span, l.kinds, l.total - coalesce(own.weight, 0) AS others,
              own.start AS own_start, own.weight AS own_weight
            FROM %s AS c
            LEFT JOIN (SELECT * FROM %s WHERE start = 0) AS l ON l.distribution = c.distribution
            LEFT JOIN %2$s AS own ON own.distribution = c.distribution AND %s\
            """
                .formatted(
                    values.cells(),
                    line,
                    values.mayHoldOwn() ? dialect.agree("own.v", "c.x") : "FALSE"));
    return new CellTerms(
        "%s AS %s ON %2$s.id = r.id".formatted(perCell, named("t")),
        named("distribution"),
        named("span"),
        named("kinds"),
        named("others"),
        named("own_start"),
        named("own_weight"));
  }

  /** Several columns are drawn in one SELECT, so each has names of its own. */
  private String named(String term) {
    return term + number;
  }

  private String bucket(String position, String span, String kinds) {
    // DuckDB's LEAST would turn a NULL position into a bucket.
    return "CASE WHEN %s > %s THEN %2$s ELSE %1$s END"
        .formatted(dialect.wholeDivision(position, span), kinds);
  }
}
