package dev.sunstone.connector.files;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.reader.FieldModifiers;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.CsvOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.SequenceReader;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file, by the rules of RFC 4180. */
record CsvRecords(Path file, Charset charset, String separator) implements FileRecord.Source {
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");

  /** The parser lets the file end inside quotes. A last cell of our own shows whether it did. */
  private static final String END = "\uE000end";

  /** With the separator that gives the most records one width, unless the options name one. */
  static CsvRecords of(Path file, CsvOptions options) {
    Function<String, CsvRecords> with =
        separator -> new CsvRecords(file, options.encoding(), separator);
    Map<CsvRecords, Fit> fits =
        Maps.toMap(
            (options.separator() == null ? SEPARATORS : List.of(options.separator()))
                .stream().map(with).toList(),
            CsvRecords::fit);
    Map.Entry<CsvRecords, Fit> best =
        Collections.max(
            fits.entrySet(),
            Map.Entry.comparingByValue(
                Comparator.comparingInt(Fit::records).thenComparingInt(Fit::width)));
    // Where every separator has a space after it, the space belongs to it and not to the cells.
    CsvRecords spaced = with.apply(best.getKey().separator + " ");
    Fit spacedFit = spaced.fit();
    return spacedFit.records > best.getValue().records
            || (spacedFit.records > 0 && spacedFit.equals(best.getValue()))
        ? spaced
        : best.getKey();
  }

  /** How many of the first records have the usual width, if that is more than one cell. */
  private record Fit(int records, int width) {}

  @Override
  public Stream<FileRecord> open() {
    CsvReader<CsvRecord> parser =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(
                CsvRecordHandler.of(handler -> handler.fieldModifier(spacesAfterAll())),
                new SequenceReader(text(charset.newDecoder()), new StringReader(separator + END)));
    Iterator<CsvRecord> parsed = parser.iterator();
    return Streams.stream(
            new AbstractIterator<FileRecord>() {
              private int line;

              @Override
              protected @Nullable FileRecord computeNext() {
                try {
                  if (!parsed.hasNext()) {
                    return endOfData();
                  }
                  CsvRecord next = parsed.next();
                  line = (int) next.getStartingLineNumber();
                  List<String> cells = next.getFields();
                  if (Util.last(cells).endsWith(END)) {
                    cells = withoutEnd(cells, line);
                    return cells.equals(List.of("")) ? endOfData() : new FileRecord(line, cells);
                  }
                  return new FileRecord(line, cells);
                } catch (CsvParseException | UncheckedIOException e) {
                  throw fault(e, line + 1);
                }
              }
            })
        .onClose(() -> IOUtils.closeQuietly(parser));
  }

  @Override
  public RawTable.Origin origin() {
    return switch (separator.charAt(0)) {
      case ',' -> RawTable.Origin.COMMAS;
      case ';' -> RawTable.Origin.SEMICOLONS;
      default -> RawTable.Origin.OTHER_SEPARATORS;
    };
  }

  @Override
  public boolean hidesRows(FileRecord record) {
    List<String> cells = record.cells();
    for (int i = 0; i < cells.size(); i++) {
      if (cells.size() > 1 && cells.get(i).indexOf('\n') >= 0) {
        String unquoted =
            separator.repeat(i) + cells.get(i) + separator.repeat(cells.size() - 1 - i);
        // One comma before a line break is as likely an address.
        if ((origin() != RawTable.Origin.COMMAS || StringUtils.countMatches(cells.get(i), ',') > 1)
            && unquoted
                .lines()
                .allMatch(line -> StringUtils.countMatches(line, separator) == cells.size() - 1)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Where a separator lacks its space, the quote after it would not be seen to open a cell. */
  private FieldModifier spacesAfterAll() {
    if (separator.length() < 2 || !separator.endsWith(" ")) {
      return FieldModifiers.NOP;
    }
    String opening = StringUtils.chop(separator) + '"';
    return new FieldModifier() {
      @Override
      public String modify(long line, int position, boolean isQuoted, String cell) {
        if (!isQuoted && cell.contains(opening)) {
          throw Problem.input(
              new Place(file.toString(), (int) line),
              "a separator here has no space after it, unlike those above. Add one, or name the"
                  + " separator under the input's `csv`.");
        }
        return cell;
      }
    };
  }

  private Fit fit() {
    Multiset<Integer> widths = LinkedHashMultiset.create();
    int first = 0;
    try (Stream<FileRecord> records = open()) {
      for (Iterator<FileRecord> each = records.limit(Header.RECORDS_INSPECTED).iterator();
          each.hasNext(); ) {
        FileRecord record = each.next();
        if (record.cells().size() > 1 || record.filled() > 0) {
          first = widths.isEmpty() ? record.cells().size() : first;
          widths.add(record.cells().size());
        }
      }
    } catch (Problem showsAgainIfItIsChosen) {
      // Under another separator, a quote seems to stand in the middle of a cell.
    }
    int firstWidth = first;
    return widths.elementSet().stream()
        .filter(width -> width > 1 && (firstWidth > 1 || 2 * widths.count(width) >= widths.size()))
        .max(Comparator.comparingInt(widths::count))
        .map(width -> new Fit(widths.count(width), width))
        .orElse(new Fit(0, 0));
  }

  private List<String> withoutEnd(List<String> cells, int line) {
    if (!Util.last(cells).equals(END)) {
      throw Problem.input(
          new Place(file.toString(), line),
          "a quote that opens here is never closed. Close it, or double it and put its cell in"
              + " quotes.");
    }
    return Util.skipLast(cells);
  }

  private Reader text(CharsetDecoder decoder) {
    try {
      return new InputStreamReader(
          BOMInputStream.builder().setInputStream(FileListing.unpacked(file)).get(), decoder);
    } catch (IOException e) {
      throw FileListing.unreadable(file, e);
    }
  }

  private Problem fault(RuntimeException e, int line) {
    Throwable cause = Throwables.getRootCause(e);
    if (cause instanceof Problem known) {
      return known;
    }
    if (cause instanceof CharacterCodingException) {
      return Problem.input(
          new Place(file.toString(), firstUndecodedLine()),
          "this is not %s. Save the file as UTF-8, or name its encoding under its input, as in `csv: {encoding: windows-1252}` or utf-16."
              .formatted(charset.name()));
    }
    return cause instanceof IOException
        ? FileListing.unreadable(file, cause)
        : Problem.input(
            new Place(file.toString(), line),
            "this record, or the next, has a stray quote or a cell of over 16 MB. Put a cell that"
                + " holds a quote in quotes, and double the one inside. A backslash is no escape.");
  }

  /** The decoder reads ahead of the parser, which cannot tell where it failed. */
  private int firstUndecodedLine() {
    CharsetDecoder lenient = charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    lenient.onUnmappableCharacter(CodingErrorAction.REPLACE);
    try (BufferedReader lines = new BufferedReader(text(lenient))) {
      return 1 + (int) lines.lines().takeWhile(line -> line.indexOf('\uFFFD') < 0).count();
    } catch (IOException | UncheckedIOException e) {
      return 0;
    }
  }
}
