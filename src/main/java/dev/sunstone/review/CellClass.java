package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.TableCheck;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cells of one column that are taken to be wrong equally often. The number is its name in SQL.
 *
 * @param kind the classes of all columns from which its rate borrows
 * @param words what its cells have in common, as the end of "the column is"
 */
record CellClass(int number, Kind kind, String words) {
  /** Each has the log-odds of a wrong cell that are likeliest before any review. */
  enum Kind {
    /** Other rows bear the value out. */
    AGREEING(-6),
    PLAIN(-4.5),
    /** It is only unusual, which says less the more cells are so. */
    ODD(-1),
    /** Other rows suggest another value. */
    CONTESTED(0.5),
    FLAGGED(1.5),
    /** It is flagged, but a reviewed row speaks for it. */
    CLEARED(-1.5);

    final double logOdds;

    Kind(double logOdds) {
      this.logOdds = logOdds;
    }

    boolean isFlagged() {
      return this == FLAGGED || this == CLEARED;
    }
  }

  static final CellClass PLAIN = new CellClass(0, Kind.PLAIN, "");
  static final CellClass EMPTY = new CellClass(1, Kind.ODD, "empty");
  static final CellClass MISSPELT = new CellClass(2, Kind.CONTESTED, "near a commoner spelling");
  static final CellClass DISSENTING = new CellClass(3, Kind.CONTESTED, "at odds with like rows");
  static final CellClass AGREEING = new CellClass(4, Kind.AGREEING, "");
  static final CellClass SCARCE = new CellClass(5, Kind.ODD, "a rare value");
  static final CellClass RARE = new CellClass(6, Kind.ODD, "a value that no other row has");

  /** A text that no other cell has, in a column where that is usual. */
  static final CellClass SINGLE = new CellClass(13, Kind.PLAIN, "");

  /** A text with a character outside ASCII, which is where a wrong encoding shows. */
  static final CellClass FOREIGN = new CellClass(14, Kind.PLAIN, "");

  /** Reviewed cells with this value were flagged too, and were right. */
  static final CellClass CLEARED = new CellClass(15, Kind.CLEARED, "");

  /** The row's reviewer has marked it as wrong, without giving its value. */
  static final CellClass MARKED = new CellClass(16, Kind.FLAGGED, "");

  /** Each check has this many numbers for its classes, and so have the unflagged cells. */
  private static final int LOOKS = 100;

  /** Its value was corrected in a reviewed row. */
  static CellClass recurring(boolean isFlagged) {
    return isFlagged ? new CellClass(7, Kind.FLAGGED, "") : new CellClass(8, Kind.CONTESTED, "");
  }

  /** It has the true value of a reviewed row in its dependency's group. */
  static CellClass confirmed(boolean isFlagged) {
    return isFlagged ? new CellClass(9, Kind.CLEARED, "") : new CellClass(10, Kind.AGREEING, "");
  }

  /** It lacks that value. */
  static CellClass contradicted(boolean isFlagged) {
    return isFlagged ? new CellClass(11, Kind.FLAGGED, "") : new CellClass(12, Kind.CONTESTED, "");
  }

  /** All those that come from reviewed rows, and not from checks or looks. */
  static List<CellClass> ofReview() {
    return Stream.of(false, true)
        .flatMap(flag -> Stream.of(recurring(flag), confirmed(flag), contradicted(flag)))
        .collect(Collectors.toCollection(() -> new ArrayList<>(List.of(CLEARED, MARKED))));
  }

  /** The cells that lie so many bands of {@link Sizes} above the usual ones, or below them. */
  static CellClass ofSize(int band, String bound) {
    return new CellClass(LOOKS / 2 + band, Kind.ODD, (band > 0 ? "over " : "under ") + bound);
  }

  /** The cells of this look that fail a check. */
  CellClass failing(TableCheck check) {
    String flagged = "flagged by " + check.name();
    return new CellClass(
        LOOKS * (1 + check.index()) + number,
        Kind.FLAGGED,
        words.isEmpty() ? flagged : flagged + " and " + words);
  }

  boolean isOf(TableCheck check) {
    return number / LOOKS == 1 + check.index();
  }

  /** A branch of a CASE that gives this class. */
  Expr when(Items... conditions) {
    return Op.WHEN.of(and(conditions), lit(number));
  }
}
