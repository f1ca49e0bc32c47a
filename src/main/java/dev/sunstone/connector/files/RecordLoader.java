package dev.sunstone.connector.files;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Stores the records below a file's header as text. One that does not fit the header is an error.
 */
final class RecordLoader {
  private static final Pattern SPELLED_NUMBER = Pattern.compile("-?\\d+(\\.\\d*0|[eE]\\d+)");

  private final FileReading reading;
  private final FileRecord.Source records;
  private final Set<String> nulls;

  private final Header header;
  private final BitSet used = new BitSet();
  private final SetMultimap<Integer, RawTable.Trait> traits = HashMultimap.create();
  private final TotalRows totals;
  private @Nullable FileRecord hidingRows;
  private @Nullable FileRecord footnote;
  private long emptyRows;
  private long headerRepeats;
  private int blankLine;
  private int storedLine;

  RecordLoader(FileReading reading, FileRecord.Source records) {
    this.reading = reading;
    this.records = records;
    this.nulls =
        reading.options().nulls().stream()
            .flatMap(word -> Stream.of(word, RawTable.ERROR + word))
            .collect(toSet());
    try (Stream<FileRecord> all = records.open()) {
      List<FileRecord> first = all.limit(Header.RECORDS_INSPECTED).toList();
      this.header = Header.find(reading, first, records.dropsEmptyCells());
    }
    this.totals = new TotalRows(reading, header.names().size());
  }

  RawTable load() {
    EmbeddedEngine engine = reading.engine();
    int width = header.names().size();
    String table = engine.load(width, this::write).sql();
    warnOfLayout(width);
    for (List<Long> ids : Lists.partition(totals.among(this::stored), 1000)) {
      engine.run(
          "DELETE FROM " + table + " WHERE rowid IN (" + Sql.list(ids, Object::toString) + ")");
    }
    // A column with neither a name nor a value is only a spreadsheet's margin.
    List<Integer> kept =
        Util.range(width).stream()
            .filter(i -> used.get(i) || header.line() == 0 || !header.names().get(i).isEmpty())
            .toList();
    kept.forEach(i -> traits.put(i, RawTable.Trait.UNTYPED));
    List<String> names = header.distinctNames(reading);
    return new RawTable(
        "(SELECT " + Sql.list(Sql.asColumns(Sql.map(kept, Sql::column))) + " FROM " + table + ")",
        Sql.map(kept, i -> new RawTable.Field(names.get(i), traits.get(i))),
        List.of(table),
        records.origin());
  }

  private void warnOfLayout(int width) {
    if (header.hasTitle()) {
      reading.warn(
          "title-skipped",
          reading.line(header.line())
              + " was taken for the header, and the lines above it were left out.");
    }
    if (emptyRows > 0) {
      reading.warn(
          "empty-rows",
          (width > 1
                  ? "%s: the rows with no value at all, %d of them, were left out."
                  : "%s has one column, so its empty lines, %d of them, count as NULL cells.")
              .formatted(reading.file(), emptyRows));
    }
    if (hidingRows != null) {
      reading.warn(
          "rows-in-cell",
          reading.line(hidingRows.line())
              + " opens a quote, and the cell seems to hold whole rows. If the quote is part of a"
              + " value, double it and put its cell in quotes.");
    }
    if (headerRepeats > 0) {
      reading.warn(
          "title-skipped",
          "%s: the rows that repeat the header, %d of them, were left out."
              .formatted(reading.file(), headerRepeats));
    }
    if (footnote != null) {
      reading.warn(
          "total-row",
          reading.line(footnote.line())
              + " looks like a footnote, and counts as a row. If it is one, remove it, or leave it"
              + " out with the input's `where`.");
    }
  }

  private Stream<FileRecord> stored() {
    return records
        .open()
        .filter(
            record ->
                record.line() > header.line() && record.span() > 0 && !header.isRepeatedBy(record));
  }

  /** Notes how a workbook saved the cells of a record. */
  private void noteTraits(FileRecord record) {
    for (int i = 0; i < record.cells().size(); i++) {
      String cell = record.cell(i);
      if (record.numbers().contains(i)) {
        traits.put(i, RawTable.Trait.NUMBERS);
      } else if (SPELLED_NUMBER.matcher(cell).matches()) {
        traits.put(i, RawTable.Trait.SPELLED);
      } else if (cell.startsWith(RawTable.ERROR)
          && !nulls.contains(cell)
          && traits.put(i, RawTable.Trait.ERRORS)) {
        reading.warn(
            "error-cells",
            "%s holds the error %s in column %s. It reads as NULL, as does any other there, and is flagged if the table is an input."
                .formatted(reading.line(record.line()), cell.substring(1), header.names().get(i)));
      }
    }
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
        } else if (header.isRepeatedBy(record)) {
          headerRepeats++;
          continue;
        } else if (span == 0) {
          blankLine = record.line();
          emptyRows += width == 1 || cells.size() > 1 ? 1 : 0;
          if (width > 1) {
            continue;
          }
        } else if (span > width
            || cells.size() < fewest
            || (cells.size() > header.width() && !records.dropsEmptyCells())) {
          throw Problem.input(
              reading.line(record.line()),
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
        totals.add(record);
        // A workbook does not save an empty row.
        boolean isApart =
            records.dropsEmptyCells() ? record.line() > storedLine + 1 : blankLine > storedLine;
        footnote =
            span == 1 && width > 1 && storedLine > 0 && (isApart || footnote != null)
                ? record
                : null;
        storedLine = record.line();
        if (records.origin() == RawTable.Origin.WORKBOOK) {
          noteTraits(record);
        }
        if (hidingRows == null && records.hidesRows(record)) {
          hidingRows = record;
        }
      }
    }
  }
}
