package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.check.TrueValues;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.prior.RowRepair;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The repairs of columns that {@link Readings} links. Each flagged row is copied for each world, in
 * which its readings say which cells are wrong, and those are then repaired in turn.
 */
final class JointRepairs {
  private final LabelledTable table;
  private final Readings readings;
  private final Draws draws;
  private final Map<List<Integer>, Relation> repaired = new HashMap<>();

  JointRepairs(LabelledTable table, Readings readings, Draws draws) {
    this.table = table;
    this.readings = readings;
    this.draws = draws;
  }

  /**
   * Each repaired cell's {@code id}, its {@code world}, its value {@code v} and its {@code origin}.
   */
  Relation cells(int column) {
    return select(ID, WORLD, col(column).as("v"), RowRepair.origin(column).as("origin"))
        .from(repaired.computeIfAbsent(readings.linked(column), this::repair))
        .where(RowRepair.origin(column).isNotNull());
  }

  private Relation repair(List<Integer> linked) {
    RowRepair repair =
        new RowRepair(table, draws.seed(), draws.worlds(), draws.takesAlternatives());
    return repair.repairAll(inWorlds(linked, repair.columns(linked)), linked, true);
  }

  /** The rows as {@link RowRepair} takes them. */
  private Select inWorlds(List<Integer> linked, List<Integer> columns) {
    List<TableCheck> checks =
        linked.stream().flatMap(column -> readings.checksOn(column).stream()).distinct().toList();
    Select rows =
        select(ID.of("r"), WORLD.of("w"), cols(columns).plus(table.outcomes()).of("r"))
            .from(
                selectAll(table.flaggedRows(columns))
                    .where(or(each(checks, TableCheck::suspects)))
                    .as("r"))
            .join(Masks.numbers(1, draws.worlds()).as("w"));
    for (TableCheck check : checks) {
      Select before = rows;
      rows =
          readings
              .cellsOf(check)
              .map(cells -> cells.addTo(before))
              .or(
                  () ->
                      Readings.tiesOf(check)
                          .map(ties -> ties.addTo(before, draws.seed(), draws.worlds())))
              .orElse(before);
    }
    for (int column : columns.stream().filter(table::isChecked).toList()) {
      Exprs wrong =
          each(
              linked.contains(column) ? readings.checksOn(column) : List.of(),
              check -> isWrong(check, column));
      rows = rows.plus(or(wrong).isTrue().as(table.flag(column)));
    }
    for (int column : linked) {
      rows = withOffer(rows, column);
    }
    return rows;
  }

  /** Whether a check has the cell wrong in the row's world. */
  private Expr isWrong(TableCheck check, int column) {
    Expr failed = check.failed().of("r");
    return readings
        .cellsOf(check)
        .map(cells -> and(failed, cells.isWrong(column, draws.seed(), draws.worlds())))
        .or(
            () ->
                Readings.tiesOf(check)
                    .map(
                        ties ->
                            when(ties.pick().isNull(), failed, col("r", column).ne(ties.pick()))))
        .or(
            () ->
                readings
                    .orphansOf(check)
                    .map(orphans -> and(failed, not(isTaken(orphans, Question.LOST_PARENT)))))
        .orElse(failed);
  }

  /** A cell is offered its group's pick in a tie, and else what the prior draws for it. */
  private Select withOffer(Select rows, int column) {
    Relation drawn = drawn(column, draws.values(table, column));
    Optional<Question> group = readings.groupOf(column);
    if (group.isPresent()) {
      Relation wider = drawn(column, draws.widerValues(table, column));
      drawn =
          unionAll(
              selectAll(drawn).where(isTaken(group.get(), 0)),
              selectAll(wider).where(isTaken(group.get(), 1)));
    }
    String alias = "o" + column;
    Expr value = col(alias, "v");
    Expr origin = col(alias, "origin");
    for (TableCheck check :
        table.prior().passesChecks() ? readings.checksOn(column) : List.<TableCheck>of()) {
      for (Ties ties : Readings.tiesOf(check).stream().toList()) {
        // A row whose determinant is repaired leaves the group.
        Exprs leaves = each(table.tests().determinantsOf(check.index()), table::flag).of("r");
        Expr pick = when(not(or(leaves)), ties.pick());
        value = coalesce(pick, value);
        origin = when(pick.isNull(), origin, lit(RowRepair.STATED));
      }
    }
    Relation offers =
        select(ID.as("offered_to"), WORLD.as("offered_in"), cols("v", "origin")).from(drawn);
    return rows.plus(value.as(RowRepair.offer(column)), origin.as(RowRepair.offerOrigin(column)))
        .leftJoin(
            offers.kept().as(alias),
            col(alias, "offered_to").eq(ID.of("r")),
            col(alias, "offered_in").eq(WORLD.of("w")));
  }

  private Relation drawn(int column, TrueValues values) {
    Expr origin = when(col("distribution").isNull(), lit(RowRepair.UNKNOWN), lit(RowRepair.DRAWN));
    Relation cells =
        select(
                ID,
                origin.as("origin"),
                WeightedSampler.seedOf(table, column, draws.seed()).as("seed"))
            .from(values.cells());
    return select(ID, WORLD, col("drawn").as("v"), col("origin"))
        .from(
            new CellEdits(table, column, draws)
                .draws(values, cells, list(ID, col("origin")))
                .apply(draws.worlds()));
  }

  private Expr isTaken(Question question, int reading) {
    return question.isTaken(reading, WORLD, draws.seed(), draws.worlds());
  }
}
