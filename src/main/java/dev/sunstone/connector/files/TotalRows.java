package dev.sunstone.connector.files;

import com.google.common.collect.EvictingQueue;
import dev.sunstone.problem.Place;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks for a total where people put one: first, last, or above a few footnotes. */
final class TotalRows {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|合計|总计)"
              + "\\s*(general|général|\\(.*\\))?:?");

  private record Row(long id, FileRecord record) {
    boolean isNamed() {
      return record.cells().stream().anyMatch(cell -> TOTAL.matcher(cell.strip()).matches());
    }
  }

  private final FileReading reading;
  private final int width;

  private final Set<Row> candidates = new LinkedHashSet<>();
  private final Queue<Row> foot = EvictingQueue.create(10);
  private long rows;

  TotalRows(FileReading reading, int width) {
    this.reading = reading;
    this.width = width;
  }

  /** Takes each record that is stored, in order. */
  void add(FileRecord record) {
    Row row = new Row(rows++, record);
    if (row.id == 0) {
      candidates.add(row);
    }
    foot.add(row);
  }

  /**
   * The last row is left out only if it is called a total and adds up. If just one of the two
   * holds, or if another row adds up, there is a warning.
   */
  void settle(String table) {
    candidates.addAll(foot);
    for (Row row : width < 2 ? Set.<Row>of() : candidates) {
      boolean isLast = row.id == rows - 1;
      boolean isNamed = row.isNamed();
      boolean isSum = (isNamed || (isLast && row.record.cell(0).isEmpty())) && addsUp(table, row);
      Place place = reading.line(row.record.line());
      if (isLast && isNamed && isSum) {
        reading.engine().run("DELETE FROM " + table + " WHERE rowid = " + row.id);
        reading.warn(
            "total-skipped", place + " is the total of the rows above it, and was left out.");
      } else if (isSum || (isLast && isNamed)) {
        reading.warn(
            "total-row",
            place
                + " looks like a total, and counts as a row. If it is one, remove it, or leave it"
                + " out with the input's `where`.");
      }
    }
  }

  private boolean addsUp(String table, Row row) {
    // A total is half of its column's sum, under one decimal mark or the other.
    String isHalf =
        "(count(%1$s) > %2$d AND abs(sum(%1$s) - 2 * sum(%1$s) FILTER (WHERE rowid = %3$s)) <= 1e-6"
            + " * abs(sum(%1$s)))";
    List<String> halves = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (row.record.cell(i).matches("[-+]?[\\d.,]*[1-9][\\d.,]*")) {
        for (String text :
            List.of("replace(%s, ',', '')", "replace(replace(%s, '.', ''), ',', '.')")) {
          String number = "TRY_CAST(" + text.formatted(Sql.column(i)) + " AS DOUBLE)";
          halves.add(isHalf.formatted(number, row.isNamed() ? 1 : 3, row.id));
        }
      }
    }
    return !halves.isEmpty()
        && reading
            .engine()
            .one("SELECT " + Sql.or(halves) + " FROM " + table, sums -> sums.getBoolean(1));
  }
}
