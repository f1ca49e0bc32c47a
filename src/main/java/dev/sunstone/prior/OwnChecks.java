package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * A column's checks that a value of another row could fail in this one, such as {@code paid_on >=
 * placed_on}.
 *
 * @param context the other columns that they read
 * @param fails whether a row fails one of them, over the table's own column names
 */
record OwnChecks(List<Integer> context, String fails) {
  /** Past this many pairs of a context and a value, a stratum is thinned to its quantiles. */
  private static final long MOST_PAIRS = 2_000_000;

  private static final long FEWEST_VALUES = 32;

  /** Takes each check's SQL. One that needs another table, or a file's own text, is left out. */
  static Optional<OwnChecks> of(LabelledTable table, int column, List<String> checks) {
    List<String> names = Sql.map(table.columns(), each -> each.name().toLowerCase(Locale.ROOT));
    List<String> usable =
        checks.stream()
            .filter(
                sql -> Volatility.isRowWise(sql) && SqlText.names(sql).contains(names.get(column)))
            .filter(sql -> SqlText.names(sql).stream().noneMatch(name -> name.startsWith("$")))
            .toList();
    Set<String> read = SqlText.names(String.join("\n", usable));
    List<Integer> context =
        Util.range(names.size()).stream()
            .filter(i -> i != column && read.contains(names.get(i)))
            .toList();
    // With no other column to read, what passed in one row passes in all.
    return context.isEmpty() || !table.columns().get(column).type().isComparable()
        ? Optional.empty()
        : Optional.of(new OwnChecks(context, Sql.or(usable)));
  }

  /** Numbers the cells that agree on a level's stratum and on the context. */
  String stratum(Dialect dialect, int level, String wider) {
    return Strata.number(dialect, level + 1, Sql.concat(Sql.map(context, Sql::column), wider));
  }

  /**
   * The shares of the values that pass, for each stratum and context.
   *
   * @param places the flagged cells' distinct {@code stratum}, the {@code wider} one, and the
   *     context
   */
  String shares(LabelledTable table, int column, String places, String shares) {
    Engine engine = table.engine();
    long most = Math.max(FEWEST_VALUES, MOST_PAIRS / Math.max(1, engine.count(places)));
    String thinned =
        """
        SELECT stratum, v, CASE WHEN kinds <= %2$s THEN n ELSE CAST(floor(%3$s * %2$s / total) - floor((%3$s - n) * %2$s / total) AS BIGINT) END AS n
        FROM (
          SELECT stratum, v, n, count(*) OVER (PARTITION BY stratum) AS kinds, sum(n) OVER (PARTITION BY stratum) AS total,
            sum(n) OVER (PARTITION BY stratum ORDER BY v ROWS UNBOUNDED PRECEDING) AS so_far
          FROM %1$s) AS summed\
        """
            .formatted(shares, most, engine.dialect().real("so_far"));
    String own = Sql.name(table.columns().get(column).name());
    return """
    SELECT "$stratum" AS stratum, %s AS v, "$n" AS n FROM (
      SELECT p.stratum AS "$stratum", s.n AS "$n", s.v AS %1$s, %s FROM %s AS p JOIN (%s) AS s ON s.stratum = p.wider AND s.n > 0) AS %s
    WHERE %s IS NOT TRUE\
    """
        .formatted(
            own,
            Sql.list(
                context,
                c -> "p." + Sql.column(c) + " AS " + Sql.name(table.columns().get(c).name())),
            places,
            thinned,
            Sql.name(table.table().name()),
            engine.dialect().orNull(fails));
  }
}
