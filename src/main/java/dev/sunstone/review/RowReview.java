package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
  public Relation removals(Arcs arcs, int worlds, long seed) {
    Engine engine = table.engine();
    Expr isSpurious = col("is_spurious");
    Relation pins =
        Lookup.of(ID, ColumnType.BIGINT)
            .with(isSpurious, ColumnType.BOOLEAN)
            .load(
                engine,
                sample.rows().stream()
                    .filter(ReviewedRow::isUnchanged)
                    .map(
                        row ->
                            Arrays.<@Nullable String>asList(
                                row.today().orElseThrow().id(), Boolean.toString(row.isSpurious())))
                    .toList());
    Relation rows = table.rowsAsDrawn(List.of()).view();
    Expr isDuplicate = TodaysRows.isDuplicate(table);
    Expr own =
        Op.CASE.of(
            each(checks, check -> CellClass.PLAIN.failing(check).when(check.failed())),
            CellClass.PLAIN.when(TRUE));
    Expr lot = uniform(ID, Chance.salt(seed, table.drawSpace().name()));
    Relation classed =
        select(ID, own.as(Arcs.CLASS), lot.as(Arcs.LOT)).from(rows).where(isDuplicate.isNotTrue());
    Relation certain = select(ID).from(pins).where(isSpurious);
    return unionAll(
        arcs.taking(
                engine,
                selectAll(classed).where(arcs.mayCover()),
                Exprs.NONE,
                (any, world) -> List.of())
            .leftJoin(pins.as("pin"), equal("pin", "d", ID))
            .where(ID.of("pin").isNull())
            .withItems(ID.of("d"), Arcs.WORLD.of("p")),
        select(ID, Arcs.WORLD).from(certain).join(new Relation.Series(1, worlds, "world")));
  }

  /** Of the row with an {@code id}: -1 if a reviewer has passed it, 1 if it is spurious, or 0. */
  public Expr standing() {
    Exprs verdicts =
        each(
            sample.rows().stream().filter(row -> row.isUnchanged()).toList(),
            row ->
                Op.WHEN.of(
                    ID.eq(Long.parseLong(row.today().orElseThrow().id())),
                    lit(row.isSpurious() ? 1 : -1)));
    return verdicts.isEmpty() ? lit(0).asBigint() : Op.CASE.of(verdicts, Op.ELSE.of(lit(0)));
  }

  Map<CellClass, Tally> tallies() {
    ListMultimap<CellClass, Tally.Seen> seen = ArrayListMultimap.create();
    for (Ord<ReviewedRow> row : Ord.zip(sample.rows())) {
      sample
          .failed(row.i, checks)
          .map(
              failed -> failed.isEmpty() ? CellClass.PLAIN : CellClass.PLAIN.failing(failed.get(0)))
          .ifPresent(own -> seen.put(own, new Tally.Seen(row.e.isSpurious(), row.e.weight())));
    }
    return Maps.toMap(
        Sql.concat(List.of(CellClass.PLAIN), Sql.map(checks, CellClass.PLAIN::failing)),
        own -> Tally.of(own.kind(), 1, seen.get(own)));
  }
}
