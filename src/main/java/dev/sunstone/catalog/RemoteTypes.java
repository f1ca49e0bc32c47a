package dev.sunstone.catalog;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.connector.TextCells;
import dev.sunstone.connector.UnsizedNumbers;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.VendorTypes;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Carries the cells of another database's result into the engine. What has no type there becomes
 * text.
 */
public final class RemoteTypes {
  private static final int WIDEST_DECIMAL = 38;
  private static final Set<Integer> BINARY =
      Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  private final Vendor vendor;
  private final boolean typesEachCell;
  private final List<String> typeNames = new ArrayList<>();
  private final Map<Integer, UnsizedNumbers> numbersSeen = new HashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final List<Integer> jdbcTypes = new ArrayList<>();
  private final List<VendorTypes.CellReader> readers = new ArrayList<>();
  private final SetMultimap<Integer, Class<?>> classesSeen = HashMultimap.create();

  private boolean isWatching;

  RemoteTypes(Vendor vendor, ResultSetMetaData result) throws SQLException {
    this.vendor = vendor;
    this.typesEachCell = vendor.has(Vendor.Trait.TYPES_EACH_CELL);
    for (int i = 1; i <= result.getColumnCount(); i++) {
      Optional<String> named =
          vendor.typeNamed(String.valueOf(result.getColumnTypeName(i)), result.getPrecision(i));
      String type = named.isPresent() ? named.get() : type(result, i);
      columns.add(new Column(result.getColumnLabel(i), new ColumnType(type)));
      jdbcTypes.add(result.getColumnType(i));
      typeNames.add(String.valueOf(result.getColumnTypeName(i)));
      readers.add(reader(result.getColumnType(i)));
    }
  }

  List<Column> columns() {
    return columns;
  }

  /** The name that the database gives a column's type. */
  String typeName(int column) {
    return typeNames.get(column);
  }

  /** Whether a column is an exact number that no DECIMAL is sure to hold. */
  boolean isUnsized(int column) {
    return !typesEachCell
        && columns.get(column).type().isFloat()
        && Set.of(Types.NUMERIC, Types.DECIMAL).contains(jdbcTypes.get(column));
  }

  /** For each column, the SQL that turns its text into a value of one of these types. */
  List<String> conversions(List<ColumnType> types) {
    return Sql.map(Util.range(types.size()), i -> conversion(i, types.get(i)));
  }

  /** Whether a column's type is not known before its rows are read. */
  boolean dependsOnValues(int column) {
    return typesEachCell || isUnsized(column);
  }

  /** The type of such a column, by the values that {@link #next} has read. */
  ColumnType typeSeen(int column, BooleanSupplier hasFractions) {
    Set<Class<?>> seen = classesSeen.get(column + 1);
    if (!Set.of(Integer.class, Long.class, Double.class).containsAll(seen)) {
      return ColumnType.TEXT;
    }
    if (typesEachCell ? seen.contains(Double.class) : hasFractions.getAsBoolean()) {
      return numbers(column + 1).withFractions(columns.get(column).name());
    }
    return typesEachCell ? ColumnType.BIGINT : UnsizedNumbers.WHOLE;
  }

  private UnsizedNumbers numbers(int jdbcColumn) {
    return numbersSeen.computeIfAbsent(jdbcColumn, absent -> new UnsizedNumbers());
  }

  /** Has the numbers that {@link #next} reads noted, for {@link #typeSeen}. */
  void watchNumbers() {
    isWatching = true;
  }

  /** Reads the next row as text, and tells whether there was one. */
  boolean next(ResultSet rows, List<@Nullable String> cells) throws SQLException {
    cells.clear();
    boolean found = rows.next();
    for (int i = 0; found && i < readers.size(); i++) {
      String cell = readers.get(i).read(rows, i + 1);
      if (isWatching && cell != null && isUnsized(i)) {
        numbers(i + 1).add(cell, true);
      }
      cells.add(cell);
    }
    return found;
  }

  private VendorTypes.CellReader reader(int jdbcType) {
    if (typesEachCell) {
      // Any cell may have any type, and SQLite's own text of a real drops digits.
      return (row, i) -> {
        Object cell = row.getObject(i);
        if (cell != null) {
          classesSeen.put(i, cell.getClass());
        }
        if (isWatching && cell instanceof Number) {
          numbers(i).add(cell.toString(), !(cell instanceof Double));
        }
        return cell instanceof byte[] bytes ? hex(bytes) : Objects.toString(cell, null);
      };
    }
    return vendor
        .reader(jdbcType)
        .orElse(
            BINARY.contains(jdbcType) ? (row, i) -> hex(row.getBytes(i)) : ResultSet::getString);
  }

  private static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  private String conversion(int column, ColumnType type) {
    String text = Sql.column(column);
    int jdbcType = jdbcTypes.get(column);
    if (type.equals(ColumnType.TEXT)) {
      // CHAR(n) compares without its padding.
      return (jdbcType == Types.CHAR || jdbcType == Types.NCHAR) && !typesEachCell
          ? "rtrim(" + text + ", ' ')"
          : text;
    }
    // SQLite lets any column hold anything. A cast alone would round 1.5 to a whole number, drop an
    // offset, and guess at 01-02-24.
    String value =
        typesEachCell && !type.isReal()
            ? TextCells.PLAIN.parse(text, type)
            : TextCells.tryCast(text, type);
    String before = "column " + columns.get(column).name() + " holds `";
    String after =
        "`, which is no %s. Leave such rows out with a view, or without `stage` with the input's `where`."
            .formatted(type.sql());
    return "CASE WHEN %s IS NOT NULL THEN coalesce(%s, error(concat(%s, %1$s, %s))) END"
        .formatted(text, value, Sql.string(before), Sql.string(after));
  }

  private static String type(ResultSetMetaData result, int column) throws SQLException {
    String name = String.valueOf(result.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN -> "BOOLEAN";
      case Types.BIT -> precision <= 1 ? "BOOLEAN" : "VARCHAR";
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
          result.isSigned(column) ? "INTEGER" : "BIGINT";
      case Types.BIGINT -> result.isSigned(column) ? "BIGINT" : "HUGEINT";
      case Types.REAL -> name.matches("float4?") ? "FLOAT" : "DOUBLE";
      case Types.FLOAT, Types.DOUBLE -> name.equals("money") ? "VARCHAR" : "DOUBLE";
      case Types.NUMERIC, Types.DECIMAL ->
          precision <= 0 || scale < 0 || scale > WIDEST_DECIMAL / 2
              ? "DOUBLE"
              : "DECIMAL(%s,%s)"
                  .formatted(Math.min(Math.max(precision, scale), WIDEST_DECIMAL), scale);
      case Types.DATE -> "DATE";
      case Types.TIME -> name.equals("timetz") ? "VARCHAR" : "TIME";
      case Types.TIMESTAMP -> name.equals("timestamptz") ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP";
      case Types.TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMP WITH TIME ZONE";
      default -> name.equals("uuid") ? "UUID" : "VARCHAR";
    };
  }
}
