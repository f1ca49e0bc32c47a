package dev.sunstone.connector.files;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.syntax.Sql;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.text.matcher.StringMatcherFactory;

/**
 * Finds a CSV file's separator and header, and has DuckDB read the rest strictly. DuckDB's own
 * sniffer answers a ragged line by skipping rows or by reading one wide column, and says nothing.
 */
final class CsvFile {
  private static final int LINES_INSPECTED = 50;
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");

  private final Path file;
  private final CsvOptions options;
  private final EmbeddedEngine engine;
  private final Warnings warnings;
  private final Layout layout;

  /**
   * A reading of the first lines: the header's line counts from 0, and {@code fits} have its width.
   */
  private record Layout(String separator, int headerLine, List<String> header, int fits) {}

  CsvFile(Path file, CsvOptions options, EmbeddedEngine engine, Warnings warnings) {
    this.file = file;
    this.options = options;
    this.engine = engine;
    this.warnings = warnings;
    List<String> lines =
        attempt(
            () ->
                engine.list(
                    "SELECT * FROM "
                        + read("\u0001", "", 0, 1, false)
                        + " LIMIT "
                        + LINES_INSPECTED,
                    row -> Objects.toString(row.getString(1), "")));
    this.layout = withSpace(layout(lines), lines);
    checkHeader(lines);
  }

  /** A path as DuckDB's readers take it, with nothing in it read as a wildcard. */
  static String literal(Path file) {
    return Sql.string(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
  }

  String separator() {
    return layout.separator();
  }

  List<String> header() {
    return IntStream.range(0, layout.header().size())
        .mapToObj(i -> layout.header().get(i).isEmpty() ? "column" + i : layout.header().get(i))
        .toList();
  }

  /** Stores the rows as text, in columns named by position. */
  String load() {
    int width = layout.header().size();
    String text = attempt(() -> rows(width));
    String empty =
        Sql.where(Sql.map(Sql.columns(width), c -> "coalesce(trim(" + c + "), '') = ''"));
    long emptyRows = engine.count(text + empty);
    if (emptyRows > 0 && width > 1) {
      engine.run("DELETE FROM " + text + empty);
      warnings.add(
          "empty-rows",
          "%s: %d rows with no value at all were left out.".formatted(file, emptyRows));
    } else if (emptyRows > 0) {
      warnings.add(
          "empty-rows",
          "%s has one column, so its %d empty lines count as NULL cells."
              .formatted(file, emptyRows));
    }
    return text;
  }

  /**
   * DuckDB takes a line of spaces for a short row. So it sets faulty lines aside, and any that is
   * not blank is an error.
   */
  private String rows(int width) {
    String text =
        engine.store(
            "SELECT * FROM "
                + read(layout.separator(), "\"", layout.headerLine() + 1, width, true));
    List<Problem> faults =
        engine.list(
            "SELECT line, error_message FROM temp.main.reject_errors WHERE NOT %s ORDER BY line LIMIT 1"
                .formatted(engine.dialect().matchesWhole("csv_line", "\\s*")),
            row ->
                Problem.of(
                    Problem.Kind.INPUT,
                    "CSV Error on Line: " + row.getLong(1) + " " + row.getString(2),
                    null));
    engine.run("DROP TABLE temp.main.reject_errors; DROP TABLE temp.main.reject_scans");
    if (!faults.isEmpty()) {
      throw faults.get(0);
    }
    return text;
  }

  private String read(
      String separator, String quote, int skip, int width, boolean setsFaultsAside) {
    List<String> nulls = quote.isEmpty() ? List.of("") : Sql.concat(options.nulls(), "");
    return ("read_csv(%s, auto_detect = false, header = false, hive_partitioning = false,"
            + " compression = %s, delim = %s, quote = %s, escape = %4$s, skip = %s, encoding ="
            + " %s, nullstr = [%s], columns = {%s}, store_rejects = %s)")
        .formatted(
            literal(file),
            file.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? "'gzip'" : "'none'",
            Sql.string(separator),
            Sql.string(quote),
            skip,
            Sql.string(options.encoding()),
            Sql.list(nulls, Sql::string),
            Sql.list(Sql.columns(width), column -> Sql.string(column) + ": 'VARCHAR'"),
            setsFaultsAside);
  }

  private Layout layout(List<String> lines) {
    int first = (int) lines.stream().takeWhile(String::isBlank).count();
    if (first == lines.size()) {
      throw Problem.input(
          new Place(file.toString(), 1), "the file is empty. It needs at least a header line.");
    }
    List<String> separators =
        options.separator() == null ? SEPARATORS : List.of(options.separator());
    long filled = lines.stream().filter(line -> !line.isBlank()).count();
    return separators.stream()
        .flatMap(separator -> layout(lines, separator).stream())
        .filter(found -> found.headerLine() == first || found.fits() * 2L >= filled)
        .max(Comparator.comparingInt(Layout::fits).thenComparingInt(found -> found.header().size()))
        .orElse(
            new Layout(separators.get(0), first, cells(lines.get(first), separators.get(0)), 0));
  }

  /** Where every separator has a space after it, the space belongs to it and not to the cells. */
  private static Layout withSpace(Layout found, List<String> lines) {
    String spaced = found.separator() + " ";
    boolean always =
        found.header().size() > 1
            && lines.stream()
                .skip(found.headerLine())
                .filter(line -> !line.isBlank())
                .allMatch(line -> cells(line, spaced).size() == found.header().size());
    return always ? new Layout(spaced, found.headerLine(), found.header(), found.fits()) : found;
  }

  /** The header is the first line that has the usual number of cells, with most of them filled. */
  private static Optional<Layout> layout(List<String> lines, String separator) {
    List<List<String>> rows = lines.stream().map(line -> cells(line, separator)).toList();
    Multiset<Integer> widths = LinkedHashMultiset.create();
    rows.stream().map(List::size).filter(width -> width > 1).forEach(widths::add);
    return widths.elementSet().stream()
        .max(Comparator.comparingInt(widths::count))
        .flatMap(
            width -> {
              long fullest =
                  rows.stream()
                      .filter(row -> row.size() == width)
                      .mapToLong(CsvFile::filled)
                      .max()
                      .orElse(0);
              return IntStream.range(0, rows.size())
                  .filter(i -> rows.get(i).size() == width)
                  .filter(
                      i ->
                          filled(rows.get(i)) * 2 > fullest
                              || (i == 0
                                  && rows.get(0).get(0).isEmpty()
                                  && filled(rows.get(0)) > 0))
                  .mapToObj(i -> new Layout(separator, i, rows.get(i), widths.count(width)))
                  .findFirst();
            });
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  private static List<String> cells(String line, String separator) {
    return new org.apache.commons.text.StringTokenizer(
            line, StringMatcherFactory.INSTANCE.stringMatcher(separator))
        .setQuoteChar('"').setIgnoreEmptyTokens(false).getTokenList().stream()
            .map(String::strip)
            .toList();
  }

  private void checkHeader(List<String> lines) {
    Place place = new Place(file.toString(), layout.headerLine() + 1);
    if (lines.subList(0, layout.headerLine()).stream()
        .anyMatch(line -> filled(cells(line, separator())) > 0)) {
      if (layout.header().stream().anyMatch(cell -> Doubles.tryParse(cell) != null)) {
        throw Problem.input(
            place,
            "this line has %d cells, which the lines above it do not, and it looks like data. Give the header one name for each cell."
                .formatted(layout.header().size()));
      }
      warnings.add(
          "title-skipped",
          place + " was taken for the header, and the lines above it were left out.");
    }
    Set<String> seen = new HashSet<>();
    for (String name : header()) {
      if (!seen.add(name)) {
        throw Problem.input(place, "the header has two columns named `" + name + "`. Rename one.");
      }
    }
  }

  private <T> T attempt(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Problem problem) {
      String said = problem.getMessage();
      Matcher line = Pattern.compile("CSV Error on Line: (\\d+)").matcher(said);
      Place place = new Place(file.toString(), line.find() ? Integer.parseInt(line.group(1)) : 0);
      Matcher ragged =
          Pattern.compile("Expected Number of Columns: (\\d+) Found: (\\d+)").matcher(said);
      if (said.matches("(?si).*(invalid unicode|not \\S+ encoded).*")) {
        throw Problem.input(
            place,
            "this is not %s. Save the file as UTF-8, or give its input `csv: {encoding: latin-1}` or utf-16."
                .formatted(options.encoding()));
      }
      if (said.contains("state machine reached an invalid state")) {
        throw Problem.input(
            place,
            "the file mixes Windows and Unix line ends, or has a stray quote. Save it again as"
                + " CSV.");
      }
      if (ragged.find()) {
        throw Problem.input(
            place,
            "this line has %s cells than the header's %s. Correct it, and quote any cell that holds the separator."
                .formatted(
                    Integer.parseInt(ragged.group(2)) > Integer.parseInt(ragged.group(1))
                        ? "more"
                        : "fewer",
                    ragged.group(1)));
      }
      throw problem.at(place);
    }
  }
}
