package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.DISTRIBUTION;
import static dev.sunstone.prior.Terms.FRESH;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.WEIGHT;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.check.TrueValues;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The flagged cells of a column whose true value a check states. Each has a distribution of that
 * one value, which every method can use.
 *
 * @param rows each such cell's {@code id} and its value {@code v}, in its comparable form
 */
record StatedValues(LabelledTable table, int column, Relation rows, long count) {
  /** A negative number that no stratum has. */
  private static final Expr OWN = lit(-1).minus(hash(V, lit("stated")));

  static Optional<StatedValues> of(LabelledTable table, int column) {
    RepairedCell cell = table.repaired(column);
    if (cell.statedAt().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(of(table, column, cell)).filter(found -> found.count > 0);
    } catch (Problem failed) {
      failed.rethrowIfOfSource();
      // The statement that fails alone has the line at fault.
      cell.byStatement()
          .forEach(own -> Problem.at(own.statedAt().orElseThrow(), () -> of(table, column, own)));
      throw failed;
    }
  }

  private static StatedValues of(LabelledTable table, int column, RepairedCell cell) {
    ColumnType type = table.columns().get(column).type();
    Relation flagged =
        select(ID, col(column), col(column).comparable(type).as(X), cell.contextToday())
            .from(table.flaggedRows(Sql.concat(cell.others(), List.of(column))))
            .where(table.flag(column));
    Relation others =
        selectAll(cell.stated(flagged, list(ID, X))).where(V.comparable(type).isDistinctFrom(X));
    Relation rows = select(ID, V.comparable(type).as(V)).from(cell.best(others, list(ID))).kept();
    return new StatedValues(table, column, rows, table.engine().count(rows));
  }

  /** Takes what gives the distributions of the other cells, if there are any. */
  TrueValues over(Supplier<TrueValues> drawn) {
    Select weights =
        select(OWN.as(DISTRIBUTION), V, lit(1).asBigint().as(WEIGHT)).distinct().from(rows);
    if (count == table.flaggedCells(column)) {
      Expr own = col(column).comparable(table.columns().get(column).type());
      Relation cells =
          select(ID.of("s"), own.as(X), OWN.as(DISTRIBUTION), when(FALSE, own).as(FRESH))
              .from(rows.as("s"))
              .join(table.flaggedRows(List.of(column)).as("r"), equal("r", "s", ID));
      return new TrueValues(cells, weights, false, false, false);
    }
    TrueValues others = drawn.get();
    Expr isDrawn = ID.of("s").isNull();
    Relation cells =
        select(
                ID.of("c"),
                X,
                when(isDrawn, DISTRIBUTION, OWN).as(DISTRIBUTION),
                when(isDrawn, FRESH).as(FRESH))
            .from(others.cells().as("c"))
            .leftJoin(rows.as("s"), equal("s", "c", ID))
            .kept();
    return new TrueValues(
        cells,
        unionAll(select(DISTRIBUTION, V, WEIGHT).from(others.weights()), weights).kept(),
        others.hasFresh() && table.engine().exists(selectAll(cells).where(DISTRIBUTION.isNull())),
        false,
        others.mayHoldOwn());
  }
}
