package dev.sunstone.analysis.assess;

import com.google.common.base.Splitter;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Differences;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.syntax.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A port's labelled rows, gathered over the worlds. A row's {@code _coef} is the share of the
 * repairs in which it is so, and its {@code _checks} are those whose repair alone changes it.
 */
public final class SuspectRows {
  private static final List<Column> LABELS =
      List.of(
          new Column("_type", ColumnType.TEXT),
          new Column("_track", ColumnType.TEXT),
          new Column("_coef", ColumnType.DOUBLE),
          new Column("_checks", ColumnType.TEXT));

  /** Stands for the whole repair among the numbers of the causes. */
  private static final String WHOLE = "-1";

  private final EstimatedPort port;
  private final Shape shape;
  private final List<TableCheck> causes;
  private final EmbeddedEngine gathering;
  private final int width;
  private final boolean namesChecks;
  private final boolean isOfOneCheck;
  private final List<Column> shown;

  /** Leaving out {@code _checks} spares the worlds that find them. */
  public SuspectRows(EstimatedPort port, boolean namesChecks) {
    this(port, port.shape(), port.causes(), namesChecks, false);
  }

  private SuspectRows(
      EstimatedPort port,
      Shape shape,
      List<TableCheck> causes,
      boolean namesChecks,
      boolean isOfOneCheck) {
    this.namesChecks = namesChecks;
    this.isOfOneCheck = isOfOneCheck;
    this.port = port;
    this.shape = shape;
    this.causes = causes;
    this.gathering = port.run().source().embedded();
    this.width = shape.columns().size();
    this.shown = labelled(shape.columns(), namesChecks);
  }

  /** The rows that change, however little, when one check's cells alone are repaired. */
  public static SuspectRows changedBy(EstimatedPort port, TableCheck check) {
    return new SuspectRows(
        port,
        new Shape(port.shape().columns(), port.shape().key(), Map.of()),
        List.of(check),
        false,
        true);
  }

  public static List<Column> labelled(List<Column> columns, boolean namesChecks) {
    return RowList.namedApart(
        Stream.concat(columns.stream(), (namesChecks ? LABELS : Util.skipLast(LABELS)).stream())
            .toList());
  }

  /** The likeliest rows. With {@code all}, each row is also there as a right one, if it may be. */
  public RowSource rows(boolean all) {
    return new RowSource() {
      @Override
      public List<Column> columns() {
        return shown;
      }

      @Override
      public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
        return write(all, limit, sink);
      }
    };
  }

  private boolean write(boolean all, int limit, Consumer<List<@Nullable String>> sink) {
    List<String> parts = causes.isEmpty() ? List.of(unchanged(all)) : differences(all);
    String select = gather(Sql.unionAll(Sql.map(parts, part -> "SELECT * FROM " + part)));
    boolean isCut = RowList.stream(gathering, select, limit, this::read, sink);
    parts.forEach(gathering::drop);
    return isCut;
  }

  private String unchanged(boolean all) {
    Engine engine = port.run().engine();
    String rows =
        engine.view(
            "SELECT *, 1 AS m FROM "
                + Sql.derived(port.query().ownRows())
                + (all ? "" : " WHERE FALSE"));
    return fetch(Differences.observed(engine.dialect(), shape, rows));
  }

  private List<String> differences(boolean all) {
    Dialect dialect = port.run().engine().dialect();
    Sampler sampler = port.sampler();
    // A check is a cause even if its part of the change is within the tolerance.
    Shape strict = new Shape(shape.columns(), shape.key(), Map.of());
    List<String> parts = new ArrayList<>();
    for (Batch batch : sampler.batches()) {
      if (!isOfOneCheck) {
        sampler.read(
            batch,
            rows -> {
              if (all && batch.skipped() == 0) {
                parts.add(fetch(Differences.observed(dialect, shape, rows)));
              }
              parts.add(fetch(Differences.select(dialect, shape, batch.masks(), rows, WHOLE)));
            });
      }
      boolean isTold = isOfOneCheck || (namesChecks && causes.size() > 1);
      sampler.read(
          batch.forEachOf(isTold ? causes : List.of(), sampler.bits()),
          (part, rows) -> {
            String cause =
                isOfOneCheck
                    ? WHOLE
                    : causes.indexOf(part.apart().get(0))
                        + " + "
                        + dialect.wholeDivision("(world - 1)", Integer.toString(part.count()));
            parts.add(fetch(Differences.select(dialect, strict, part.masks(), rows, cause)));
          });
    }
    return parts;
  }

  /** Stores rows of {@link Differences} in the embedded engine. */
  private String fetch(String select) {
    Engine engine = port.run().engine();
    return engine.equals(gathering)
        ? engine.store(select)
        : engine.read(
            select,
            rows ->
                gathering.load(
                    4 + width,
                    sink -> {
                      while (rows.next()) {
                        sink.add(Engine.cells(rows, 1, 4 + width));
                      }
                    }));
  }

  /** A missed row is known by its key, since its other cells may be drawn ones. */
  private String gather(String events) {
    List<String> cells = Sql.columns(width);
    int worlds = port.samplers().count();
    return """
    WITH events AS (
      SELECT CAST(cause AS INTEGER) AS cause, kind, track, CAST(n AS BIGINT) AS n, %1$s, kind = 'missed' AS is_missed,
        CASE WHEN kind = 'missed' THEN CAST([%2$s] AS VARCHAR[]) ELSE [%1$s] END AS known_by
      FROM (%3$s) AS listed(cause, kind, track, n, %1$s)),
    causes AS (
      SELECT is_missed, known_by, string_agg(DISTINCT CAST(cause AS VARCHAR), ',') AS causes FROM events WHERE cause >= 0 GROUP BY ALL),
    tuples AS (
      SELECT kind, track, is_missed, known_by, CAST(sum(n) AS DOUBLE) / %4$s AS coef, %5$s
      FROM events WHERE cause < 0 AND kind <> 'observed' GROUP BY kind, track, is_missed, known_by
      UNION ALL
      SELECT 'right', min(track), NULL, known_by, CAST(sum(CASE WHEN kind = 'observed' THEN n * %4$s ELSE -n END) AS DOUBLE) / %4$s, %5$s
      FROM events WHERE cause < 0 AND NOT is_missed GROUP BY known_by)
    SELECT %1$s, kind, track, coef, causes, %6$s FROM tuples LEFT JOIN causes USING (is_missed, known_by)
    WHERE coef > 0 ORDER BY kind = 'right', coef DESC, %7$s, kind, track\
    """
        .formatted(
            Sql.list(cells),
            Sql.list(shape.key(), Sql::column),
            events,
            worlds,
            Sql.list(
                cells,
                c ->
                    "CASE WHEN min([%1$s]) = max([%1$s]) THEN min(%1$s) END AS %1$s, min([%1$s]) <> max([%1$s]) AS varies_%1$s"
                        .formatted(c)),
            Sql.list(cells, cell -> "varies_" + cell),
            Sql.list(cells, cell -> "TRY_CAST(" + cell + " AS DOUBLE), " + cell));
  }

  private List<@Nullable String> read(ResultSet row) throws SQLException {
    List<@Nullable String> cells = Engine.cells(row, 1, width);
    String kind = row.getString(width + 1);
    List<String> track = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (row.getString(width + 2).charAt(i) == '1' || row.getBoolean(width + 5 + i)) {
        track.add(shown.get(i).name());
      }
    }
    // Where no check changes the row alone, it takes several together.
    Optional<List<String>> found =
        Optional.ofNullable(row.getString(width + 4)).map(Splitter.on(',')::splitToList);
    List<TableCheck> checks =
        causes.stream()
            .filter(check -> !kind.equals("right"))
            .filter(
                check ->
                    found
                        .map(numbers -> numbers.contains(Integer.toString(causes.indexOf(check))))
                        .orElse(true))
            .toList();
    cells.addAll(
        List.of(
            kind.equals("right") ? "found" : kind,
            Sql.list(track),
            row.getString(width + 3),
            Sql.list(checks, TableCheck::name)));
    return cells.subList(0, shown.size());
  }
}
