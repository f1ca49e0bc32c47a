package dev.sunstone.app.jdbc;

import com.google.common.collect.ImmutableSet;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * Gives times to a client in this process. Avatica's accessors know only local times, to the
 * millisecond, so they are left to hand over the objects of java.time as they are.
 */
final class TimeCells {
  static final ImmutableSet<String> GETTERS =
      ImmutableSet.of("getObject", "getString", "getTimestamp", "getDate", "getTime");

  private static final DateTimeFormatter TEXT =
      new DateTimeFormatterBuilder()
          .appendPattern("[uuuu-MM-dd ]HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 3, 9, true)
          .appendPattern("[xxx]")
          .toFormatter(Locale.ROOT);

  private TimeCells() {}

  /** The signature from which Avatica is to make its accessors. */
  static Meta.Signature asObjects(Meta.Signature signature) {
    ColumnMetaData.AvaticaType object =
        ColumnMetaData.scalar(Types.JAVA_OBJECT, "OBJECT", ColumnMetaData.Rep.OBJECT);
    return new Meta.Signature(
        signature.columns.stream()
            .map(
                column ->
                    JdbcType.isTime(column.type.id)
                        ? JdbcType.column(column.ordinal, column.label, 0, 0, object)
                        : column)
            .toList(),
        signature.sql,
        signature.parameters,
        signature.internalParameters,
        signature.cursorFactory,
        signature.statementType);
  }

  static boolean holds(ResultSet rows, int column) throws SQLException {
    return column >= 1
        && column <= rows.getMetaData().getColumnCount()
        && JdbcType.isTime(rows.getMetaData().getColumnType(column));
  }

  /** What one of the {@link #GETTERS} gives, with the zone of the client's calendar. */
  static @Nullable Object get(String getter, @Nullable Object cell, TimeZone zone) {
    if (!(cell instanceof Temporal time)) {
      return null;
    }
    return switch (getter) {
      case "getString" -> text(time);
      case "getTimestamp" -> timestamp(time, zone);
      case "getDate" ->
          new java.sql.Date(
              timestamp(local(time, zone).toLocalDate().atStartOfDay(), zone).getTime());
      case "getTime" -> new Time(timestamp(local(time, zone).toLocalTime(), zone).getTime());
      default ->
          time instanceof OffsetDateTime
              ? time
              : get(time instanceof LocalTime ? "getTime" : "getTimestamp", time, zone);
    };
  }

  static String text(Temporal time) {
    return TEXT.format(time);
  }

  /** What a clock in the zone shows at a client's timestamp. */
  static LocalDateTime local(Timestamp given, TimeZone zone) {
    Calendar fields = new GregorianCalendar(zone);
    fields.setTimeInMillis(given.getTime());
    return LocalDateTime.of(
        fields.get(Calendar.YEAR),
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        given.toInstant().get(ChronoField.NANO_OF_SECOND));
  }

  private static LocalDateTime local(Temporal time, TimeZone zone) {
    if (time instanceof OffsetDateTime moment) {
      return moment.atZoneSameInstant(zone.toZoneId()).toLocalDateTime();
    }
    return time instanceof LocalTime clock ? clock.atDate(LocalDate.EPOCH) : (LocalDateTime) time;
  }

  /** A Timestamp shows old dates by the Julian calendar, so its fields are set one by one. */
  private static Timestamp timestamp(Temporal time, TimeZone zone) {
    if (time instanceof OffsetDateTime moment) {
      return Timestamp.from(moment.toInstant());
    }
    LocalDateTime local = local(time, zone);
    Calendar fields = new GregorianCalendar(zone);
    fields.clear();
    fields.set(
        local.getYear(),
        local.getMonthValue() - 1,
        local.getDayOfMonth(),
        local.getHour(),
        local.getMinute(),
        local.getSecond());
    Timestamp stamp = new Timestamp(fields.getTimeInMillis());
    stamp.setNanos(local.get(ChronoField.NANO_OF_SECOND));
    return stamp;
  }
}
