package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.eval.repairs.EditedTable.IS_GONE;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.prior.RowRepair;
import dev.sunstone.review.RowReview;
import dev.sunstone.review.TableReview;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * All that differs in the worlds of one table, as edits of cells and removals of rows. It serves
 * where a cell need not differ in every world: under a review, or under {@link Readings}.
 */
final class TableEdits {
  private final LabelledTable table;
  private final Optional<TableReview> review;
  private final Readings readings;
  private final JointRepairs joint;
  private final Draws draws;
  private final Map<Integer, Relation> cells = new HashMap<>();
  private final Supplier<Relation> removals = Suppliers.memoize(this::drawRemovals);
  private final Map<Set<Integer>, Relation> copies = new LinkedHashMap<>();
  private final Map<List<Object>, EditedTable> variations = new HashMap<>();

  TableEdits(LabelledTable table, Draws draws) {
    this.table = table;
    this.review = TableReview.of(table);
    this.readings = new Readings(table);
    this.joint = new JointRepairs(table, readings, draws);
    this.draws = draws;
  }

  boolean isReviewed() {
    return review.isPresent();
  }

  Readings readings() {
    return readings;
  }

  /** How many of a column's flagged cells have each {@link RowRepair#origin}, in the mean world. */
  Repairs.Origins origins(int column) {
    if (isReviewed(column) || !readings.needsRow(column)) {
      TrueValues values = table.prior().trueValues(column);
      long stated = table.prior().statedCells(column);
      long unknown =
          values.hasFresh()
              ? table.engine().count(selectAll(values.cells()).where(col("distribution").isNull()))
              : 0;
      return new Repairs.Origins(stated, table.flaggedCells(column) - stated - unknown, unknown);
    }
    Exprs counts =
        each(
            List.of(RowRepair.STATED, RowRepair.DRAWN, RowRepair.UNKNOWN),
            own -> countIf(col("origin").eq(own)));
    double[] all = table.engine().summarise(select(counts).from(joint.cells(column)));
    return new Repairs.Origins(
        all[0] / draws.worlds(), all[1] / draws.worlds(), all[2] / draws.worlds());
  }

  private boolean isReviewed(int column) {
    return review.filter(own -> own.covers(column)).isPresent();
  }

  boolean reach(int column) {
    return isReviewed(column) || table.flaggedCells(column) > 0;
  }

  /** As {@link Repairs#edits}. */
  Relation edits(int column) {
    draw(List.of(column));
    Select all =
        select(list(ID, WORLD, col("v")).of("e")).from(requireNonNull(cells.get(column)).as("e"));
    if (!isReviewed(column) && readings.needsRow(column)) {
      return all.plus(col("e", "origin").ne(RowRepair.UNKNOWN).as(Repairs.IS_KNOWN));
    } else if (table.flaggedCells(column) == 0) {
      return all.plus(TRUE.as(Repairs.IS_KNOWN));
    }
    Relation unknown =
        selectAll(draws.values(table, column).cells()).where(col("distribution").isNull());
    return all.leftJoin(
            unknown.as("u"), equal("u", "e", ID), col("u", "fresh").agreesWith(col("e", "v")))
        .plus(ID.of("u").isNull().as(Repairs.IS_KNOWN));
  }

  Relation removals() {
    return removals.get();
  }

  EditedTable in(List<Integer> columns, Batch batch) {
    return variations.computeIfAbsent(
        List.of(columns, batch),
        absent -> EditedTable.of(table, columns, edited(columns), batch, changes(columns, batch)));
  }

  /** As {@link EditedTable#changes}. */
  private Relation changes(List<Integer> columns, Batch batch) {
    if (batch.apart().isEmpty()) {
      return inBatch(allCopies(columns), columns, batch, 0);
    }
    List<Select> parts =
        Repairs.changing(table, columns, batch).stream()
            .map(check -> inBatch(copiesUnder(check, columns), columns, batch, batch.offset(check)))
            .toList();
    return (parts.isEmpty()
            ? inBatch(allCopies(columns), columns, batch, 0).where(FALSE)
            : unionAll(parts))
        .kept();
  }

  /** The copies that differ in the batch's worlds, whose bits come after {@code offset} others. */
  private Select inBatch(Relation rows, List<Integer> columns, Batch batch, int offset) {
    Exprs flags = each(edited(columns), EditedTable::isEdited);
    Expr place = WORLD.plus(offset - batch.skipped()).cast(new ColumnType("INTEGER"));
    return select(cols(columns), flags, ID, IS_GONE, Masks.only(place).as(BIT))
        .from(rows)
        .where(
            WORLD.gt(batch.skipped()),
            WORLD.le(lit(batch.skipped() + batch.count())),
            or(flags, IS_GONE));
  }

  /** One table serves every port, unless each statement would have to compute all of it. */
  private Relation allCopies(List<Integer> columns) {
    Set<Integer> wanted = new TreeSet<>(columns);
    if (table.engine().keepsRows()) {
      Optional<Set<Integer>> known =
          copies.keySet().stream().filter(held -> held.containsAll(columns)).findFirst();
      if (known.isPresent()) {
        return requireNonNull(copies.get(known.get()));
      }
      wanted.addAll(table.expectedColumns());
    }
    List<Integer> all = List.copyOf(wanted);
    return copies.computeIfAbsent(
        wanted,
        absent -> copies(all, edited(all), isReviewed() || table.hasExtraRows(), TRUE).kept());
  }

  /**
   * Only what one check flags is edited, or for the errors that no check finds, what none flags.
   */
  private Relation copiesUnder(TableCheck check, List<Integer> columns) {

    return copies(
        columns,
        edited(columns).stream().filter(check.columns()::contains).toList(),
        check.flagsRows(),
        check.answersFor());
  }

  /**
   * Each row that meets a condition, in each world that edits one of some columns or {@code
   * removes} it.
   */
  private Relation copies(
      List<Integer> columns, List<Integer> edited, boolean removes, Expr condition) {
    Map<String, Relation> edits = new LinkedHashMap<>();
    draw(edited);
    edited.forEach(column -> edits.put("e" + column, cells.get(column)));
    if (removes) {
      edits.put("gone", removals.get());
    }
    Relation touched = unionAll(Sql.map(edits.values(), edit -> select(ID, WORLD).from(edit)));
    Select rows =
        select(ID.of("r"), WORLD.of("w"), (removes ? ID.of("gone").isNotNull() : FALSE).as(IS_GONE))
            .from(select(ID, WORLD).distinct().from(touched).as("w"))
            .join(
                selectAll(table.rowsAsDrawn(columns)).where(condition).as("r"),
                equal("r", "w", ID));
    for (Map.Entry<String, Relation> edit : edits.entrySet()) {
      rows = rows.leftJoin(edit.getValue().as(edit.getKey()), equal(edit.getKey(), "w", ID, WORLD));
    }
    for (int column : columns) {
      String edit = "e" + column;
      Expr cell = when(ID.of(edit).isNull(), col("r", column), col(edit, "v")).as(col(column));
      Expr flag = EditedTable.isEdited(column);
      rows =
          edited.contains(column)
              ? rows.plus(cell, ID.of(edit).isNotNull().as(flag))
              : rows.plus(col("r", column), FALSE.as(flag));
    }
    return rows;
  }

  private List<Integer> edited(List<Integer> columns) {
    return columns.stream().filter(this::reach).toList();
  }

  /**
   * Each step starts for all columns before one is waited for, so that the scans overlap the small
   * statements.
   */
  private void draw(List<Integer> columns) {
    List<Integer> wanted = columns.stream().filter(column -> !cells.containsKey(column)).toList();
    Map<Integer, Supplier<Relation>> started = Maps.toMap(wanted, this::start);
    Engine engine = table.engine();
    Maps.toMap(wanted, c -> engine.storeAhead(requireNonNull(started.get(c)).get(), t -> List.of()))
        .forEach((column, stored) -> cells.put(column, stored.get()));
  }

  private Supplier<Relation> start(int column) {
    CellEdits edits = new CellEdits(table, column, draws);
    Optional<Supplier<Relation>> together =
        table.flaggedCells(column) > 0 && readings.needsRow(column)
            ? Optional.of(() -> joint.cells(column))
            : Optional.empty();
    return isReviewed(column)
        ? edits.start(review.orElseThrow(), together)
        : together.orElse(edits::asChecked);
  }

  private Relation drawRemovals() {
    long seed = draws.seed();
    int worlds = draws.worlds();
    Optional<RowReview> rows = review.map(TableReview::rows);
    List<Relation> all = readings.removals(seed, worlds, rows);
    review.ifPresent(
        own -> all.add(rows.orElseThrow().removals(own.arcsOfRows(seed, worlds), worlds, seed)));
    return select(ID, WORLD).distinct().from(unionAll(all)).kept();
  }
}
