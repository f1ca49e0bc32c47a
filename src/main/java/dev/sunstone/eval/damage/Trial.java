package dev.sunstone.eval.damage;

import dev.sunstone.check.LabelledTable;
import java.util.Collection;
import java.util.OptionalInt;

/** One kind of error in one column, or in a table's rows. */
public record Trial(LabelledTable table, OptionalInt column, Mishap mishap) {
  public boolean strikes(int other) {
    return column.equals(OptionalInt.of(other));
  }

  /** Whether it changes which rows the table has, as a cell does that the input's `where` reads. */
  public boolean movesRows() {
    return column.isEmpty() || table.tests().choosingColumns().contains(column.getAsInt());
  }

  /** Whether a reader of these columns of the table would see it. */
  public boolean reaches(Collection<Integer> read) {
    return movesRows() || read.contains(column.getAsInt());
  }
}
