package dev.sunstone.review;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.TextFile;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** A review sheet as a spreadsheet gives it back: a header and lines of text. */
public record Sheet(Place place, List<String> header, List<Line> lines) {
  public static final String VERDICT = "_verdict";
  public static final String TRUE = "true_";

  /** In a true cell, this means wrong, with a value that nobody knows. */
  static final String UNKNOWN = "?";

  /** A row's stratum, and how many rows that has. A sheet without them is a uniform sample. */
  static final String WHY = "_why_chosen";

  static final String FROM = "_chosen_from";
  static final String FLAGGED = "_flagged";

  /** Where a table has no key, the row's number in its file, and what stands for its content. */
  static final String ROW = "_row";

  static final String ID = "_content";

  /** More than a person reviews, and few enough to go into a statement. */
  public static final int MOST_ROWS = 10_000;

  private static final int MOST_BYTES = 50_000_000;
  private static final ImmutableList<Character> SEPARATORS = ImmutableList.of(',', ';', '\t', '|');

  /** The apostrophe that keeps a text from running as a formula. */
  private static final Pattern GUARD = Pattern.compile("^'(?=\\s*[=+\\-@＝＋－＠]|[\\t\\r\\n])");

  /** One row. */
  public record Line(Place place, List<String> cells) {
    String cell(int position) {
      return position < cells.size() ? unguarded(cells.get(position)) : "";
    }
  }

  static Sheet read(Text path) {
    String text = TextFile.read(Path.of(path.value()), path.place(), MOST_BYTES);
    for (char separator : SEPARATORS) {
      List<Line> lines = lines(path, text, separator);
      int at =
          Iterables.indexOf(
              lines,
              line -> line.cells.stream().anyMatch(cell -> cell.strip().equalsIgnoreCase(VERDICT)));
      if (at >= 0) {
        Sheet sheet =
            new Sheet(
                lines.get(at).place,
                Sql.map(lines.get(at).cells, name -> unguarded(name).strip()),
                Util.skip(lines, at + 1));
        sheet.requireShape();
        return sheet;
      }
    }
    throw Problem.input(
        new Place(path.value(), 1),
        "no column is called `"
            + VERDICT
            + "`. Give a sheet that `sunstone review` wrote, saved as CSV.");
  }

  static boolean isReserved(String name) {
    return StringUtils.startsWithIgnoreCase(name.strip(), TRUE)
        || StringUtils.equalsAnyIgnoreCase(name.strip(), VERDICT, WHY, FROM, FLAGGED, ROW, ID);
  }

  /** A spreadsheet may keep the guard or drop it, so a text is compared without. */
  static String unguarded(String text) {
    return GUARD.matcher(text.replace("\r\n", "\n")).replaceFirst("");
  }

  /** The position of the column of this name, in any letter case. */
  OptionalInt find(String name) {
    List<Integer> found = Names.matches(name.strip(), header);
    if (found.size() > 1) {
      throw Problem.input(place, "two columns are called `" + name + "`. Remove or rename one.");
    }
    return found.stream().mapToInt(Integer::intValue).findFirst();
  }

  private void requireShape() {
    if (lines.size() > MOST_ROWS) {
      throw Problem.input(
          place, "the sheet has over " + MOST_ROWS + " rows. Review a smaller sample.");
    }
    for (Line line : lines) {
      if (line.cells.size() > header.size()
          && !String.join("", Util.skip(line.cells, header.size())).isBlank()) {
        throw Problem.input(
            line.place,
            "this line has more cells than the header. Quote a value that holds the separator, or"
                + " name the extra column.");
      }
    }
  }

  private static List<Line> lines(Text path, String text, char separator) {
    try {
      return CsvReader.builder()
          .fieldSeparator(separator)
          .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
          .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
          .allowExtraCharsAfterClosingQuote(true)
          .ofCsvRecord(text)
          .stream()
          .filter(row -> !String.join("", row.getFields()).isBlank())
          .map(
              row ->
                  new Line(
                      new Place(path.value(), (int) row.getStartingLineNumber()), row.getFields()))
          .toList();
    } catch (CsvParseException e) {
      throw Problem.input(
          new Place(path.value(), 0), "this is not CSV (" + e.getMessage() + "). Save it as CSV.");
    }
  }
}
