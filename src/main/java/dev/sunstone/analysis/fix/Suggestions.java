package dev.sunstone.analysis.fix;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.ROWS_SO_FAR;
import static dev.sunstone.sql.Dsl.abs;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.onlyIf;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.orderBy;
import static dev.sunstone.sql.Dsl.partitionBy;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.rowNumber;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.sum;
import static dev.sunstone.sql.Dsl.unionAll;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the worlds make of the rows that some checks of one table flag. A suggestion's chance is the
 * share of the worlds that agree with it.
 */
public record Suggestions(Repairs repairs, LabelledTable table, List<TableCheck> checks) {
  static final Expr VALUE = col("v");
  static final Expr CHANCE = col("chance");

  /** The likeliest of many unlikely numbers is an accident of the draws. Their median is not. */
  private static final double CLEAR_LEAD = 0.2;

  private static final Expr N = col("n");

  /** The columns in which a cell may get one. */
  List<Integer> columns() {
    return checks.stream()
        .filter(TableCheck::hasErrors)
        .flatMap(check -> check.columns().stream())
        .filter(column -> Review.isPossible(table, column) && repairs.on(table, column))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * A query of each cell's {@code id}, its likeliest other {@link #VALUE}, and its {@link #CHANCE}.
   */
  Relation cells(int column) {
    Relation counts =
        select(ID.of("e"), VALUE, count().as(N))
            .from(repairs.edits(table, column).as("e"))
            .join(rowsOf(check -> check.columns().contains(column)).as("r"), equal("r", "e", ID))
            .where(Repairs.IS_KNOWN, VALUE.isDistinctFrom(col("r", column)))
            .groupBy(ID.of("e"), VALUE);
    Expr all = sum(N).over(partitionBy(ID));
    Expr upToHere = sum(N).over(partitionBy(ID), orderBy(VALUE), ROWS_SO_FAR);
    Expr offCentre = abs(upToHere.times(2).minus(N).minus(all));
    Relation placed =
        select(ID, VALUE, N, all.as("total"), offCentre.as("off_centre")).from(counts);
    Exprs order =
        list(
            when(N.ge(col("total").times(real(CLEAR_LEAD))), N, lit(0)).desc(),
            onlyIf(table.columns().get(column).type().isOrdered(), col("off_centre")),
            N.desc(),
            VALUE);
    Relation ranked =
        selectAll(placed).plus(rowNumber(partitionBy(ID), orderBy(order)).as("place"));
    return select(ID, VALUE, share(N).as(CHANCE)).from(ranked).where(col("place").eq(1));
  }

  boolean mayRemoveRows() {
    return checks.stream().anyMatch(Suggestions::removes);
  }

  /**
   * A query of the {@code id} of each row that should perhaps go, and the {@link #CHANCE} of that.
   */
  Relation removals() {
    return select(ID, share(count()).as(CHANCE))
        .from(repairs.removals(table))
        .where(ID.in(rowsOf(Suggestions::removes).withItems(ID)))
        .groupBy(ID);
  }

  /** How many of the flagged rows are wrong in the mean world. */
  public double wrongRows() {
    List<Relation> wrong = new ArrayList<>();
    columns().forEach(column -> wrong.add(select(ID, WORLD).from(repairs.edits(table, column))));
    if (mayRemoveRows()) {
      wrong.add(repairs.removals(table));
    }
    Relation flagged = rowsOf(any -> true).withItems(ID);
    return wrong.isEmpty()
        ? 0
        : (double)
                table
                    .engine()
                    .count(select(ID, WORLD).distinct().from(unionAll(wrong)).where(ID.in(flagged)))
            / repairs.worlds();
  }

  private static boolean removes(TableCheck check) {
    return check.flagsRows() && check.gap().isEmpty() && check.hasErrors();
  }

  private Select rowsOf(Predicate<TableCheck> isWanted) {
    List<TableCheck> wanted = checks.stream().filter(isWanted).toList();
    List<Integer> read =
        wanted.stream().flatMap(check -> check.columns().stream()).distinct().toList();
    return select(ID, cols(read))
        .from(
            wanted.stream().anyMatch(TableCheck::isUnfound)
                ? table.rowsAsDrawn(read)
                : table.flaggedRows(read))
        .where(or(each(wanted, TableCheck::answersFor)));
  }

  private Expr share(Expr worlds) {
    return worlds.asDouble().dividedBy(real(repairs.worlds()));
  }
}
