package dev.sunstone.connector;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads cells as objects that hold them exactly, and writes their text here. A driver's own text
 * may drop digits, or pass through the JVM's time zone, in which some local times do not exist.
 */
final class ExactCells {
  private ExactCells() {}

  static Optional<VendorTypes.CellReader> reader(int jdbcType) {
    return Optional.<VendorTypes.CellReader>ofNullable(
        switch (jdbcType) {
          case Types.DATE -> new As<>(LocalDate.class, DateTimeFormatter.ISO_LOCAL_DATE::format);
          case Types.TIME -> new As<>(LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME::format);
          case Types.TIMESTAMP ->
              new As<>(LocalDateTime.class, DateTimeFormatter.ISO_LOCAL_DATE_TIME::format);
          case Types.TIMESTAMP_WITH_TIMEZONE ->
              new As<>(OffsetDateTime.class, moment -> moment.toInstant().toString());
          case Types.REAL -> (row, column) -> Objects.toString(row.getObject(column), null);
          case Types.DECIMAL -> new As<>(BigDecimal.class, BigDecimal::toPlainString);
          default -> null;
        });
  }

  /** One column's reader. */
  private static final class As<T> implements VendorTypes.CellReader {
    private final Class<T> type;
    private final Function<T, String> text;

    /** An exception for each cell would be slow, so a driver that lacks the class is asked once. */
    private boolean isLacking;

    private boolean hasWorked;

    As(Class<T> type, Function<T, String> text) {
      this.type = type;
      this.text = text;
    }

    /** What the class cannot hold, such as a zero date, is left to the driver's text. */
    @Override
    public @Nullable String read(ResultSet row, int column) throws SQLException {
      T cell = null;
      try {
        cell = isLacking ? null : row.getObject(column, type);
      } catch (SQLException | UnsupportedOperationException refused) {
        isLacking = !hasWorked;
      }
      hasWorked |= cell != null;
      return cell == null ? row.getString(column) : text.apply(cell);
    }
  }
}
