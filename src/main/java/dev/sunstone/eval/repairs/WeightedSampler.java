package dev.sunstone.eval.repairs;

import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.syntax.Sql;
import java.util.List;

/**
 * The tables from which one column's values are drawn.
 *
 * <p>Each distribution's weights lie end to end on a line, and a draw is a position on it that
 * skips the cell's own value. The line is cut into as many buckets as it has values, so that a hash
 * join finds the value at a position. The heaviest value comes last and gets no more than two
 * buckets, or it would crowd all the others into one.
 */
final class WeightedSampler {
  private static final List<String> LINE_TERMS = List.of("distribution", "span", "kinds", "others");
  private static final List<String> OWN_TERMS = List.of("own_start", "own_weight", "fresh");

  private final Dialect dialect;
  private final InputColumn column;
  private final String salt;
  private final String buckets;
  private final CellTerms cell;
  private final boolean skipsOwn;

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
      String ownWeight,
      String fresh) {}

  WeightedSampler(Engine engine, InputColumn column, long seed) {
    this.dialect = engine.dialect();
    this.column = column;
    this.salt = dialect.string(seed + " " + column.table().drawName(column.position()));
    TrueValues values = column.table().prior().trueValues(column.position());
    skipsOwn = values.mayHoldOwn();
    String line = values.areAlike() ? engine.view(line(values)) : engine.store(line(values));
    buckets =
        engine.store(
            "SELECT %s AS bucket, start + weight AS stop, line.* FROM %s AS line"
                .formatted(
                    dialect.eachOf(
                        bucket("start", "span", "kinds"),
                        bucket("(start + weight - 1)", "span", "kinds")),
                    line));
    cell = values.areAlike() ? sharedTerms(engine, buckets) : ownTerms(engine, values, line);
  }

  /** Joins the cells' terms to the flagged rows {@code r}. */
  String join() {
    return cell.join();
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
                    dialect.hash("r.id", salt),
                    named("seed")));
    return cell.join().isEmpty()
        ? terms
        : Sql.concat(
            terms,
            Sql.map(
                skipsOwn ? Sql.concat(LINE_TERMS, OWN_TERMS) : LINE_TERMS,
                term -> named("t") + "." + term + " AS " + named(term)));
  }

  /** The position that a row draws in a world, or NULL if there is nothing to draw. */
  String position(String world) {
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
  String lookup() {
    // With AND between its two ends, the range makes DuckDB expect many matches, and misplan the
    // joins above.
    return " LEFT JOIN %s AS %s ON %2$s.bucket = %s AND (%2$s.start <= %s) = (%4$s < %2$s.stop)%s"
        .formatted(
            buckets,
            named("v"),
            bucket(named("position"), cell.span(), cell.kinds()),
            named("position"),
            cell.join().isEmpty()
                ? ""
                : " AND " + named("v") + ".distribution = " + cell.distribution());
  }

  /** The cell in the repair. */
  String value() {
    String drawn = "coalesce(%s, %s.v)".formatted(cell.fresh(), named("v"));
    return "CASE WHEN %s THEN %s ELSE %s END"
        .formatted(
            column.table().flag(column.position()),
            dialect.restored(drawn, column.table().columns().get(column.position()).type()),
            Sql.column(column.position()));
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
    return new CellTerms("", "0", terms.get(0), terms.get(1), terms.get(2), "NULL", "NULL", "NULL");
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
        " LEFT JOIN %s AS %s ON %2$s.id = r.id".formatted(perCell, named("t")),
        named("distribution"),
        named("span"),
        named("kinds"),
        named("others"),
        named("own_start"),
        named("own_weight"),
        skipsOwn ? named("fresh") : "NULL");
  }

  /** Several columns are drawn in one SELECT, so each has names of its own. */
  private String named(String term) {
    return term + column.position();
  }

  private String bucket(String position, String span, String kinds) {
    // DuckDB's LEAST would turn a NULL position into a bucket.
    return "CASE WHEN %s > %s THEN %2$s ELSE %1$s END"
        .formatted(dialect.wholeDivision(position, span), kinds);
  }
}
