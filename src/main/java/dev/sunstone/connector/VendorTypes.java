package dev.sunstone.connector;

import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link Vendor}'s values travel: into its statements, and out to the embedded engine. */
public interface VendorTypes {
  /** Reads one cell as text. */
  interface CellReader {
    @Nullable String read(ResultSet row, int column) throws SQLException;
  }

  boolean has(Vendor.Trait trait);

  /** Some databases give a bare placeholder the type of what it meets, and so cut 2.5 to 2. */
  default String placeholder(Object value) {
    if (value instanceof BigDecimal number) {
      return Sql.cast(
          "?",
          "DECIMAL(" + Math.max(number.precision(), number.scale()) + "," + number.scale() + ")");
    }
    boolean isCast = value instanceof LocalDateTime && !has(Vendor.Trait.NO_CAST_TO_TIMESTAMP);
    return isCast ? Sql.cast("?", "TIMESTAMP") : "?";
  }

  /** A parameter's value as the driver is to get it. */
  default Object parameter(Object value) {
    return value;
  }

  /** The embedded engine's type for a column of a result, where its JDBC type would mislead. */
  default Optional<String> typeNamed(String declared, int precision) {
    return Optional.empty();
  }

  /** A table's column's type, given that which its declaration suggests. */
  default ColumnType typeOf(RemoteColumn column, ColumnType declared) {
    return declared;
  }

  /** How to read a JDBC type whose text, as the driver writes it, cannot be trusted. */
  default Optional<CellReader> reader(int jdbcType) {
    return ExactCells.reader(jdbcType);
  }

  /** A cell in the select list that copies it. */
  default String exactly(String cell, ColumnType type) {
    return cell;
  }

  /**
   * Words for the rule that compares a column which is copied as text, unless it is the plain one.
   */
  default Optional<String> collation(RemoteColumn column, String type) {
    if (type.matches("(?i).*(citext|ignorecase)\"?")) {
      return Optional.of(
          "the collation of the type " + type.replace("\"", "") + ", which ignores case");
    }
    return Optional.of("the order of the type " + type.replace("\"", ""))
        .filter(rule -> !type.matches("(?i).*(char|text|clob|string).*"));
  }

  /**
   * Copies whole columns, given as SQL, faster than row by row if it can. A few odd values may
   * arrive as NULL.
   */
  default Optional<String> sweep(
      Session session, String tableSql, List<Column> columns, long rows, EmbeddedEngine target) {
    return Optional.empty();
  }

  /**
   * A query with a row for each 32 keys of the rows that are older than a moment: the block's
   * number, a bitmap of its keys, their count, and the sum of their microseconds.
   */
  default Optional<String> keyBlocks(String tableSql, String key, String stamp, String moment) {
    return Optional.empty();
  }
}
