package dev.sunstone.check;

import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Relation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The model of one table's true values, as far as its checks and its readers need to know it. */
public interface Prior {
  TrueValues trueValues(int column);

  /**
   * Other true values, if some flagged cells lie in a group with few unflagged ones to speak for
   * it.
   */
  Optional<TrueValues> widerValues(int column);

  /** Whether its repairs pass the checks. The paper's prior knows only `shouldBe`. */
  boolean passesChecks();

  /**
   * The {@code id} and the value {@code v} of each of the {@link #statedCells}, if there is any.
   */
  Optional<Relation> statedValues(int column);

  /** How many of a column's flagged cells have a stated value, whatever the rest of the row is. */
  long statedCells(int column);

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
