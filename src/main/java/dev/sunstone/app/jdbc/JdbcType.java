package dev.sunstone.app.jdbc;

import dev.sunstone.connector.ColumnType;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.jspecify.annotations.Nullable;

/** The types that a client sees, and how Avatica carries each. Any other is text. */
@SuppressWarnings("ImmutableEnumChecker")
enum JdbcType {
  INTEGER(Rep.INTEGER, Integer::valueOf),
  BIGINT(Rep.LONG, Long::valueOf),
  DECIMAL(Rep.OBJECT, BigDecimal::new),
  DOUBLE(Rep.DOUBLE, text -> new BigDecimal(text).doubleValue()),
  BOOLEAN(Rep.BOOLEAN, Boolean::valueOf),
  DATE(Rep.INTEGER, text -> (int) LocalDate.parse(text).toEpochDay()),
  TIME(Rep.INTEGER, text -> (int) (LocalTime.parse(text).toNanoOfDay() / 1_000_000)),
  TIMESTAMP(
      Rep.LONG,
      text ->
          LocalDateTime.parse(text.replace(' ', 'T').replaceFirst("\\+00$", ""))
              .toInstant(ZoneOffset.UTC)
              .toEpochMilli()),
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
      case TIMESTAMP -> TIMESTAMP;
      case TEXT, OTHER -> type.sql().equals("TIME") ? TIME : VARCHAR;
    };
  }

  int id() {
    return java.sql.JDBCType.valueOf(name()).getVendorTypeNumber();
  }

  int precision() {
    return this == DECIMAL ? WIDEST_DECIMAL : this == TIME || this == TIMESTAMP ? 3 : 0;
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
    ColumnMetaData.ScalarType type = ColumnMetaData.scalar(id(), name(), carried);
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
        precision(),
        scale,
        "",
        "",
        type,
        true,
        false,
        false,
        type.columnClassName());
  }
}
