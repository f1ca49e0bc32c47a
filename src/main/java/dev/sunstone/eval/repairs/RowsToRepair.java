package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Some columns of a table's flagged rows, and the form of their repairs. {@link ColumnDraws} and
 * {@link CellDraws} differ only in how they look the values up.
 *
 * @param flagged those of the columns that have flags
 * @param wanted conditions on a flagged row {@code r}, without which its repairs would be dropped
 */
record RowsToRepair(
    LabelledTable table, List<Integer> columns, List<Integer> flagged, Exprs wanted, long seed) {
  Exprs flags() {
    return each(flagged, table::flag);
  }

  /** The wanted rows {@code r} that meet a condition too, with all that a repair keeps. */
  Select where(Expr condition) {
    return select(cols(columns).plus(flags(), ID).of("r"))
        .from(table.flaggedRows(columns).as("r"))
        .where(wanted, condition);
  }

  /**
   * Puts the drawn values in place of the flagged cells.
   *
   * @param inWorlds a FROM clause with such rows in each {@code world}
   * @param drawn for some columns, the value that was looked up there, in its comparable form
   * @param areAllFlagged whether every row has a flag in each of those
   */
  Relation repaired(Select inWorlds, Map<Integer, Expr> drawn, boolean areAllFlagged) {
    List<Expr> cells = new ArrayList<>(cols(columns));
    drawn.forEach(
        (column, comparable) -> {
          Expr value = comparable.restored(table.columns().get(column).type());
          Expr cell = areAllFlagged ? value : when(table.flag(column), value, col(column));
          cells.set(columns.indexOf(column), cell.as(col(column)));
        });
    return inWorlds.withItems(list(cells), flags(), ID, Masks.only(WORLD).as(BIT));
  }
}
