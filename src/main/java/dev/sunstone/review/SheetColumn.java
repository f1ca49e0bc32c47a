package dev.sunstone.review;

import dev.sunstone.connector.ColumnType;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.syntax.Sql;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a sheet. The cells that the reviewer left alone are in the table too, so they
 * show what a spreadsheet has done to the column, and with that how to read the corrections.
 */
final class SheetColumn {
  private static final Pattern GUESSED_DATE =
      Pattern.compile("\\d\\d?-[A-Za-z]{3}|[A-Za-z]{3}-\\d\\d");
  private static final List<Notation> NUMBERS = Notation.of(ColumnType.DOUBLE);
  private static final List<Notation> MOMENTS = Notation.of(ColumnType.TIMESTAMP);

  private final String name;
  private final ColumnType type;
  private final List<Notation> notations;
  private final List<Shown> rewritten;
  private final Set<Integer> codeWidths;

  /** A cell as the sheet shows it, and as the table has it today. */
  record Shown(Place place, String text, @Nullable String today) {}

  SheetColumn(String name, ColumnType type, List<Shown> shown) {
    this.name = name;
    this.type = type;
    List<Notation> all = Notation.of(type);
    List<Long> fits =
        all.stream()
            .map(notation -> shown.stream().filter(cell -> holds(cell, notation)).count())
            .toList();
    this.notations =
        Util.range(all.size()).stream()
            .filter(i -> fits.get(i).equals(Collections.max(fits)))
            .map(all::get)
            .toList();
    this.rewritten =
        shown.stream()
            .filter(
                cell ->
                    type.isText()
                        && cell.today != null
                        && holds(cell)
                        && !cell.text.strip().equals(Sheet.unguarded(cell.today).strip()))
            .toList();
    this.codeWidths =
        shown.stream()
            .map(Shown::today)
            .filter(StringUtils::isNumeric)
            .map(StringUtils::length)
            .collect(Collectors.toSet());
  }

  /** Whether the table still has what the sheet shows. */
  boolean holds(Shown cell) {
    return notations.stream().anyMatch(notation -> holds(cell, notation));
  }

  /** Whether two cells of the sheet mean the same. */
  boolean agree(String text, String other) {
    return text.equals(other)
        || (!type.isText()
            && (text.strip().equals(other.strip())
                || (readings(text).size() == 1 && readings(text).equals(readings(other)))));
  }

  /** What a text may mean. */
  Set<String> readings(String text) {
    Set<String> found = readings(text, notations);
    // A person may type a point into a sheet of decimal commas.
    return found.isEmpty() && type.isNumeric() ? readings(text, Notation.of(type)) : found;
  }

  /** The value that the reviewer gave. An empty cell is NULL. */
  @Nullable String trueValue(Place place, String text) {
    if (text.isBlank()) {
      return null;
    }
    List<String> found = List.copyOf(readings(text));
    if (found.size() != 1) {
      throw Problem.input(
          place,
          found.isEmpty()
              ? notOfType(text)
              : "`%s` in %s%s may mean %s or %s. Write it in one of those forms%s."
                  .formatted(
                      text,
                      Sheet.TRUE,
                      name,
                      found.get(0),
                      found.get(1),
                      type.isNumeric() ? ", with a fourth decimal or none" : ""));
    }
    return rewritten.isEmpty() ? found.get(0) : restored(place, text);
  }

  String notOfType(String text) {
    return "`%s` in %s%s is not a value of type %s. Correct it, or leave the cell empty for NULL."
        .formatted(text, Sheet.TRUE, name, type.sql());
  }

  /** Codes that all have one width get their zeros back. */
  private String restored(Place place, String text) {
    if (StringUtils.isNumeric(text)
        && codeWidths.size() == 1
        && rewritten.stream().allMatch(cell -> StringUtils.isNumeric(cell.text))) {
      return StringUtils.leftPad(text, Collections.max(codeWidths), '0');
    }
    if (readings(text, Sql.concat(NUMBERS, MOMENTS)).isEmpty()
        && !GUESSED_DATE.matcher(text).matches()) {
      return text;
    }
    Shown proof = rewritten.get(0);
    throw Problem.input(
        place,
        "`%s` in %s%s may not be what was typed, because a spreadsheet has rewritten this column: on line %d, `%s` became `%s`. Open the sheet with its columns as text, and type such values again."
            .formatted(text, Sheet.TRUE, name, proof.place.line(), proof.today, proof.text));
  }

  private boolean holds(Shown cell, Notation notation) {
    if (cell.today == null || cell.text.isBlank()) {
      return StringUtils.isBlank(cell.today) && cell.text.isBlank();
    }
    String today = Sheet.unguarded(cell.today);
    if (type.isText()) {
      return today.equals(cell.text) || isRespelt(today, cell.text);
    }
    Optional<String> own = Notation.of(type).get(0).read(today);
    return own.isEmpty()
        ? today.equals(cell.text)
        : notation
            .read(cell.text)
            .filter(read -> isRounded(own.get(), read, cell.text, type))
            .isPresent();
  }

  /** A spreadsheet takes a text for a number, a date or a truth value if it can. */
  private static boolean isRespelt(String today, String text) {
    return NUMBERS
            .get(0)
            .read(today)
            .filter(
                own ->
                    readings(text, NUMBERS).stream()
                        .anyMatch(read -> isRounded(own, read, text, ColumnType.DOUBLE)))
            .isPresent()
        || !Collections.disjoint(readings(today, MOMENTS), readings(text, MOMENTS))
        || (today.matches("(?i)true|false") && today.equalsIgnoreCase(text))
        || (GUESSED_DATE.matcher(text).matches() && today.matches("\\w*[-/]?\\d+"));
  }

  /**
   * A spreadsheet saves what it shows: fewer digits of a long number, and a time without its
   * seconds.
   */
  private static boolean isRounded(String own, String read, String text, ColumnType type) {
    if (own.equals(read)) {
      return true;
    }
    if (type.family() == ColumnType.Family.TIMESTAMP) {
      return own.startsWith(StringUtils.removeEnd(read, ":00"));
    }
    if (!type.isNumeric() || !(own + read).matches("[-.\\d]+")) {
      return false;
    }
    BigDecimal shown = new BigDecimal(read).stripTrailingZeros();
    return (shown.precision() >= 9
            || shown.scale() >= 2
            || StringUtils.containsIgnoreCase(text, "e"))
        && (shown.scale() > 0 || own.length() > 11)
        && new BigDecimal(own).subtract(shown).abs().compareTo(shown.ulp()) < 0;
  }

  private static Set<String> readings(String text, List<Notation> notations) {
    return notations.stream()
        .flatMap(notation -> notation.read(text).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
