package dev.sunstone.app.jdbc;

import com.google.common.primitives.Primitives;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.Temporal;
import java.util.TimeZone;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a cell as an object of the class that the client names. */
final class CellClasses {
  private CellClasses() {}

  static @Nullable Object read(ResultSet rows, int column, Class<?> type) throws SQLException {
    Object cell = rows.getObject(column);
    Object own =
        cell instanceof Temporal ? TimeCells.get("getObject", cell, TimeZone.getDefault()) : cell;
    if (own == null || type.isInstance(own)) {
      return own;
    }
    // A date's text is the same in any time zone of the client, and its java.sql form is not.
    String text = cell instanceof Temporal time ? TimeCells.text(time) : rows.getString(column);
    try {
      return switch (Primitives.wrap(type).getName()) {
        case "java.lang.String" -> text;
        case "java.lang.Boolean" -> rows.getBoolean(column);
        case "java.lang.Byte" -> number(own).byteValueExact();
        case "java.lang.Short" -> number(own).shortValueExact();
        case "java.lang.Integer" -> number(own).intValueExact();
        case "java.lang.Long" -> number(own).longValueExact();
        case "java.math.BigInteger" -> number(own).toBigIntegerExact();
        case "java.math.BigDecimal" -> number(own);
        case "java.lang.Float" -> number(own).floatValue();
        case "java.lang.Double" -> number(own).doubleValue();
        case "java.time.LocalDate" -> moment(text).toLocalDate();
        case "java.time.LocalTime" ->
            text.contains(" ") ? moment(text).toLocalTime() : LocalTime.parse(text);
        case "java.time.LocalDateTime" -> moment(text);
        case "java.time.OffsetDateTime" -> moment(text).atOffset(ZoneOffset.UTC);
        case "java.time.Instant" -> moment(text).toInstant(ZoneOffset.UTC);
        case "java.sql.Date" -> java.sql.Date.valueOf(moment(text).toLocalDate());
        case "java.sql.Timestamp" ->
            own instanceof OffsetDateTime moment
                ? Timestamp.from(moment.toInstant())
                : Timestamp.valueOf(moment(text));
        case "java.util.UUID" -> UUID.fromString(text);
        default -> throw unreadable(column, type, "22018");
      };
    } catch (ArithmeticException e) {
      throw unreadable(column, type, "22003");
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw unreadable(column, type, "22018");
    }
  }

  /** Avatica would wrap a number around that is too large for this primitive type. */
  static void requireFit(ResultSet rows, int column, Class<?> type) throws SQLException {
    int bits =
        type == long.class
            ? Long.SIZE
            : type == int.class ? Integer.SIZE : type == short.class ? Short.SIZE : Byte.SIZE;
    if (rows.getObject(column) instanceof Number own
        && number(own).toBigInteger().bitLength() >= bits) {
      throw unreadable(column, type, "22003");
    }
  }

  private static BigDecimal number(Object own) {
    return new BigDecimal(own.toString());
  }

  private static LocalDateTime moment(String text) {
    return text.contains(":")
        ? LocalDateTime.parse(text.replace(' ', 'T').replace("+00:00", ""))
        : LocalDate.parse(text).atStartOfDay();
  }

  private static SQLException unreadable(int column, Class<?> type, String state) {
    return new SQLDataException(
        "the value in column %s is no %s. Ask for another class."
            .formatted(column, type.getSimpleName()),
        state);
  }
}
