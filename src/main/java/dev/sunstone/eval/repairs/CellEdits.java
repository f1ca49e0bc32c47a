package dev.sunstone.eval.repairs;

import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.review.Arcs;
import dev.sunstone.review.ColumnReview;
import dev.sunstone.review.TableReview;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Draws which cells of one column of a reviewed table differ in each world, and what they hold
 * there.
 */
record CellEdits(LabelledTable table, int column, long seed, int worlds) {
  /**
   * Starts on a query of each such cell's {@code id}, its {@code world} and its value {@code v}.
   */
  Supplier<String> start(TableReview review) {
    if (!review.covers(column)) {
      return this::asChecked;
    }
    ColumnReview own = review.column(column);
    Arcs arcs = review.arcsOfCells(column, seed, worlds);
    Supplier<String> cells = table.engine().storeAhead(own.cells(arcs, seed));
    return () -> reviewed(own, arcs, cells.get());
  }

  /** A column that the sheets lack is taken at the word of its checks. */
  private String asChecked() {
    String cells =
        "(SELECT id, %s AS seed FROM %s WHERE %s)"
            .formatted(
                WeightedSampler.seedOf(new InputColumn(table, column), "id", seed),
                table.flaggedRows(List.of(column)),
                table.flag(column));
    return "SELECT id, world, drawn AS v FROM "
        + Sql.derived(
            draw(sampler(table.prior().trueValues(column)), cells, List.of("id"), worlds));
  }

  private String reviewed(ColumnReview own, Arcs arcs, String cells) {
    Engine engine = table.engine();
    String unflagged = "(SELECT * FROM " + cells + " WHERE NOT is_flagged)";
    List<IntFunction<String>> parts = new ArrayList<>();
    if (table.flaggedCells(column) > 0) {
      WeightedSampler prior = sampler(table.prior().trueValues(column));
      parts.add(
          count ->
              draw(
                  prior,
                  "(SELECT * FROM " + cells + " WHERE is_flagged)",
                  own.cellColumns(),
                  count));
    }
    if (own.habits().values() > 1) {
      WeightedSampler others = sampler(otherValues(unflagged, own.habits()));
      parts.add(count -> draw(others, unflagged, own.cellColumns(), count));
    } else {
      // With no other value to take, a wrong cell takes a correction, or else stays.
      parts.add(
          count ->
              "SELECT %s, world, x AS drawn FROM %s AS r CROSS JOIN %s"
                  .formatted(
                      Sql.list(own.cellColumns()), unflagged, engine.dialect().worlds(1, count)));
    }
    return "%s UNION ALL SELECT id, world, v FROM (SELECT * FROM %s WHERE is_wrong) AS pins CROSS JOIN %s"
        .formatted(
            own.mending()
                .edits(
                    arcs,
                    count -> Sql.unionAll(Sql.map(parts, part -> part.apply(count))),
                    worlds,
                    seed,
                    table.drawName(column)),
            own.pins(),
            engine.dialect().worlds(1, worlds));
  }

  /**
   * An unflagged cell that is wrong takes another value of the column's sample. Among names, a
   * spoilt form of a common one would have shown as that, so those are no likelier than the rest.
   */
  private TrueValues otherValues(String cells, ColumnHabits habits) {
    boolean isFlat = habits.isOpenEnded() && table.columns().get(column).type().isText();
    Engine engine = table.engine();
    String whole = ColumnType.BIGINT.cast("0") + " AS distribution";
    return new TrueValues(
        engine.view(
            "SELECT id, x, %s, CASE WHEN FALSE THEN x END AS fresh FROM %s AS cells"
                .formatted(whole, cells)),
        engine.view(
            "SELECT %s, v, %s AS weight FROM %s GROUP BY v"
                .formatted(
                    whole, isFlat ? ColumnType.BIGINT.cast("1") : "count(*)", habits.donors())),
        false,
        false,
        true);
  }

  private WeightedSampler sampler(TrueValues values) {
    return new WeightedSampler(table.engine(), values, column);
  }

  private String draw(WeightedSampler sampler, String cells, List<String> carried, int count) {
    return "SELECT %s, world, %s AS drawn FROM %s"
        .formatted(
            Sql.list(carried),
            table.engine().dialect().restored(sampler.value(), table.columns().get(column).type()),
            WeightedSampler.inEachWorld(
                List.of(sampler),
                Sql.concat(Sql.map(carried, name -> "r." + name), sampler.terms("r.seed")),
                cells,
                List.of(),
                new Batch(0, count)));
  }
}
