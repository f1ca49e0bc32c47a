package dev.sunstone.connector.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.sql.ColumnType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a column of text a type only if every one of its cells plainly has it. */
final class ColumnTyping {
  private final RawTable raw;
  private final Declared input;
  private final CsvOptions options;
  private final CsvOptions.@Nullable Decimal decimal;
  private final EmbeddedEngine engine;

  private final Map<Integer, TextColumn> columns;

  /** Takes the columns that it may be asked about. */
  ColumnTyping(FileReading reading, RawTable raw, Set<Integer> wanted) {
    this.raw = raw;
    this.input = reading.declared();
    this.options = reading.options();
    this.decimal =
        raw.origin() == RawTable.Origin.TYPED && options.decimal() != null
            ? CsvOptions.Decimal.POINT
            : options.decimal();
    this.engine = reading.engine();

    this.columns = Maps.toMap(wanted, position -> new TextColumn(reading, raw, position));
  }

  /** SQL for a column's typed value. */
  String value(int position, @Nullable ColumnType declared) {
    TextColumn column = requireNonNull(columns.get(position));
    ColumnType type = declared == null ? detect(column, raw.isSavedAsText(position)) : declared;
    if (type.isNumeric()) {
      if (type.isFloat() && column.has(Look.LONG) && losesDigits(column)) {
        column.warn(
            "digits-lost",
            "holds whole numbers as long as `%s`, whose last digits a double loses. Give its input `types: {%s: varchar}`, or a decimal type."
                .formatted(column.example(Look.LONG), column.name()));
      }
      if (declared == null && decimal == null) {
        warnOfAssumptions(column);
      }
      return numerals(column, declared != null).value(type, decimal != null);
    }
    boolean isTemporal =
        type.family() == ColumnType.Family.DATE || type.family() == ColumnType.Family.TIMESTAMP;
    if (isTemporal && column.has(Look.ZONED) && column.has(Look.TIMESTAMP)) {
      column.warn(
          "zone-assumed",
          "has offsets in some cells, and none in `%s`, which is taken as UTC."
              .formatted(column.example(Look.TIMESTAMP)));
    }
    if (declared != null && type.family() == ColumnType.Family.TIMESTAMP) {
      new FineDigits(column, engine).refuseIfMergedBy(type);
    }
    if (declared == null && isTemporal && column.only(Set.of(Look.DATE, Look.TIMESTAMP))) {
      return TextCells.tryCast(column.cell(), type);
    }
    return new TextCells(
            false, isTemporal ? dateFormat(column, declared != null).orElse(null) : null)
        .parse(column.cell(), type);
  }

  private ColumnType detect(TextColumn column, boolean isSavedAsText) {
    boolean isBounded = input.isBounded(column.name());
    if (column.isEmpty()) {
      // Only its bounds can tell that a column with no value holds numbers.
      return isBounded ? ColumnType.DOUBLE : ColumnType.TEXT;
    }
    if (isSavedAsText && column.only(Look.NUMBERS) && !isBounded && decimal == null) {
      warnOfText(column, "has cells that look like numbers and are saved as text", "double");
      return ColumnType.TEXT;
    }
    // Where commas separate cells, a quoted "1,2" is as likely a list as a number. And
    // 192.168.100.200 is an address.
    boolean mayBeText =
        decimal == null
            && ((raw.origin().favoursPoint() && column.has(Look.COMMA_DECIMAL))
                || (column.has(Look.POINT_THOUSANDS) && !column.has(Look.COMMA_DECIMAL)));
    if (column.only(Look.NUMBERS) && !mayBeText) {
      Numerals numerals = numerals(column, false);
      if (numerals.readsAll()) {
        return !numerals.areWhole()
            ? new FineDigits(column, engine)
                .ofFractions(type -> numerals.value(type, decimal != null))
            : fits(column, numerals) ? ColumnType.BIGINT : new ColumnType("DECIMAL(38,0)");
      }
    }
    if (column.only(Set.of(Look.BOOLEAN))) {
      return ColumnType.BOOLEAN;
    }
    Optional<ColumnType> temporal = temporalType(column);
    if (temporal.isEmpty()) {
      warnOfStrays(column);
    }
    return temporal.orElse(ColumnType.TEXT);
  }

  private Numerals numerals(TextColumn column, boolean isDeclared) {
    // A workbook's number, or another file's, may be 1.234 above a text's 2,5.
    boolean pointIsInDoubt =
        switch (raw.origin()) {
          case WORKBOOK -> column.has(Look.COMMA_DECIMAL, Look.POINT_THOUSANDS);
          case MIXED -> column.has(Look.POINT_THOUSANDS) || anyColumnHas(Look.COMMA_DECIMAL);
          case COMMAS, TYPED -> column.has(Look.COMMA_DECIMAL) && !column.has(Look.POINT_THOUSANDS);
          case SEMICOLONS, OTHER_SEPARATORS ->
              !column.has(Look.COMMA_DECIMAL, Look.POINT_THOUSANDS)
                  && anyColumnHas(Look.COMMA_DECIMAL);
        };
    return Numerals.of(column, decimal, isDeclared, pointIsInDoubt);
  }

  private boolean anyColumnHas(Look look) {
    return columns.values().stream()
        .anyMatch(other -> other.has(look) && other.mostly(Look.NUMBERS));
  }

  private void warnOfAssumptions(TextColumn column) {
    if (raw.origin() == RawTable.Origin.SEMICOLONS
        && column.has(Look.POINT_EITHER_WAY)
        && column.only(Set.of(Look.INTEGER, Look.POINT_EITHER_WAY))
        && !anyColumnHas(Look.POINT_DECIMAL)) {
      column.warn(
          "number-assumed",
          "holds `%s`, whose point is taken as the decimal mark. Say `csv: {decimal: comma}` under its input if it separates thousands, or `decimal: point`."
              .formatted(column.example(Look.POINT_EITHER_WAY)));
    } else if (column.has(Look.BARE_EXPONENT) && !column.has(Look.POINT_DECIMAL)) {
      column.warn(
          "number-assumed",
          "holds `%s`, which is read as a number and may be a code. Give its input `types: {%s: varchar}`, or double."
              .formatted(column.stray(Set.of(Look.INTEGER, Look.LONG)), column.name()));
    }
  }

  private boolean fits(TextColumn column, Numerals numerals) {
    return column.only(Set.of(Look.INTEGER))
        || column.unread(numerals.value(ColumnType.BIGINT, decimal != null)).isEmpty();
  }

  private boolean losesDigits(TextColumn column) {
    String query =
        "SELECT 1 FROM %s WHERE %s AND TRY_CAST(TRY_CAST(%s AS DOUBLE) AS HUGEINT) <> TRY_CAST(%3$s"
            + " AS HUGEINT)";
    String isLong = Look.LONG.matches("trim(" + column.cell() + ")");
    return engine.exists(query.formatted(column.table(), isLong, column.cell()));
  }

  private Optional<ColumnType> temporalType(TextColumn column) {
    boolean isIso = column.only(Set.of(Look.DATE, Look.TIMESTAMP, Look.ZONED));
    boolean mayBeLocal =
        !isIso
            && (options.dateFormat() != null
                || column.only(Set.of(Look.DATE, Look.TIMESTAMP, Look.LOCAL_DATE)));
    Optional<String> format = mayBeLocal ? dateFormat(column, false) : Optional.empty();
    if (!isIso && format.isEmpty()) {
      return Optional.empty();
    }
    ColumnType type =
        column.has(Look.ZONED)
            ? new ColumnType("TIMESTAMP WITH TIME ZONE")
            : column.has(Look.TIMESTAMP) || format.filter(own -> own.contains("%M")).isPresent()
                ? ColumnType.TIMESTAMP
                : ColumnType.DATE;
    Optional<String> invalid =
        column.unread(new TextCells(false, format.orElse(null)).parse(column.cell(), type));
    invalid
        .filter(any -> isIso)
        .ifPresent(cell -> warnOfText(column, "holds dates, but also `" + cell + "`", "date"));
    return invalid.isPresent()
        ? Optional.empty()
        : Optional.of(new FineDigits(column, engine).ofMoments(type));
  }

  private Optional<String> dateFormat(TextColumn column, boolean isDeclared) {
    return Optional.ofNullable(options.dateFormat())
        .or(() -> new DateFormats(column, engine).best(isDeclared));
  }

  private void warnOfStrays(TextColumn column) {
    if (column.only(Look.NUMBERS)) {
      warnOfText(
          column,
          "holds numbers such as `"
              + column.example(
                  Look.COMMA_DECIMAL,
                  Look.POINT_THOUSANDS,
                  Look.COMMA_THOUSANDS,
                  Look.COMMA_THOUSANDS_AND_FRACTION)
              + "`, whose decimal mark is in doubt",
          "double");
    } else if (column.only(Look.DATES) && column.has(Look.LOCAL_DATE, Look.SHORT_DATE)) {
      warnOfText(
          column,
          "holds dates whose format is unclear (`csv: {dateFormat: ...}` gives it)",
          "date");
    } else if (!column.has(Look.CODE) && column.mostly(Look.NUMBERS)) {
      warnOfText(
          column,
          "holds numbers, but also `" + column.stray(Look.NUMBERS) + "`",
          column.has(Look.POINT_DECIMAL, Look.POINT_EITHER_WAY, Look.COMMA_DECIMAL)
              ? "double"
              : "bigint");
    } else if (column.mostly(Look.DATES) && !column.only(Look.DATES)) {
      warnOfText(column, "holds dates, but also `" + column.stray(Look.DATES) + "`", "date");
    }
  }

  private void warnOfText(TextColumn column, String finding, String type) {
    column.warn(
        "column-read-as-text",
        "%s, so it is read as text. Give its input `types: {%s: %s}` to flag what does not parse, or varchar to keep it text."
            .formatted(finding, column.name(), type));
  }
}
