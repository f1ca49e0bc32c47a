package dev.sunstone.prior;

import com.google.common.collect.Streams;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * SQL for how often each unflagged value occurs in the strata that a column's flagged cells lie in.
 */
final class Shares {
  private static final long ENOUGH_DONORS = 150_000;

  /**
   * With fewer, the chance in the choice of donors would show beside the chance that the interval
   * covers.
   */
  private static final long DONORS_PER_CELL = 6;

  private static final long MOST_THINNING = 16;

  private final LabelledTable table;
  private final Engine engine;
  private final Dialect dialect;
  private final int column;
  private final Strata strata;
  private final Optional<OwnChecks> ownChecks;
  private final String flagged;

  Shares(LabelledTable table, int column, Strata strata, Optional<OwnChecks> ownChecks) {
    this.table = table;
    this.engine = table.engine();
    this.dialect = engine.dialect();
    this.column = column;
    this.strata = strata;
    this.ownChecks = ownChecks;
    List<Integer> context = ownChecks.map(OwnChecks::context).orElse(List.of());
    List<Integer> read =
        Stream.of(List.of(column), strata.columns(), context).flatMap(List::stream).toList();
    this.flagged =
        engine.view(
            "SELECT id, %s AS x%s FROM %s WHERE %s"
                .formatted(
                    cell(),
                    Sql.clause(",", Sql.concat(groups(), Sql.map(context, Sql::column))),
                    table.flaggedRows(read),
                    table.flag(column)));
  }

  boolean isOneStratum() {
    return strata.levels().isEmpty() && ownChecks.isEmpty();
  }

  /** The flagged cells: the row's {@code id}, and the observed value {@code x}. */
  String flagged() {
    return flagged;
  }

  /** SQL over {@link #flagged} for each stratum that a cell lies in, the widest first. */
  List<String> strata() {
    List<String> wide = wide();
    return ownChecks
        .map(
            own ->
                Sql.concat(
                    wide.subList(0, 1),
                    Sql.map(
                        Util.range(wide.size()),
                        level -> own.stratum(dialect, level, wide.get(level)))))
        .orElse(wide);
  }

  /** Each {@code stratum}'s values {@code v}, and their number {@code n}. A key offers none. */
  String select() {
    String shares = strata.levels().isEmpty() ? whole() : byLevel();
    if (ownChecks.isEmpty()) {
      return shares;
    }
    OwnChecks own = ownChecks.get();
    String all = engine.store(shares);
    List<String> places =
        Sql.map(
            Util.range(wide().size()),
            level ->
                "SELECT DISTINCT %s AS stratum, %s AS wider, %s FROM %s"
                    .formatted(
                        strata().get(level + 1),
                        wide().get(level),
                        Sql.list(own.context(), Sql::column),
                        flagged));
    return Sql.unionAll(
        List.of(
            "SELECT stratum, v, n FROM " + all + " WHERE stratum = 0",
            own.shares(table, column, engine.store(Sql.unionAll(places)), all)));
  }

  private List<String> wide() {
    return Sql.map(Util.range(strata.levels().size() + 1), level -> strata.stratum(dialect, level));
  }

  /** In a large table, subtracting the flagged cells spares testing every row again. */
  private String whole() {
    if (table.rowCount() < ENOUGH_DONORS) {
      return "SELECT CAST(0 AS BIGINT) AS stratum, v, count(*) AS n FROM (SELECT %s AS v FROM %s WHERE %s AND NOT %s) AS donors GROUP BY v"
          .formatted(cell(), table.rows(List.of(column)), offered(), table.flag(column));
    }
    return """
    SELECT CAST(0 AS BIGINT) AS stratum, v, cells - coalesce(bad, 0) AS n
    FROM (SELECT %s AS v, count(*) AS cells FROM %s WHERE %s GROUP BY 1) AS counted
    LEFT JOIN (SELECT x, count(*) AS bad FROM %s GROUP BY 1) AS spoilt ON %s
    WHERE cells > coalesce(bad, 0)\
    """
        .formatted(
            cell(), table.rows(List.of(column)), offered(), flagged, dialect.agree("x", "v"));
  }

  /** One pass counts by all the predictors, and the wider levels are sums of that. */
  private String byLevel() {
    String finest =
        engine.store(
            "SELECT %1$s, v, count(*) AS n FROM (SELECT %2$s, %3$s AS v FROM %4$s WHERE %5$s AND NOT %6$s) AS donors GROUP BY %1$s, v"
                .formatted(
                    Sql.list(strata.names()),
                    Sql.list(groups()),
                    cell(),
                    table.rows(
                        Stream.of(List.of(column), strata.columns(), table.key())
                            .flatMap(List::stream)
                            .toList()),
                    thinned(),
                    table.flag(column)));
    List<String> levels = new ArrayList<>();
    for (String stratum : wide()) {
      String summed =
          "SELECT stratum, v, CAST(sum(n) AS BIGINT) AS n FROM (SELECT %s AS stratum, v, n FROM %s) AS parts%s GROUP BY stratum, v"
              .formatted(
                  stratum,
                  finest,
                  levels.isEmpty()
                      ? ""
                      : " WHERE stratum IN (SELECT " + stratum + " FROM " + flagged + ")");
      int fewest = levels.isEmpty() ? 1 : strata.levels().get(levels.size() - 1).fewest();
      levels.add(
          fewest == 1
              ? summed
              : "SELECT stratum, v, n FROM (SELECT *, sum(n) OVER (PARTITION BY stratum) AS donors FROM (%s) AS summed) AS sized WHERE donors >= %s"
                  .formatted(summed, fewest));
    }
    return Sql.unionAll(levels);
  }

  /** Groups that showed in a small sample are large enough for a part of the table to stand for. */
  private String thinned() {
    long step =
        Math.min(
            MOST_THINNING,
            (table.rowCount() - table.flaggedCells(column))
                / Math.max(ENOUGH_DONORS, DONORS_PER_CELL * table.flaggedCells(column)));
    return strata.origin() == Strata.Origin.SAMPLE
            && step > 1
            && !table.key().isEmpty()
            && table.keyFindsFlaggedRows()
        ? "(%s & %s) = 0".formatted(table.keyHash(), Long.highestOneBit(step) - 1)
        : offered();
  }

  private List<String> groups() {
    return Streams.zip(
            strata.values(table).stream(),
            strata.names().stream(),
            (value, name) -> value + " AS " + name)
        .toList();
  }

  private String offered() {
    return table.isWholeKey(column) ? "FALSE" : "TRUE";
  }

  private String cell() {
    return dialect.comparable(Sql.column(column), table.columns().get(column).type());
  }
}
