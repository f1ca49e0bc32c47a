package dev.sunstone.prior;

import com.google.common.collect.Lists;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.check.MissedValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds the donors of some missed rows: the rows with no flag that agree with them on the {@code
 * by} columns, or on as many of the first as any row does.
 */
final class DonorRows {
  private final LabelledTable table;
  private final Engine engine;
  private final MissedRows.Part part;
  private final Set<Integer> own = new TreeSet<>();

  /** SQL for a row's stratum at each level, the whole table first. */
  private final List<Level> levels = new ArrayList<>();

  private final String rows;
  private final List<Integer> levelsTaken;
  private final Set<Integer> held = new TreeSet<>();
  private @Nullable String donors;

  /** The rows that meet a condition, divided into strata. */
  private record Level(String within, String stratum) {}

  DonorRows(LabelledTable table, MissedRows.Part part, List<MissedRows.Part> earlier) {
    this.table = table;
    this.engine = table.engine();
    this.part = part;
    Gap gap = part.gap();
    own.addAll(Sql.concat(gap.known(), part.fresh()));
    if (!gap.within().equals("TRUE")) {
      addLevel("TRUE", List.of());
    }
    IntStream.rangeClosed(0, gap.by().size())
        .forEach(agreeing -> addLevel(gap.within(), gap.by().subList(0, agreeing)));
    this.rows = engine.store(placed(earlier));
    this.levelsTaken =
        engine.list(
            "SELECT DISTINCT level FROM " + rows + " WHERE donors > 0 ORDER BY 1",
            row -> row.getInt(1));
  }

  MissedValues with(Collection<Integer> columns) {
    if (held.addAll(columns) || donors == null) {
      held.addAll(table.expectedColumns());
      donors =
          engine.store(
              Sql.unionAll(
                  Sql.map(
                      levelsTaken.isEmpty() ? List.of(0) : levelsTaken,
                      level -> numbered(levels.get(level)))));
    }
    return new MissedValues(part, rows, donors, own);
  }

  private void addLevel(String within, List<Integer> agreeing) {
    Dialect dialect = engine.dialect();
    levels.add(
        new Level(
            within,
            dialect.hash(
                Sql.concat(
                    Sql.map(
                        agreeing,
                        c -> dialect.canonical(Sql.column(c), table.columns().get(c).type())),
                    "'level " + levels.size() + "'"))));
  }

  /** Each missed row with its fresh key, and the narrowest stratum that has a donor. */
  private String placed(List<MissedRows.Part> earlier) {
    List<String> by = Sql.map(part.gap().by(), Sql::column);
    String finest =
        engine.store(
            "SELECT %s, count(*) AS n FROM (SELECT %s AS is_within%s FROM %s WHERE %s IS NOT TRUE) AS unflagged GROUP BY %1$s"
                .formatted(
                    Sql.list(Sql.concat(by, "is_within")),
                    part.gap().within(),
                    Sql.clause(",", by),
                    table.rows(),
                    table.failsAnyCheck()));
    StringBuilder joins = new StringBuilder();
    for (Ord<Level> level : Ord.zip(levels)) {
      joins.append(
          " LEFT JOIN (SELECT stratum, %d AS level, %s AS donors FROM (SELECT %s AS stratum, n FROM %s WHERE %s) AS parts GROUP BY stratum) AS s%1$d ON s%1$d.stratum = %3$s"
              .formatted(
                  level.i,
                  ColumnType.BIGINT.cast("sum(n)"),
                  level.e.stratum,
                  finest,
                  level.e.within.equals("TRUE") ? "TRUE" : "is_within"));
    }
    List<String> items =
        new ArrayList<>(Sql.concat(Sql.map(part.gap().known(), Sql::column), "id"));
    for (int column : part.fresh()) {
      long taken =
          table.flaggedCells(column) + earlier.stream().mapToLong(MissedRows.Part::count).sum();
      items.add(FreshValue.ofMissedRow(table, column, taken) + " AS " + Sql.column(column));
    }
    for (String term : List.of("stratum", "level", "donors")) {
      items.add(
          "coalesce(%s, 0) AS %s"
              .formatted(
                  Sql.list(
                      Lists.reverse(Util.range(levels.size())), level -> "s" + level + "." + term),
                  term));
    }
    return "SELECT %s FROM %s AS missed%s".formatted(Sql.list(items), part.rows(), joins);
  }

  /** Donors are numbered by their identity, so that every port draws the same one. */
  private String numbered(Level level) {
    return "SELECT stratum, row_number() OVER (PARTITION BY stratum ORDER BY id) - 1 AS nth%s FROM (SELECT %s AS stratum, id%1$s FROM %s WHERE %s AND %s IS NOT TRUE) AS unflagged WHERE stratum IN (SELECT stratum FROM %s)"
        .formatted(
            Sql.clause(",", Sql.map(held, Sql::column)),
            level.stratum,
            table.wholeIdentifiedRows(),
            level.within,
            table.failsAnyCheck(),
            rows);
  }
}
