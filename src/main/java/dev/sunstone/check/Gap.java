package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.List;

/** The rows that one check finds absent from a table. */
public interface Gap {
  /** More would take hours to draw, and most likely mean a wrong check. */
  long MOST_ROWS = 10_000_000;

  /** The column of {@link #groups} with the number of absent rows. */
  Expr N = col("n");

  TableCheck check();

  /** The table that lacks them, which for a {@code reference} is the parent. */
  LabelledTable table();

  /** The columns whose cells are known. */
  List<Integer> known();

  /**
   * The known columns on which a donor is to agree, of which the last is the first to be given up.
   */
  List<Integer> by();

  /** Which of the table's labelled rows the absent ones would be among. */
  Expr within();

  /** A relation of the known cells, in columns named as the table's are, and {@link #N}. */
  Relation groups();

  long count();

  /** Whether rows must be absent, of which it can count none. */
  default boolean isBlind() {
    return false;
  }

  /** Whether its rows are absent only in the worlds that read the orphans so. */
  default boolean isReading() {
    return check().gap().isEmpty();
  }

  default void warn(Warnings warnings) {}
}
