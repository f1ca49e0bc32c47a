package dev.sunstone.eval.damage;

import dev.sunstone.check.LabelledTable;
import java.util.Collection;
import java.util.OptionalInt;

/** One kind of error in one column, or in a table's rows. */
public record Trial(LabelledTable table, OptionalInt column, Mishap mishap) {
  public boolean strikes(int other) {
    return column.equals(OptionalInt.of(other));
  }

  /** Whether a reader of these columns of the table would see it. */
  public boolean reaches(Collection<Integer> read) {
    return column.isEmpty() || read.contains(column.getAsInt());
  }
}
