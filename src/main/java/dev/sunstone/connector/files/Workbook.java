package dev.sunstone.connector.files;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One sheet of an Excel workbook, with each cell as the text that a CSV file would have. */
record Workbook(Path file, String sheet, boolean hasStyles, char decimalMark)
    implements FileRecord.Source {
  private static final long MOST_UNPACKED = 1_000_000_000;

  /** Every part but a sheet is held in memory, the shared texts above all. */
  private static final long MOST_HELD = 100_000_000;

  /** How a workbook writes a character that XML cannot hold. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** Excel's own formats for dates and times, which a file names by number alone. */
  private static final RangeSet<Integer> DATE_FORMATS =
      ImmutableRangeSet.unionOf(
          List.of(
              Range.closed(14, 22),
              Range.closed(27, 36),
              Range.closed(45, 47),
              Range.closed(50, 58)));

  /** The sheet that the options name, or else the first that shows. */
  static Workbook of(Path file, CsvOptions options, Warnings warnings) {
    boolean hasStyles = parts(file).stream().anyMatch(part -> part.matches(".*/styles\\d*\\.xml"));
    // Its numbers are written as its texts are, since one rule will read both.
    char mark = options.decimal() == CsvOptions.Decimal.COMMA ? ',' : '.';
    Function<String, Workbook> named = name -> new Workbook(file, name, hasStyles, mark);
    try (ReadableWorkbook book = new ReadableWorkbook(file.toFile())) {
      List<String> names = book.getSheets().map(Sheet::getName).toList();
      if (options.sheet() != null) {
        return named.apply(names.get(Names.find(options.sheet(), names, file + " has no sheet")));
      }
      List<String> shown =
          book.getSheets()
              .filter(each -> each.getVisibility() == SheetVisibility.VISIBLE)
              .map(Sheet::getName)
              .filter(name -> names.size() == 1 || named.apply(name).hasCells())
              .toList();
      if (shown.size() > 1) {
        warnings.add(
            "sheet-chosen",
            "%s has the sheets %s, and only the first was read. Name one under its input, as in `csv: {sheet: %s}`."
                .formatted(file, Sql.list(shown), YamlText.scalar(shown.get(0))));
      }
      return named.apply(shown.isEmpty() ? names.get(0) : shown.get(0));
    } catch (IOException | ExcelReaderException e) {
      throw unreadable(file, e);
    }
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
    try {
      ReadableWorkbook book =
          new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles, true));
      return book.findSheet(sheet)
          .orElseThrow()
          .openStream()
          .map(row -> record(row, book.isDate1904()))
          .onClose(() -> IOUtils.closeQuietly(book));
    } catch (IOException | ExcelReaderException e) {
      throw unreadable(file, e);
    }
  }

  private FileRecord record(Row row, boolean countsFrom1904) {
    List<String> cells = new ArrayList<>();
    Set<Integer> numbers = new HashSet<>();
    for (Cell cell : row) {
      if (cell != null && cell.getValue() instanceof BigDecimal) {
        numbers.add(cells.size());
      }
      cells.add(cell == null ? "" : text(cell, countsFrom1904));
    }
    return new FileRecord(
        row.getRowNum(), cells.subList(0, new FileRecord(0, cells).span()), numbers);
  }

  static Problem unreadable(Path file, Exception cause) {
    return Problem.input(
        new Place(file.toString(), 0),
        "this cannot be read as a workbook ("
            + cause.getMessage()
            + "). Save it as .xlsx, with no password.");
  }

  private boolean hasCells() {
    try (Stream<FileRecord> rows = open()) {
      return rows.anyMatch(row -> row.filled() > 0);
    }
  }

  private String text(Cell cell, boolean countsFrom1904) {
    if (cell.getType() == CellType.FORMULA
        && StringUtils.isEmpty(cell.getRawValue())
        && !(cell.getValue() instanceof String)) {
      throw Problem.input(
          new Place(file.toString(), cell.getAddress().getRow() + 1),
          "the formula in "
              + cell.getAddress()
              + " has no saved result. Open the workbook in a spreadsheet, and save it.");
    }
    if (cell.getValue() instanceof BigDecimal number) {
      return isDate(cell)
          ? moment(number, countsFrom1904)
          : plain(number).replace('.', decimalMark);
    }
    return ESCAPE
        .matcher(Objects.toString(cell.getValue(), Objects.toString(cell.getRawValue(), "")))
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** A file may have 17 digits of a double, of which the last are noise. */
  private static String plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return Math.abs(stripped.scale()) > 40
        ? stripped.toString()
        : (stripped.scale() <= 0
                ? stripped
                : BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros())
            .toPlainString();
  }

  private static boolean isDate(Cell cell) {
    String codes =
        Objects.toString(cell.getDataFormatString(), "")
            .replaceAll("(?i)\"[^\"]*\"|\\\\.|\\[[^]]*]|general", "");
    // Hours in brackets are a duration, which may pass a day.
    return !Objects.toString(cell.getDataFormatString(), "").matches("(?i).*\\[(h+|m+|s+)].*")
        && ((cell.getDataFormatId() != null && DATE_FORMATS.contains(cell.getDataFormatId()))
            || codes.matches("(?is).*[ymdh].*"));
  }

  /** The reader converts no formula's result. Excel counts a 29 February 1900, which never was. */
  private static String moment(BigDecimal days, boolean countsFrom1904) {
    LocalDate epoch =
        countsFrom1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, days.doubleValue() < 61 ? 31 : 30);
    LocalDateTime moment =
        epoch.atStartOfDay().plus(Math.round(days.doubleValue() * 86_400_000), ChronoUnit.MILLIS);
    return days.signum() >= 0 && days.compareTo(BigDecimal.ONE) < 0
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(moment)
        : moment.toLocalTime().equals(LocalTime.MIDNIGHT)
            ? moment.toLocalDate().toString()
            : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
  }

  /**
   * The names of its parts, if they are within the limits. A small file can unpack to any size, and
   * can lie about it.
   */
  private static List<String> parts(Path file) {
    try (ZipFile parts = new ZipFile(file.toFile())) {
      long left = MOST_UNPACKED;
      for (ZipEntry part : Collections.list(parts.entries())) {
        long most =
            part.getName().matches(".*/(worksheets|media)/[^/]*")
                ? left
                : Math.min(left, MOST_HELD);
        long size =
            part.getSize() > most
                ? part.getSize()
                : IOUtils.skip(parts.getInputStream(part), most + 1);
        if (size > most) {
          throw Problem.input(
              new Place(file.toString(), 0),
              "this workbook unpacks to over %d MB, or has over %d MB of texts. Save its sheet as CSV."
                  .formatted(MOST_UNPACKED / 1_000_000, MOST_HELD / 1_000_000));
        }
        left -= size;
      }
      return parts.stream().map(ZipEntry::getName).toList();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }
}
