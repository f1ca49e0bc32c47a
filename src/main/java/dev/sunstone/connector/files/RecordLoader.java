package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.syntax.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Stores the records below a file's header as text. One that does not fit the header is an error.
 */
final class RecordLoader {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)((grand|sub)["
              + " -]?)?(totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|合計|总计)\\s*(general|général|\\(.*\\))?:?");

  private final String file;
  private final FileRecord.Source records;
  private final Set<String> nulls;
  private final EmbeddedEngine engine;
  private final Warnings warnings;
  private final Header header;
  private final BitSet used = new BitSet();
  private @Nullable FileRecord last;
  private long emptyRows;

  RecordLoader(
      String file,
      FileRecord.Source records,
      CsvOptions options,
      EmbeddedEngine engine,
      Warnings warnings) {
    this.file = file;
    this.records = records;
    this.nulls = Set.copyOf(options.nulls());
    this.engine = engine;
    this.warnings = warnings;
    try (Stream<FileRecord> first = records.open()) {
      this.header =
          Header.find(
              file,
              first.limit(Header.RECORDS_INSPECTED).toList(),
              options.header(),
              records.dropsEmptyCells());
    }
  }

  RawTable load(boolean commaSeparates) {
    int width = header.names().size();
    String table = engine.load(width, this::write);
    if (header.hasTitle()) {
      warnings.add(
          "title-skipped",
          new Place(file, header.line())
              + " was taken for the header, and the lines above it were left out.");
    }
    if (emptyRows > 0) {
      warnings.add(
          "empty-rows",
          (width > 1
                  ? "%s: %d rows with no value at all were left out."
                  : "%s has one column, so its %d empty lines count as NULL cells.")
              .formatted(file, emptyRows));
    }
    Optional.ofNullable(last).ifPresent(foot -> settleTotal(table, foot));
    // A column with neither a name nor a value is only a spreadsheet's margin.
    List<Integer> kept =
        Util.range(width).stream()
            .filter(i -> used.get(i) || header.line() == 0 || !header.names().get(i).isEmpty())
            .toList();
    String narrowed =
        kept.size() == width
            ? table
            : engine.store(
                "SELECT " + Sql.list(Sql.asColumns(Sql.map(kept, Sql::column))) + " FROM " + table);
    return new RawTable(
        narrowed,
        Sql.map(kept, i -> StringUtils.defaultIfEmpty(header.names().get(i), "column" + i)),
        Set.copyOf(Util.range(kept.size())),
        true,
        commaSeparates);
  }

  private void write(Engine.RowSink sink) throws SQLException {
    int width = header.names().size();
    int fewest = records.dropsEmptyCells() ? 0 : header.named();
    List<@Nullable String> row = new ArrayList<>(Collections.nCopies(width, null));
    try (Stream<FileRecord> all = records.open()) {
      for (Iterator<FileRecord> each = all.iterator(); each.hasNext(); ) {
        FileRecord record = each.next();
        List<String> cells = record.cells();
        int span = record.span();
        if (record.line() <= header.line()) {
          continue;
        } else if (span == 0) {
          emptyRows += width == 1 || cells.size() > 1 ? 1 : 0;
          if (width > 1) {
            continue;
          }
        } else if (span > width
            || cells.size() < fewest
            || (cells.size() > header.width() && !records.dropsEmptyCells())) {
          throw Problem.input(
              new Place(file, record.line()),
              "this line has %s cells than the header's %d. Correct it, and quote any cell that holds the separator."
                  .formatted(cells.size() < fewest ? "fewer" : "more", width));
        }
        for (int i = 0; i < width; i++) {
          String cell = i < cells.size() ? cells.get(i) : "";
          row.set(i, cell.isEmpty() || nulls.contains(cell) ? null : cell);
          if (i < span && !cell.isBlank()) {
            used.set(i);
          }
        }
        sink.add(row);
        last = record;
      }
    }
  }

  /**
   * A last row is left out only if it is called a total and adds up. One of the two alone is a
   * doubt.
   */
  private void settleTotal(String table, FileRecord foot) {
    List<Integer> columns = Util.range(header.names().size());
    boolean isNamed = columns.stream().anyMatch(i -> TOTAL.matcher(foot.cell(i)).matches());
    if (columns.size() < 2 || !(isNamed || foot.cell(0).isEmpty())) {
      return;
    }
    String isFoot = "rowid = (SELECT max(rowid) FROM " + table + ")";
    List<String> addsUp =
        columns.stream()
            .filter(i -> foot.cell(i).matches("[-+]?[\\d.,]*[1-9][\\d.,]*"))
            .flatMap(
                i ->
                    Stream.of(
                        "replace(c" + i + ", ',', '')",
                        "replace(replace(c" + i + ", '.', ''), ',', '.')"))
            .map(
                text ->
                    "(count(%1$s) > %2$d AND abs(sum(%1$s) - 2 * sum(%1$s) FILTER (WHERE %3$s)) <= 1e-6 * abs(sum(%1$s)))"
                        .formatted("TRY_CAST(" + text + " AS DOUBLE)", isNamed ? 1 : 3, isFoot))
            .toList();
    boolean isSum =
        !addsUp.isEmpty()
            && engine.one("SELECT " + Sql.or(addsUp) + " FROM " + table, row -> row.getBoolean(1));
    Place place = new Place(file, foot.line());
    if (isNamed && isSum) {
      engine.run("DELETE FROM " + table + " WHERE " + isFoot);
      warnings.add(
          "total-skipped", place + " is the total of the rows above it, and was left out.");
    } else if (isNamed || isSum) {
      warnings.add(
          "total-row",
          place
              + " looks like a total, and counts as a row. If it is one, remove it, or leave it out"
              + " with the input's `where`.");
    }
  }
}
