package dev.sunstone.connector;

import dev.sunstone.sql.ColumnType;
import java.sql.ResultSet;
import java.util.List;

/** Types a remote column by what it holds, where its declaration leaves that open. */
public record ColumnContents(RemoteColumn column) {
  /** For an exact number of no declared size. */
  public ColumnType ofUnsized() {
    return holds("%1$s <> FLOOR(%1$s) OR ABS(%1$s) >= 1E38")
        ? withFractions()
        : UnsizedNumbers.WHOLE;
  }

  /** Only a column that has a long number is read through. */
  public ColumnType withFractions() {
    if (!holds(
        "%1$s >= "
            + UnsizedNumbers.LONGEST_IN_DOUBLE
            + " OR %1$s <= -"
            + UnsizedNumbers.LONGEST_IN_DOUBLE)) {
      return ColumnType.DOUBLE;
    }
    UnsizedNumbers numbers = new UnsizedNumbers();
    return column
        .session()
        .read(
            "SELECT " + column.sql() + " FROM " + column.tableSql(),
            List.of(),
            rows -> {
              while (rows.next()) {
                if (rows.getObject(1) instanceof Number number) {
                  numbers.add(number.toString(), !(number instanceof Double));
                }
              }
              return numbers.withFractions(column.name());
            });
  }

  private boolean holds(String condition) {
    return column
        .session()
        .read(
            "SELECT 1 FROM " + column.tableSql() + " WHERE " + condition.formatted(column.sql()),
            List.of(),
            ResultSet::next);
  }
}
