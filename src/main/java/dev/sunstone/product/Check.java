package dev.sunstone.product;

import static java.util.stream.Collectors.joining;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A check on an input table or on a port.
 *
 * @param columns the columns whose cells it tests: none for a check on whole rows. A composite
 *     {@code reference} flags all of its several. A {@code consistency} check with several leaves
 *     open which one is wrong, and with none it may be any that its condition reads.
 * @param flag on a port, the source column to flag, if the checked one is computed from several
 * @param shouldBe the true value of a cell that it flags, as SQL on the row
 */
public record Check(
    Place place,
    @Nullable Text name,
    List<Text> columns,
    @Nullable Text where,
    Rule rule,
    @Nullable Text flag,
    @Nullable Text shouldBe) {
  /** A check from the fields that a product file would have. */
  public static Check of(Map<String, Object> fields, Place place) {
    return CheckReader.read(Yaml.of(fields, place), true);
  }

  /** All the SQL that the user wrote in it. */
  public List<Text> sql() {
    List<Text> all = new ArrayList<>(Stream.of(where, shouldBe).filter(Objects::nonNull).toList());
    if (rule instanceof Consistency own) {
      all.add(own.condition());
    } else if (rule instanceof Unique own) {
      all.addAll(own.by());
      Optional.ofNullable(own.keep()).ifPresent(all::add);
    } else if (rule instanceof Missing own) {
      all.add(own.expected());
    }
    return all;
  }

  /** What it asks, wherever it is written and whatever it is called. */
  public String demand() {
    return List.of(columns, String.valueOf(where), rule).toString();
  }

  /** Its name, or the one that it gets on this table or port. */
  public String nameOn(String subject) {
    String cells = columns.stream().map(Text::value).collect(joining("+"));
    String usual = subject + (columns.isEmpty() ? "" : "." + cells) + "." + rule.type();
    return name == null ? usual : name.value();
  }

  public Check named(String other) {
    return new Check(place, new Text(other, place), columns, where, rule, flag, shouldBe);
  }

  /** The same check, put in other terms. */
  public Check as(List<Text> cells, @Nullable Text scope, Rule demand) {
    return new Check(place, name, cells, scope, demand, flag, shouldBe);
  }

  public Check stating(@Nullable Text value) {
    return new Check(place, name, columns, where, rule, flag, value);
  }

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
    /** Each is the reading of some worlds. */
    UNSAID
  }

  /** No row is within the check's {@code where}. */
  public record Spurious() implements Rule {}

  /** Each group has so many rows: a whole number, or a SELECT of the groups and their counts. */
  public record Missing(List<Text> by, Text expected) implements Rule {}

  /** No other value is more frequent among the rows that agree on these columns. */
  public record Dependency(List<Text> determinedBy) implements Rule {}

  /**
   * No other row shares these columns or expressions, or else the key. {@code keep} orders the rows
   * that do.
   */
  public record Unique(List<Text> by, @Nullable Text keep) implements Rule {}
}
