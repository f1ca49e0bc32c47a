package dev.sunstone.connector;

import dev.sunstone.sql.ColumnType;
import java.util.List;
import java.util.Optional;

/** A column of another database, by its names and as that database's SQL writes them. */
public record RemoteColumn(
    Session session, String table, String tableSql, String name, String sql) {
  /** As {@link Session#first}, with the column for {@code %1$s} and its table for {@code %2$s}. */
  public Optional<String> first(String select) {
    return session.first(select.formatted(sql, tableSql));
  }

  /** Whether some row meets a condition on {@code %1$s}. */
  public boolean holds(String condition) {
    return first("SELECT 1 FROM %2$s WHERE " + condition).isPresent();
  }

  /** The type of an exact number of no declared size, by what the column holds. */
  public ColumnType ofUnsized() {
    return holds("%1$s <> FLOOR(%1$s) OR ABS(%1$s) >= 1E38")
        ? withFractions()
        : UnsizedNumbers.WHOLE;
  }

  /**
   * The same if it has fractions. All its rows are read only if a number is too long for a DOUBLE.
   */
  public ColumnType withFractions() {
    long longest = UnsizedNumbers.LONGEST_IN_DOUBLE;
    if (!holds("%1$s >= " + longest + " OR %1$s <= -" + longest)) {
      return ColumnType.DOUBLE;
    }
    UnsizedNumbers numbers = new UnsizedNumbers();
    return session.read(
        "SELECT " + sql + " FROM " + tableSql,
        List.of(),
        rows -> {
          while (rows.next()) {
            if (rows.getObject(1) instanceof Number number) {
              numbers.add(number.toString(), !(number instanceof Double));
            }
          }
          return numbers.withFractions(name);
        });
  }
}
