package dev.sunstone.source;

import dev.sunstone.engine.ColumnType;
import dev.sunstone.engine.Engine;
import java.sql.ResultSet;
import java.util.List;

/** Types a remote column by what it holds, where its declaration leaves that open. */
record ColumnContents(RemoteDatabase database, String table, String column) {
  /** For an exact number of no declared size. */
  ColumnType ofUnsized() {
    return holds("%1$s <> FLOOR(%1$s) OR ABS(%1$s) >= 1E38")
        ? withFractions()
        : UnsizedNumbers.WHOLE;
  }

  /**
   * SQLite keeps a whole number exact in any column that is not declared a float.
   *
   * @param declared the type as it was written, which may be empty
   */
  ColumnType ofSqlite(String declared) {
    if (declared.matches("(?i).*(REAL|FLOA|DOUB).*")) {
      return ColumnType.DOUBLE;
    }
    List<String> held =
        database
            .session()
            .read(
                "SELECT DISTINCT typeof(%s) FROM %s".formatted(cell(), table),
                List.of(),
                rows -> Engine.all(rows, row -> row.getString(1)));
    boolean hasText = held.contains("text") || held.contains("blob");
    if (hasText && !declared.matches("(?i)(NUMERIC|DECIMAL).*")) {
      return ColumnType.TEXT;
    }
    boolean declaresFraction = declared.matches(".*,\\s*[1-9].*");
    return held.contains("real") || declaresFraction ? withFractions() : ColumnType.BIGINT;
  }

  /** Only a column that has a long number is read through. */
  private ColumnType withFractions() {
    if (!holds(
        "%1$s >= "
            + UnsizedNumbers.LONGEST_IN_DOUBLE
            + " OR %1$s <= -"
            + UnsizedNumbers.LONGEST_IN_DOUBLE)) {
      return ColumnType.DOUBLE;
    }
    UnsizedNumbers numbers = new UnsizedNumbers();
    return database
        .session()
        .read(
            "SELECT " + cell() + " FROM " + table,
            List.of(),
            rows -> {
              while (rows.next()) {
                if (rows.getObject(1) instanceof Number number) {
                  numbers.add(number.toString(), !(number instanceof Double));
                }
              }
              return numbers.withFractions(column);
            });
  }

  private boolean holds(String condition) {
    return database
        .session()
        .read(
            "SELECT 1 FROM " + table + " WHERE " + condition.formatted(cell()),
            List.of(),
            ResultSet::next);
  }

  private String cell() {
    return database.quote(column);
  }
}
