package dev.sunstone.review;

import static java.util.stream.Collectors.joining;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/**
 * The rows that should not be there: the reviewed ones, and as many of the others as they suggest.
 */
public final class RowReview {
  private final LabelledTable table;
  private final ReviewedSample sample;
  private final List<TableCheck> checks;

  RowReview(LabelledTable table, ReviewedSample sample) {
    this.table = table;
    this.sample = sample;
    this.checks = TableReview.checksOf(table, List.of());
  }

  /** A query of the {@code id} of each such row, and each world that lacks it. */
  public String removals(Arcs arcs, int worlds, long seed) {
    Engine engine = table.engine();
    Dialect dialect = engine.dialect();
    String pins =
        Lookup.load(
            engine,
            List.of(
                Map.entry("id", ColumnType.BIGINT), Map.entry("is_spurious", ColumnType.BOOLEAN)),
            sample.rows().stream()
                .filter(ReviewedRow::isUnchanged)
                .map(
                    row ->
                        Arrays.<@Nullable String>asList(
                            row.today().orElseThrow().id(), Boolean.toString(row.isSpurious())))
                .toList());
    String rows = table.rowsAsDrawn(List.of());
    String isDuplicate = TodaysRows.isDuplicate(table);
    String classed =
        "SELECT id, CASE%s%s END AS class, %s AS lot FROM %s WHERE %s IS NOT TRUE"
            .formatted(
                checks.stream()
                    .map(check -> CellClass.failing(check).when(check.failed()))
                    .collect(joining()),
                CellClass.PLAIN.when("TRUE"),
                dialect.uniform("id", Chance.salt(seed, table.drawSpace().name())),
                rows,
                isDuplicate);
    return """
    SELECT d.id, p.world FROM (SELECT * FROM (%s) AS classed WHERE %s) AS d JOIN %s AS p ON p.class = d.class
      LEFT JOIN %s AS pin ON pin.id = d.id WHERE pin.id IS NULL AND %s
    UNION ALL
    SELECT id, world FROM (SELECT id FROM %4$s WHERE is_spurious UNION ALL SELECT id FROM %s WHERE %s) AS certain CROSS JOIN %s\
    """
        .formatted(
            classed,
            arcs.mayCover(dialect),
            arcs.load(engine),
            pins,
            Arcs.covers(),
            rows,
            isDuplicate,
            dialect.worlds(1, worlds));
  }

  Map<CellClass, ErrorRates.Tally> tallies() {
    Map<CellClass, ErrorRates.Tally> tallies = new LinkedHashMap<>();
    Stream.concat(Stream.of(CellClass.PLAIN), checks.stream().map(CellClass::failing))
        .forEach(own -> tallies.put(own, new ErrorRates.Tally(own.kind(), 0, 0)));
    for (Ord<ReviewedRow> row : Ord.zip(sample.rows())) {
      int wrong = row.e.isSpurious() ? 1 : 0;
      sample
          .failed(row.i, checks)
          .map(failed -> failed.isEmpty() ? CellClass.PLAIN : CellClass.failing(failed.get(0)))
          .ifPresent(
              own ->
                  tallies.computeIfPresent(
                      own,
                      (same, so) ->
                          new ErrorRates.Tally(
                              so.kind(), so.wrong() + wrong, so.right() + 1 - wrong)));
    }
    return tallies;
  }
}
