package dev.sunstone.prior;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/** Makes a column's {@link TrueValues} from the shares of its donors' values. */
final class Distributions {
  /**
   * Odds become whole numbers, so that sums of weights are exact. They add up to less than this.
   */
  private static final long ODDS_SCALE = 1L << 60;

  private Distributions() {}

  static TrueValues of(LabelledTable table, int column, Shares donated) {
    Engine engine = table.engine();
    String flagged = donated.flagged();
    boolean byValue = table.flagsByValue(column);
    String shares =
        byValue && donated.isOneStratum()
            ? engine.view(donated.select())
            : engine.store(donated.select());
    boolean hasOthers = !table.isWholeKey(column) && table.flaggedCells(column) < table.rowCount();
    boolean areAlike =
        donated.isOneStratum()
            && hasOthers
            && (byValue
                || (engine.keepsRows()
                    && !engine.exists(
                        "SELECT 1 FROM %s AS c JOIN %s AS s ON %s"
                            .formatted(flagged, shares, engine.dialect().agree("s.v", "c.x")))));
    if (areAlike || (byValue && hasOthers)) {
      return new TrueValues(
          engine.view(narrowest(donated, shares)),
          engine.view("SELECT stratum AS distribution, v, n AS weight FROM " + shares),
          false,
          areAlike,
          false);
    }
    String chosen =
        engine.store(
            choose(engine.dialect(), donated, shares, table.columns().get(column).type().isReal()));
    boolean hasFresh = engine.exists("SELECT 1 FROM " + chosen + " WHERE distribution IS NULL");
    String cells =
        hasFresh
            ? engine.store(
                "SELECT *, CASE WHEN distribution IS NULL THEN %s END AS fresh FROM %s"
                    .formatted(FreshValue.ofCell(table, column), chosen))
            : engine.view("SELECT *, CASE WHEN FALSE THEN x END AS fresh FROM " + chosen);
    return new TrueValues(
        cells, engine.store(weigh(engine.dialect(), chosen, shares)), hasFresh, false, true);
  }

  /** The cells whose distribution is the whole column's. */
  static String inWholeColumn(TrueValues values) {
    return "(SELECT 1 FROM " + values.cells() + " WHERE distribution IN (0, 1)) AS widest";
  }

  /** Where no stratum has a cell's own value, the cell takes the narrowest that has any. */
  private static String narrowest(Shares donated, String shares) {
    List<Integer> levels = Util.range(1, donated.strata().size());
    String joins =
        levels.stream()
            .map(
                i ->
                    " LEFT JOIN (SELECT DISTINCT stratum FROM %s) AS s%d ON s%2$d.stratum = %s"
                        .formatted(shares, i, donated.strata().get(i)))
            .collect(joining());
    List<String> found =
        Sql.concat(
            Sql.map(Lists.reverse(levels), i -> "s" + i + ".stratum"), donated.strata().get(0));
    return "SELECT id, x, coalesce(%s) AS distribution, CASE WHEN FALSE THEN x END AS fresh FROM %s AS cells%s"
        .formatted(Sql.list(found), donated.flagged(), joins);
  }

  /** A distribution is numbered twice its stratum, plus one if it weighs values by their odds. */
  private static String choose(Dialect dialect, Shares donated, String shares, boolean isReal) {
    List<String> places =
        Sql.map(
            donated.strata(),
            stratum -> "SELECT id, x, " + stratum + " AS stratum FROM " + donated.flagged());
    return """
    WITH sizes AS (SELECT stratum, count(*) AS kinds FROM %2$s GROUP BY stratum),
    offers AS (
      SELECT c.id, c.x, c.stratum, same.n IS NOT NULL AS among
      FROM (%5$s) c
      JOIN sizes ON sizes.stratum = c.stratum
      LEFT JOIN %2$s same ON same.stratum = c.stratum AND %4$s
      WHERE sizes.kinds > 1 OR same.n IS NULL)
    SELECT c.id, c.x, best.distribution FROM %1$s c LEFT JOIN (
      SELECT id, max(2 * stratum + CASE WHEN among AND %3$s THEN 1 ELSE 0 END) AS distribution
      FROM offers GROUP BY id) best ON best.id = c.id\
    """
        .formatted(
            donated.flagged(),
            shares,
            isReal ? "FALSE" : "TRUE",
            dialect.agree("same.v", "c.x"),
            Sql.unionAll(places));
  }

  /** All odds but the largest add up to less than 2, which bounds the scaled sum. */
  private static String weigh(Dialect dialect, String chosen, String shares) {
    return """
    SELECT 2 * stratum AS distribution, v, n AS weight FROM %2$s
    WHERE 2 * stratum IN (SELECT distribution FROM %1$s)
    UNION ALL
    SELECT 2 * stratum + 1, v,
      greatest(1, CAST(odds / (max(odds) OVER (PARTITION BY stratum) + 2) * %3$s AS BIGINT))
    FROM (
      SELECT stratum, v, %4$s / (sum(n) OVER (PARTITION BY stratum) - n) AS odds
      FROM %2$s WHERE 2 * stratum + 1 IN (SELECT distribution FROM %1$s)) AS weighed\
    """
        .formatted(chosen, shares, ODDS_SCALE, dialect.real("n"));
  }
}
