package dev.sunstone.connector.files;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sunstone.connector.TextCells;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.sql.ColumnType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one column writes its numbers. Where that cannot be told, the user must say. */
record Numerals(TextColumn column, CsvOptions.Decimal mark) {
  private static final ImmutableSet<Look> BY_POINT =
      Sets.immutableEnumSet(
          Look.POINT_DECIMAL, Look.COMMA_THOUSANDS, Look.COMMA_THOUSANDS_AND_FRACTION);
  private static final ImmutableSet<Look> BY_COMMA =
      Sets.immutableEnumSet(Look.COMMA_DECIMAL, Look.POINT_THOUSANDS);

  /**
   * Takes the mark that the options name, if any.
   *
   * @param isDeclared whether a cell that does not parse will be flagged, so that a few may be
   *     strays
   * @param commaNearby whether decimal commas nearby leave in doubt what 1.234 means
   */
  static Numerals of(
      TextColumn column,
      CsvOptions.@Nullable Decimal named,
      boolean isDeclared,
      boolean commaNearby) {
    if (named == CsvOptions.Decimal.COMMA
        && column.has(Look.POINT_DECIMAL)
        && column.example(Look.POINT_DECIMAL).contains(".")
        && !(isDeclared && column.has(Look.COMMA_DECIMAL))) {
      throw column.ambiguous(
          column.example(Look.POINT_DECIMAL),
          "has a decimal point, but the input says `decimal: comma`",
          "decimal: point");
    }
    if (named != null) {
      return new Numerals(column, named);
    }
    long byPoint = column.count(BY_POINT);
    long byComma = column.count(BY_COMMA);
    if (byPoint > 0 && byComma > 0 && !(isDeclared && 2 * byComma < column.count(Look.NUMBERS))) {
      throw column.ambiguous(
          column.example(BY_COMMA.toArray(Look[]::new)),
          "has another decimal mark than `" + column.example(BY_POINT.toArray(Look[]::new)) + "`",
          "decimal: point");
    }
    boolean isStrayAmongWords =
        isDeclared
            && column.has(Look.TEXT)
            && column.mostly(Set.of(Look.INTEGER, Look.POINT_EITHER_WAY, Look.POINT_DECIMAL));
    boolean pointDecides =
        byPoint > 0
            && (column.has(Look.COMMA_THOUSANDS, Look.COMMA_THOUSANDS_AND_FRACTION)
                || !column.has(Look.COMMA_EITHER_WAY));
    if (byComma == 0 && !pointDecides && column.has(Look.COMMA_EITHER_WAY) && !isStrayAmongWords) {
      throw column.ambiguous(
          column.example(Look.COMMA_EITHER_WAY),
          "may have a decimal comma or a thousands separator",
          "decimal: comma");
    }
    if (byPoint == 0 && commaNearby && column.has(Look.POINT_EITHER_WAY)) {
      throw column.ambiguous(
          column.example(Look.POINT_EITHER_WAY),
          "may have a decimal point or a thousands separator, since other cells have decimal"
              + " commas",
          "decimal: comma");
    }
    return new Numerals(
        column, byComma > 0 && byPoint == 0 ? CsvOptions.Decimal.COMMA : CsvOptions.Decimal.POINT);
  }

  /** Whether every cell is a number under the mark. */
  boolean readsAll() {
    return column.only(Look.NUMBERS)
        && (mark == CsvOptions.Decimal.COMMA
            ? !column.has(Look.COMMA_THOUSANDS, Look.COMMA_THOUSANDS_AND_FRACTION)
            : column.count(BY_COMMA) == 0);
  }

  boolean areWhole() {
    return column.only(
        mark == CsvOptions.Decimal.COMMA
            ? Set.of(Look.INTEGER, Look.LONG, Look.POINT_EITHER_WAY, Look.POINT_THOUSANDS)
            : Set.of(Look.INTEGER, Look.LONG, Look.COMMA_EITHER_WAY, Look.COMMA_THOUSANDS));
  }

  /** SQL for a cell's value, which is NULL unless it is exactly of the type. */
  String value(ColumnType type, boolean isMarkNamed) {
    String cell = column.cell();
    if (column.only(
        type.isFloat() && mark == CsvOptions.Decimal.POINT
            ? Set.of(Look.INTEGER, Look.POINT_EITHER_WAY, Look.POINT_DECIMAL)
            : Set.of(Look.INTEGER))) {
      return TextCells.tryCast(cell, type);
    }
    boolean hasThousands =
        mark == CsvOptions.Decimal.POINT
            && (isMarkNamed || column.has(Look.COMMA_THOUSANDS, Look.COMMA_THOUSANDS_AND_FRACTION));
    String ungrouped =
        "CASE WHEN %s THEN replace(%s, ',', '') ELSE %2$s END"
            .formatted(
                TextCells.matchesWhole("trim(" + cell + ")", TextCells.numeral('.', ',')), cell);
    return new TextCells(mark == CsvOptions.Decimal.COMMA, null)
        .parse(hasThousands ? ungrouped : cell, type);
  }
}
