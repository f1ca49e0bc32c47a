package dev.sunstone.app.jdbc;

import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.jspecify.annotations.Nullable;

/**
 * The types that a client sees, and how Avatica carries each. Any other is text. A time keeps its
 * class of java.time, until {@link WireTimes} or {@link TimeCells} gives it to a client.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum JdbcType {
  INTEGER(Rep.INTEGER, Integer::valueOf),
  BIGINT(Rep.LONG, Long::valueOf),
  DECIMAL(Rep.OBJECT, BigDecimal::new),
  DOUBLE(Rep.DOUBLE, text -> new BigDecimal(text).doubleValue()),
  BOOLEAN(Rep.BOOLEAN, Boolean::valueOf),
  DATE(Rep.INTEGER, text -> (int) LocalDate.parse(text).toEpochDay()),
  TIME(Rep.INTEGER, LocalTime::parse),
  TIMESTAMP(Rep.LONG, JdbcType::inUtc),
  TIMESTAMP_WITH_TIMEZONE(Rep.STRING, text -> inUtc(text).atOffset(ZoneOffset.UTC)),
  VARCHAR(Rep.STRING, text -> text);

  private static final int WIDEST_DECIMAL = 38;

  private final Rep carried;
  private final Reader reader;

  private interface Reader {
    Comparable<?> read(String text);
  }

  JdbcType(Rep carried, Reader reader) {
    this.carried = carried;
    this.reader = reader;
  }

  static JdbcType of(ColumnType type) {
    return switch (type.family()) {
      case INTEGER ->
          type.sql().matches("U?HUGEINT|UBIGINT")
              ? DECIMAL
              : type.sql().matches("BIGINT|UINTEGER") ? BIGINT : INTEGER;
      case DECIMAL -> DECIMAL;
      case FLOAT -> DOUBLE;
      case BOOLEAN -> BOOLEAN;
      case DATE -> DATE;
      case TIMESTAMP ->
          type.sql().matches("TIMESTAMP(TZ| WITH TIME ZONE)") ? TIMESTAMP_WITH_TIMEZONE : TIMESTAMP;
      case TEXT, OTHER -> type.sql().equals("TIME") ? TIME : VARCHAR;
    };
  }

  /** Whether a type of {@link Types} has a time of day. */
  static boolean isTime(int id) {
    return id == Types.TIME || id == Types.TIMESTAMP || id == Types.TIMESTAMP_WITH_TIMEZONE;
  }

  private static LocalDateTime inUtc(String text) {
    return LocalDateTime.parse(text.replace(' ', 'T').replaceFirst("\\+00$", ""));
  }

  int id() {
    return java.sql.JDBCType.valueOf(name()).getVendorTypeNumber();
  }

  int precision() {
    return this == DECIMAL ? WIDEST_DECIMAL : isTime(id()) ? 6 : 0;
  }

  Comparable<?> read(String text) {
    return reader.read(text);
  }

  /** Avatica's protocol has no NaN and no infinite date. */
  boolean carries(@Nullable String text) {
    try {
      Optional.ofNullable(text).ifPresent(this::read);
      return true;
    } catch (NumberFormatException | DateTimeParseException e) {
      return false;
    }
  }

  ColumnMetaData column(int position, String name, int scale) {
    return column(position, name, precision(), scale, ColumnMetaData.scalar(id(), name(), carried));
  }

  static ColumnMetaData column(
      int position, String name, int precision, int scale, ColumnMetaData.AvaticaType type) {
    return new ColumnMetaData(
        position,
        false,
        true,
        true,
        false,
        ResultSetMetaData.columnNullable,
        true,
        Math.max(name.length(), 12),
        name,
        name,
        "",
        precision,
        scale,
        "",
        "",
        type,
        true,
        false,
        false,
        type.id == Types.TIMESTAMP_WITH_TIMEZONE
            ? OffsetDateTime.class.getName()
            : type.columnClassName());
  }
}
