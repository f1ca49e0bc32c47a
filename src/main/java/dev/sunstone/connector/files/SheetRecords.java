package dev.sunstone.connector.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.poi.ss.util.CellAddress;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.ss.util.CellReference;

/** One sheet of a workbook, as its reader sees it. */
final class SheetRecords implements FileRecord.Source {
  /** A function of one column's range, or the formula in the Total Row of an Excel table. */
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?:SUBTOTAL\\(\\d+,|(?:SUM|AVERAGE)\\()([A-Z]{1,3})\\d+:\\1\\d+\\)|SUBTOTAL\\(1\\d\\d,\\w*\\[[^@#]+]\\)");

  private final FileReading reading;
  private final Workbook book;
  private final String sheet;

  /** The ranges that span several rows, by their first cell. */
  private final Map<CellAddress, CellRangeAddress> merged = new HashMap<>();

  /** A merged cell's text, and the last row for which it stands. */
  private record Label(String text, int lastRow) {}

  SheetRecords(FileReading reading, Workbook book) {
    this.reading = reading;
    this.book = book;
    this.sheet = chosenSheet();
    SheetXml rows = book.rows(sheet);
    refuseIfNeverCalculated(rows);
    rows.merged().stream()
        .filter(range -> range.getLastRow() > range.getFirstRow())
        .forEach(
            range ->
                merged.put(new CellAddress(range.getFirstRow(), range.getFirstColumn()), range));
  }

  @Override
  public RawTable.Origin origin() {
    return RawTable.Origin.WORKBOOK;
  }

  @Override
  public boolean dropsEmptyCells() {
    return true;
  }

  @Override
  public Stream<FileRecord> open() {
    Map<Integer, Label> labels = new HashMap<>();
    return Streams.stream(book.rows(sheet))
        .filter(row -> !row.isEmpty())
        .map(row -> record(row, labels));
  }

  /** The sheet that the options name, or else the first that shows. */
  private String chosenSheet() {
    List<String> names = book.sheets();
    Text named = reading.options().sheet();
    if (named != null) {
      return names.get(Names.find(named, names, reading.file() + " has no sheet"));
    }
    List<String> shown = names.stream().filter(book::shows).filter(this::hasCells).toList();
    if (shown.size() > 1) {
      reading.warn(
          "sheet-chosen",
          "%s has the sheets %s, and only the first was read. Name one under its input, as in `csv: {sheet: %s}`."
              .formatted(reading.file(), Sql.list(shown), YamlText.scalar(shown.get(0))));
    }
    return shown.isEmpty() ? names.get(0) : shown.get(0);
  }

  private boolean hasCells(String name) {
    return Streams.stream(book.rows(name))
        .anyMatch(row -> row.stream().anyMatch(cell -> !text(cell).isBlank()));
  }

  /** A program that cannot calculate a formula saves no result for it, or else a zero. */
  private void refuseIfNeverCalculated(SheetXml rows) {
    Map<Integer, SheetXml.Cell> firstFormulas = new TreeMap<>();
    Set<Integer> withResults = new HashSet<>();
    while (rows.hasNext()) {
      for (SheetXml.Cell cell :
          Iterables.filter(requireNonNull(rows.next()), SheetXml.Cell::isFormula)) {
        String value = cell.value();
        if (value == null || (value.isBlank() && cell.type().equals("n"))) {
          throw withoutResult(cell);
        }
        firstFormulas.putIfAbsent(cell.address().getColumn(), cell);
        if (!book.awaitsCalculation() || !value.matches("0(\\.0)?")) {
          withResults.add(cell.address().getColumn());
        }
      }
    }
    firstFormulas.keySet().removeAll(withResults);
    if (!firstFormulas.isEmpty()) {
      throw withoutResult(firstFormulas.values().iterator().next());
    }
  }

  private Problem withoutResult(SheetXml.Cell cell) {
    return Problem.input(
        place(cell),
        "the formula in %s has no saved result, since the workbook was never calculated. Open it in a spreadsheet, recalculate, and save it."
            .formatted(cell.address()));
  }

  /** Takes the merged cells of the rows above, by their column, and adds those of this row. */
  private FileRecord record(List<SheetXml.Cell> row, Map<Integer, Label> labels) {
    int index = row.get(0).address().getRow();
    labels.values().removeIf(label -> label.lastRow < index);
    List<String> cells = new ArrayList<>();
    Set<Integer> numbers = new HashSet<>();
    for (SheetXml.Cell cell : row) {
      int column = cell.address().getColumn();
      String text = text(cell);
      put(cells, column, text);
      if (cell.isNumber()) {
        numbers.add(column);
      }
      CellRangeAddress range = merged.get(cell.address());
      if (range != null && cell.isNumber() && !book.texts().isDate(cell)) {
        throw Problem.input(
            place(cell),
            "the merged cells %s hold the number %s, which may count once or in each row. Unmerge them, and put it where it counts."
                .formatted(range.formatAsString(), text));
      } else if (range != null) {
        labels.put(column, new Label(text, range.getLastRow()));
      }
    }
    if (new FileRecord(0, cells).span() > 0) {
      labels.forEach((column, label) -> put(cells, column, label.text));
    }
    return new FileRecord(
        index + 1,
        cells.subList(0, new FileRecord(0, cells).span()),
        numbers,
        row.stream().anyMatch(SheetRecords::summarises));
  }

  private static boolean summarises(SheetXml.Cell cell) {
    if (cell.formula() == null) {
      return false;
    }
    Matcher summary = SUMMARY.matcher(cell.formula().replace("$", ""));
    return summary.matches()
        && (summary.group(1) == null
            || CellReference.convertColStringToIndex(summary.group(1))
                == cell.address().getColumn());
  }

  private static void put(List<String> cells, int column, String text) {
    while (cells.size() <= column) {
      cells.add("");
    }
    cells.set(column, text);
  }

  private String text(SheetXml.Cell cell) {
    try {
      return book.texts().of(cell);
    } catch (IllegalArgumentException
        | IllegalStateException
        | IndexOutOfBoundsException
        | DateTimeException e) {
      throw Problem.input(
          place(cell),
          "the cell %s is damaged. Open the workbook in a spreadsheet, and save it."
              .formatted(cell.address()));
    }
  }

  private Place place(SheetXml.Cell cell) {
    return reading.line(cell.address().getRow() + 1);
  }
}
