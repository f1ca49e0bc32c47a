package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.ColumnType;
import java.util.function.Function;

/** Finds a type for a column whose cells have more digits than the usual one keeps. */
record FineDigits(TextColumn column, EmbeddedEngine engine) {
  private static final ColumnType NANOSECONDS = new ColumnType("TIMESTAMP_NS");

  /** The length of 2026-01-31T10:00:00.123456, less the zeros that may be left out. */
  private static final int LONGEST_WITHOUT_NANOSECONDS = 23;

  /** A double holds any number of 15 digits. */
  private static final int LONGEST_IN_DOUBLE = 16;

  /**
   * DOUBLE, unless that would make one value of two. Takes SQL for a cell as a type. A decimal is
   * no better default, since its products overflow.
   */
  ColumnType ofFractions(Function<ColumnType, String> value) {
    if (column.longest() <= LONGEST_IN_DOUBLE) {
      return ColumnType.DOUBLE;
    }
    int scale =
        engine.one(
            "SELECT max(length(regexp_extract(%s, '[.,](\\d*)\\s*$', 1))) FROM %s"
                .formatted(column.cell(), column.table()),
            row -> row.getInt(1));
    ColumnType exact = new ColumnType("DECIMAL(38," + Math.min(scale, 37) + ")");
    if (!merges(value.apply(ColumnType.DOUBLE), value.apply(exact))) {
      return ColumnType.DOUBLE;
    } else if (column.unread(value.apply(exact)).isEmpty()) {
      return exact;
    }
    column.warn(
        "column-read-as-text",
        "holds numbers that differ only in digits which a double loses, so it is read as text. Give its input `types: {%s: double}` or a decimal type, or varchar to keep it text."
            .formatted(column.name()));
    return ColumnType.TEXT;
  }

  /** The usual type, unless a cell has nanoseconds. A type that keeps them ends in 2262. */
  ColumnType ofMoments(ColumnType usual) {
    if (!hasNanoseconds()) {
      return usual;
    } else if (column.unread(moment(NANOSECONDS)).isEmpty()) {
      return NANOSECONDS;
    }
    refuseIfMergedBy(usual);
    return usual;
  }

  void refuseIfMergedBy(ColumnType type) {
    if (hasNanoseconds() && merges(moment(type), moment(NANOSECONDS))) {
      throw column.problem(
          "has moments that differ only in their nanoseconds, which a %s loses. Give its input `types: {%s: timestamp_ns}`, or varchar."
              .formatted(type.sql(), column.name()));
    }
  }

  private boolean hasNanoseconds() {
    return column.longest() > LONGEST_WITHOUT_NANOSECONDS
        && engine.exists(
            "SELECT 1 FROM %s WHERE %s"
                .formatted(
                    column.table(), TextCells.matchesWhole(column.cell(), TextCells.NANOSECONDS)));
  }

  private String moment(ColumnType type) {
    return TextCells.PLAIN.parse(column.cell(), type);
  }

  private boolean merges(String coarse, String fine) {
    return engine.exists(
        "SELECT 1 FROM (SELECT %s AS coarse, %s AS fine FROM %s) GROUP BY coarse HAVING min(fine) < max(fine)"
            .formatted(coarse, fine, column.table()));
  }
}
