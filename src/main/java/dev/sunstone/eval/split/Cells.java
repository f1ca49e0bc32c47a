package dev.sunstone.eval.split;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Carries values between the database and the interpreter. What is no number or boolean is text.
 */
final class Cells {
  private Cells() {}

  /** Reads one column of the current row. */
  interface Reader {
    @Nullable Object read(ResultSet row, int column) throws SQLException;
  }

  /** What to select for {@link #reader} to read. */
  static Expr readable(Expr value, ColumnType type) {
    return type.isNumeric() || type.equals(ColumnType.BOOLEAN) ? value : value.asText();
  }

  static Reader reader(ColumnType type) {
    return switch (type.family()) {
      case INTEGER ->
          type.sql().matches("UBIGINT|U?HUGEINT")
              ? (row, i) -> Optional.ofNullable(row.getString(i)).map(BigDecimal::new).orElse(null)
              : (row, i) -> nullable(row.getLong(i), row);
      case DECIMAL -> ResultSet::getBigDecimal;
      // Adding zero turns -0.0 into 0.0, which SQL holds equal.
      case FLOAT -> (row, i) -> nullable(row.getDouble(i) + 0.0, row);
      case BOOLEAN -> (row, i) -> nullable(row.getBoolean(i), row);
      default -> ResultSet::getString;
    };
  }

  static @Nullable String text(@Nullable Object value) {
    return value instanceof BigDecimal decimal
        ? decimal.toPlainString()
        : Objects.toString(value, null);
  }

  /** Orders the values of one attribute. After a union, its numbers may be of several classes. */
  @SuppressWarnings("unchecked")
  static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    return a.getClass() == b.getClass()
        ? ((Comparable<Object>) a).compareTo(b)
        : Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue());
  }

  /** Maps the values of two types to keys that are equal just when SQL holds the values equal. */
  static Optional<UnaryOperator<Object>> commonKey(ColumnType one, ColumnType other) {
    if (one.isNumeric() && other.isNumeric()) {
      if (one.isSingle() != other.isSingle()) {
        return Optional.empty();
      }
      return Optional.of(
          one.isFloat() || other.isFloat()
              ? value -> ((Number) value).doubleValue()
              : Cells::exact);
    }
    return one.equals(other) && one.family() != ColumnType.Family.OTHER
        ? Optional.of(value -> value)
        : Optional.empty();
  }

  private static Object exact(Object number) {
    if (number instanceof BigDecimal decimal) {
      BigDecimal plain = decimal.stripTrailingZeros();
      return BigDecimal.valueOf(plain.longValue()).compareTo(plain) == 0
          ? (Object) plain.longValue()
          : plain;
    }
    return number;
  }

  private static @Nullable Object nullable(Object value, ResultSet row) throws SQLException {
    return row.wasNull() ? null : value;
  }
}
