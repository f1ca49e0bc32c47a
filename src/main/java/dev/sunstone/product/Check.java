package dev.sunstone.product;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A check on an input table.
 *
 * @param columns the columns whose cells it tests: none for a check on whole rows, and several only
 *     for a composite {@code reference}
 */
public record Check(
    Place place, @Nullable Text name, List<Text> columns, @Nullable Text where, Rule rule) {

  /** What the check demands. */
  public sealed interface Rule {
    /** The name of the rule in the product file. */
    default String type() {
      return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
  }

  /** The cell is not NULL. */
  public record Fullness() implements Rule {}

  /** The cell is NULL or meets every bound that is given. */
  public record Domain(
      @Nullable List<Text> values, @Nullable Text min, @Nullable Text max, @Nullable Text pattern)
      implements Rule {}

  /** The condition is not FALSE on the cell's row. */
  public record Consistency(Text condition) implements Rule {}

  /** The cells occur in these columns, each written {@code table.column}. */
  public record Reference(List<Text> to, Fault fault) implements Rule {}

  /** What an orphan means: that its cell is wrong, or that the parent table lacks a row. */
  public enum Fault {
    CHILD,
    PARENT,
    /** It is taken as {@link #CHILD}, with a warning. */
    UNSAID
  }

  /** No row is within the check's {@code where}. */
  public record Spurious() implements Rule {}

  /** Each group has so many rows: a whole number, or a SELECT of the groups and their counts. */
  public record Missing(List<Text> by, Text expected) implements Rule {}

  /** No other value is more frequent among the rows that agree on these columns. */
  public record Dependency(List<Text> determinedBy) implements Rule {}

  /** No other row shares the table's key. {@code keep} orders the rows that do. */
  public record Unique(@Nullable Text keep) implements Rule {}
}
