package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedValues;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Draws a donor for each missed row of a table, in each repair. All of a row's columns come from
 * that one.
 */
record RowDraws(LabelledTable table, List<Integer> columns, Draws draws) {
  /**
   * A query of the columns, an {@code id} and the worlds as {@code bit}, if the batch restores any
   * row.
   */
  Optional<Relation> in(Batch batch) {
    List<Relation> selects = new ArrayList<>();
    for (MissedValues missed : table.prior().missedValues(columns)) {
      if (batch.apart().isEmpty()) {
        selects.add(draw(missed, TRUE, batch, 0));
      }
      batch
          .apart()
          .forEach(
              check ->
                  Optional.ofNullable(missed.part().foundBy().get(check))
                      .ifPresent(
                          own -> selects.add(draw(missed, own, batch, batch.offset(check)))));
    }
    return selects.isEmpty() ? Optional.empty() : Optional.of(unionAll(selects));
  }

  private Relation draw(MissedValues missed, Expr wanted, Batch batch, int offset) {
    Gap gap = missed.part().gap();
    Question orphans = Question.ofOrphans(gap, table, gap.known());
    List<Integer> restoring =
        Util.range(1, batch.count() + 1).stream()
            .filter(
                world ->
                    !gap.isReading()
                        || orphans.readingIn(world + batch.skipped(), draws.seed())
                            == Question.LOST_PARENT)
            .toList();
    Expr isRestored =
        !gap.isReading()
            ? TRUE
            : restoring.isEmpty() ? FALSE : WORLD.in(each(restoring, world -> lit(world)));
    Select cells = select(missed.cells(columns), ID.of("r"));
    if (missed.own().containsAll(columns)) {
      long everyRepair = restoring.stream().mapToLong(world -> 1L << (world + offset)).sum();
      return cells
          .plus(lit(everyRepair).asBigint().as(BIT))
          .from(missed.rows().as("r"))
          .where(wanted, lit(everyRepair != 0));
    }
    Expr chance =
        uniform(
            hash(ID, lit(draws.seed() + " " + table.drawSpace().name())),
            WORLD.plus(batch.skipped()).asBigint());
    Relation drawn =
        select(STAR, Op.FLOOR.of(chance.times(col("donors"))).asBigint().as("drawn"))
            .from(missed.rows())
            .join(Masks.numbers(1, batch.count()))
            .where(wanted, isRestored);
    return cells
        .plus(Masks.only(WORLD.of("r").plus(offset)).as(BIT))
        .from(drawn.as("r"))
        .leftJoin(
            missed.donors().as("d"),
            equal("d", "r", col("stratum")),
            col("d", "nth").eq(col("r", "drawn")));
  }
}
