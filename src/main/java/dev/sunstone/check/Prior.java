package dev.sunstone.check;

import dev.sunstone.problem.Warnings;
import java.util.Collection;
import java.util.List;

/** The model of one table's true values, as far as its checks and its readers need to know it. */
public interface Prior {
  TrueValues trueValues(int column);

  /** What the table's missed rows may be, in at least these columns. */
  List<MissedValues> missedValues(Collection<Integer> columns);

  /** The columns that the product file gives as this one's predictors. */
  List<Integer> declaredColumns(int column);

  /** Whether the column's predictors are to be found in the data, which may then be any columns. */
  boolean isLearned(int column);

  /**
   * The predictors of these columns, where they can be found before the flags are counted. One pass
   * then keeps both.
   */
  List<Integer> earlyPredictors(Collection<Integer> read);

  ColumnHabits habits(int column);

  /** What the columns that were drawn for were drawn given. */
  List<ColumnPrior> report();

  /** Says where the values that were drawn rest on little. */
  void warn(Warnings warnings);
}
