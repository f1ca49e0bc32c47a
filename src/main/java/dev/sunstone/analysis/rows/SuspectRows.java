package dev.sunstone.analysis.rows;

import com.google.common.base.Splitter;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A port's labelled rows. A row's {@code _coef} is the chance that it is so: exact under {@code
 * split}, and else its share of the repairs.
 */
public final class SuspectRows {
  private static final List<Column> LABELS =
      List.of(
          new Column("_type", ColumnType.TEXT),
          new Column("_track", ColumnType.TEXT),
          new Column("_coef", ColumnType.DOUBLE),
          new Column("_checks", ColumnType.TEXT));

  private final EstimatedPort port;
  private final Listing listing;
  private final EmbeddedEngine gathering;
  private final int width;
  private final List<Column> shown;

  /** What a list may have besides the suspect rows, their type, their track and their chance. */
  public enum Extra {
    /** Each row as a right one, if it may be. */
    RIGHT_ROWS,
    /** Leaving these out spares the worlds that find them. */
    CHECKS,
    /** The expected value of each wrong number. */
    EXPECTED
  }

  private SuspectRows(EstimatedPort port, Listing listing) {
    this.port = port;
    this.listing = listing;
    this.gathering = port.run().source().embedded();
    List<Column> columns = listing.shape().columns();
    this.width = columns.size();
    this.shown =
        RowList.namedApart(
            Sql.concat(
                labelled(columns, listing.has(Extra.CHECKS)),
                listing.averaged().stream()
                    .map(
                        i ->
                            new Column(
                                "_expected_" + RowList.namedApart(columns).get(i).name(),
                                ColumnType.DOUBLE))
                    .toList()));
  }

  /** The likeliest come first. */
  public static RowSource of(EstimatedPort port, Set<Extra> extras) {
    return new SuspectRows(port, new Listing(port.shape(), port.causes(), extras, false)).source();
  }

  /** The rows that change, however little, when one check's cells alone are repaired. */
  public static RowSource changedBy(EstimatedPort port, TableCheck check) {
    return new SuspectRows(
            port, new Listing(port.shape().withoutTolerances(), List.of(check), Set.of(), true))
        .source();
  }

  public static List<Column> labelled(List<Column> columns, boolean namesChecks) {
    return RowList.namedApart(Sql.concat(columns, namesChecks ? LABELS : Util.skipLast(LABELS)));
  }

  private RowSource source() {
    return new RowSource() {
      @Override
      public List<Column> columns() {
        return shown;
      }

      @Override
      public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
        Optional<String> exact =
            listing.isOfOneCheck() ? Optional.empty() : new ExactEvents(port, listing).store();
        List<String> parts = exact.map(List::of).orElseGet(new SampledEvents(port, listing)::store);
        // An exact chance is a sum of products, whose last digits are noise.
        String chance = exact.isPresent() ? "round(%s, 12)" : "%s / " + port.samplers().count();
        String select =
            gather(
                Sql.unionAll(Sql.map(parts, part -> "SELECT * FROM " + part)),
                chance,
                exact.isPresent() ? 1 : port.samplers().count());
        boolean isCut = RowList.stream(gathering, select, limit, SuspectRows.this::read, sink);
        parts.forEach(gathering::drop);
        return isCut;
      }
    };
  }

  /** A missed row is known by its key, since its other cells may be drawn ones. */
  private String gather(String events, String chance, int worlds) {
    List<String> cells = Sql.columns(width);
    List<Integer> averaged = listing.averaged();
    List<String> merged =
        Sql.concat(
            Sql.map(
                Util.range(width),
                i ->
                    "CASE WHEN min([%3$s]) = max([%3$s]) THEN min(c%1$d) END AS c%1$d, min([%3$s]) <> max([%3$s]) OR bool_or(is_missed AND marks[%2$d] = '1') AS varies_c%1$d"
                        .formatted(i, i + 1, steady(i))),
            Sql.map(
                averaged,
                i ->
                    "sum(CAST(total%d AS DOUBLE)) / nullif(sum(CAST(weight%1$d AS DOUBLE)), 0) AS mean%1$d"
                        .formatted(i)));
    return """
    WITH events AS (
      SELECT * REPLACE (CAST(cause AS INTEGER) AS cause, CAST(n AS DOUBLE) AS n), kind = 'missed' AS is_missed,
        CASE WHEN kind = 'missed' THEN repeat('0', length(marks)) ELSE marks END AS track,
        CASE WHEN kind = 'missed' THEN CAST([%2$s] AS VARCHAR[]) ELSE [%10$s] END AS known_by,
        CASE WHEN kind = 'missed' THEN known_by ELSE CAST([%11$s] AS VARCHAR[]) END AS blamed_by
      FROM (%3$s) AS listed(cause, kind, marks, n, %1$s%4$s)),
    causes AS (
      SELECT is_missed, blamed_by, string_agg(DISTINCT CAST(cause AS VARCHAR), ',') AS causes
      FROM events WHERE cause >= 0 GROUP BY ALL),
    tuples AS (
      SELECT kind, track, is_missed, blamed_by, %5$s AS coef, %7$s
      FROM events WHERE cause < 0 AND kind <> 'observed' GROUP BY kind, track, is_missed, known_by, blamed_by
      UNION ALL
      SELECT 'right', min(track), NULL, known_by, %6$s, %7$s
      FROM events WHERE cause < 0 AND NOT is_missed GROUP BY known_by)
    SELECT %1$s, kind, track, coef, causes, %8$s
    FROM tuples LEFT JOIN causes USING (is_missed, blamed_by)
    WHERE coef > 0 ORDER BY kind = 'right', coef DESC, %9$s, kind, track\
    """
        .formatted(
            Sql.list(cells),
            Sql.list(listing.shape().key(), this::steady),
            events,
            Sql.clause(",", Sql.map(averaged, i -> "total" + i + ", weight" + i)),
            chance.formatted("fsum(n)"),
            chance.formatted(
                "fsum(CASE WHEN kind = 'observed' THEN n * " + worlds + " ELSE -n END)"),
            Sql.list(merged),
            Sql.list(
                Sql.concat(
                    Sql.map(cells, cell -> "varies_" + cell), Sql.map(averaged, i -> "mean" + i))),
            Sql.list(cells, cell -> "TRY_CAST(" + cell + " AS DOUBLE), " + cell),
            Sql.list(Util.range(width), this::steady),
            // A sum that cancels to nearly zero has no steady digits, so causes do without such
            // cells.
            Sql.list(
                Util.range(width).stream()
                    .filter(i -> listing.shape().key().contains(i) || !isFloat(i))
                    .toList(),
                this::steady));
  }

  /** A cell's text, without the last digits that the order of a floating-point sum decides. */
  private String steady(int column) {
    return (isFloat(column)
            ? "CASE WHEN isfinite(%2$s) AND %2$s <> 0 THEN concat(sign(%2$s), ' ',"
                + " round(ln(abs(%2$s)) * 1e9)) ELSE %1$s END"
            : "%s")
        .formatted(Sql.column(column), "TRY_CAST(" + Sql.column(column) + " AS DOUBLE)");
  }

  private boolean isFloat(int column) {
    return listing.shape().columns().get(column).type().isFloat();
  }

  private List<@Nullable String> read(ResultSet row) throws SQLException {
    List<@Nullable String> cells = Engine.cells(row, 1, width);
    String kind = row.getString(width + 1);
    List<Integer> track = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (row.getString(width + 2).charAt(i) == '1' || row.getBoolean(width + 5 + i)) {
        track.add(i);
      }
    }
    cells.addAll(
        List.of(
            kind.equals("right") ? "found" : kind,
            Sql.list(track, i -> shown.get(i).name()),
            row.getString(width + 3)));
    if (listing.has(Extra.CHECKS)) {
      cells.add(
          kind.equals("right") ? "" : Sql.list(checks(row.getString(width + 4)), TableCheck::name));
    }
    for (Ord<Integer> column : Ord.zip(listing.averaged())) {
      cells.add(track.contains(column.e) ? row.getString(2 * width + 5 + column.i) : null);
    }
    return cells;
  }

  /** Where no check changes the row alone, it takes several together. */
  private List<TableCheck> checks(@Nullable String numbers) {
    return numbers == null
        ? listing.causes()
        : Splitter.on(',')
            .splitToStream(numbers)
            .map(Integer::valueOf)
            .sorted()
            .map(listing.causes()::get)
            .toList();
  }
}
