package dev.sunstone.app.jdbc;

import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * A result's times as Avatica's protocol carries them. It has only milliseconds, which its client
 * takes for local time, so a column that this would falsify goes as text.
 */
final class WireTimes {
  private static final int MILLISECOND_DIGITS = 3;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private WireTimes() {}

  /** The type that a client of the server sees, whatever the values are. */
  static JdbcType of(JdbcType type) {
    return type == JdbcType.TIMESTAMP_WITH_TIMEZONE ? JdbcType.VARCHAR : type;
  }

  /** Changes the result's rows in place. */
  static Result of(Result exact) {
    List<ColumnMetaData> columns = new ArrayList<>();
    for (ColumnMetaData column : exact.columns()) {
      columns.add(JdbcType.isTime(column.type.id) ? carry(column, exact.rows()) : column);
    }
    return new Result(columns, exact.rows(), exact.warnings());
  }

  private static ColumnMetaData carry(ColumnMetaData column, List<List<@Nullable Object>> rows) {
    int at = column.ordinal;
    boolean isText =
        column.type.id == Types.TIMESTAMP_WITH_TIMEZONE
            || rows.stream()
                .anyMatch(
                    row ->
                        row.get(at) instanceof Temporal time
                            && time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI != 0);
    for (List<@Nullable Object> row : rows) {
      if (row.get(at) instanceof Temporal time) {
        row.set(at, isText ? TimeCells.text(time) : millis(time));
      }
    }
    return isText
        ? JdbcType.VARCHAR.column(at, column.label, 0)
        : JdbcType.column(at, column.label, MILLISECOND_DIGITS, 0, column.type);
  }

  private static Object millis(Temporal time) {
    if (time instanceof LocalTime clock) {
      return clock.get(ChronoField.MILLI_OF_DAY);
    }
    return LocalDateTime.from(time).toInstant(ZoneOffset.UTC).toEpochMilli();
  }
}
