package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.TableCheck;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Op;

/**
 * Cells of one column that are taken to be wrong equally often. The number is its name in SQL.
 *
 * @param kind the classes of all columns from which its rate borrows
 */
record CellClass(int number, Kind kind) {
  /** What is believed of a class before any review. */
  enum Kind {
    PLAIN,
    SUSPECT,
    FLAGGED
  }

  static final CellClass PLAIN = new CellClass(0, Kind.PLAIN);
  static final CellClass EMPTY = new CellClass(1, Kind.PLAIN);
  static final CellClass MISSPELT = new CellClass(2, Kind.SUSPECT);
  static final CellClass DISSENTING = new CellClass(3, Kind.SUSPECT);
  static final CellClass HIGH = new CellClass(4, Kind.SUSPECT);
  static final CellClass LOW = new CellClass(5, Kind.SUSPECT);
  static final CellClass RARE = new CellClass(6, Kind.SUSPECT);

  /** A text that no other cell has, in a column where that is usual. */
  static final CellClass SINGLE = new CellClass(13, Kind.PLAIN);

  /** A text with a character outside ASCII, which is where a wrong encoding shows. */
  static final CellClass FOREIGN = new CellClass(14, Kind.PLAIN);

  /** Its value was corrected in a reviewed row. */
  static CellClass recurring(boolean isFlagged) {
    return isFlagged ? new CellClass(7, Kind.FLAGGED) : new CellClass(8, Kind.SUSPECT);
  }

  /** It has the true value of a reviewed row in its dependency's group. */
  static CellClass confirmed(boolean isFlagged) {
    return isFlagged ? new CellClass(9, Kind.FLAGGED) : new CellClass(10, Kind.PLAIN);
  }

  /** It lacks that value. */
  static CellClass contradicted(boolean isFlagged) {
    return isFlagged ? new CellClass(11, Kind.FLAGGED) : new CellClass(12, Kind.SUSPECT);
  }

  static CellClass failing(TableCheck check) {
    return new CellClass(15 + check.index(), Kind.FLAGGED);
  }

  /** A branch of a CASE that gives this class. */
  Expr when(Items... conditions) {
    return Op.WHEN.of(and(conditions), lit(number));
  }
}
