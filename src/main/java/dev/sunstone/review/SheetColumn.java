package dev.sunstone.review;

import com.google.common.primitives.Doubles;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  private static final List<Notation> NUMBERS = Respelling.NUMBERS;
  private static final List<Notation> MOMENTS =
      Sql.concat(Notation.of(ColumnType.TIMESTAMP), Notation.of(new ColumnType("TIME")));
  private static final Pattern FAILED_FORMULA =
      Pattern.compile("#(N/A|REF!|VALUE!|NAME\\?|DIV/0!|NUM!|NULL!)");

  /** Over a longer span of years, two digits do not tell the century. */
  private static final int MOST_YEARS = 80;

  private final String name;
  private final ColumnType type;
  private final List<Notation> notations;
  private final List<Shown> rewritten;
  private final Respelling respelling;
  private final IntSummaryStatistics years;
  private final Optional<Shown> rounded;
  private final Optional<String> model;

  /**
   * Whether the whole column is shown with few decimals, so that a small difference is no change.
   */
  private final boolean isCoarse;

  /** A cell as the sheet shows it, and as the table has it today. */
  record Shown(Place place, String text, @Nullable String today) {}

  SheetColumn(String name, ColumnType type, List<Shown> shown) {
    this.name = name;
    this.type = type;
    this.years =
        shown.stream()
            .map(Shown::today)
            .filter(today -> today != null && today.matches("\\d{4}-.*"))
            .mapToInt(today -> Integer.parseInt(StringUtils.left(today, 4)))
            .summaryStatistics();
    List<Notation> all =
        years.getCount() == 0
            ? Notation.of(type)
            : Notation.of(type, (years.getMin() + years.getMax()) / 2 - 50);
    this.isCoarse = type.isNumeric() && isRoundedThroughout(shown, all);
    List<Long> fits =
        all.stream()
            .map(notation -> shown.stream().filter(cell -> holds(cell, notation)).count())
            .toList();
    this.notations =
        likeTheColumn(
            Util.range(all.size()).stream()
                .filter(i -> fits.get(i).equals(Collections.max(fits)))
                .map(all::get)
                .toList(),
            shown);
    this.rewritten =
        shown.stream()
            .filter(
                cell ->
                    type.isText()
                        && cell.today != null
                        && holds(cell)
                        && !composed(cell.text)
                            .strip()
                            .equals(composed(Sheet.unguarded(cell.today)).strip()))
            .toList();
    this.rounded =
        shown.stream()
            .filter(cell -> !type.isText() && holds(cell) && hasLostDigits(cell))
            .findFirst();
    this.model = shown.stream().flatMap(cell -> Stream.ofNullable(cell.today)).findFirst();
    this.respelling = new Respelling(shown.stream().filter(this::holds).toList());
  }

  /** Where the sheet does not show what a percentage means, the size of today's numbers does. */
  private static List<Notation> likeTheColumn(List<Notation> fitting, List<Shown> shown) {
    List<Double> sizes =
        shown.stream()
            .flatMap(cell -> Stream.ofNullable(cell.today))
            .flatMap(today -> Stream.ofNullable(Doubles.tryParse(today)))
            .filter(number -> number != 0)
            .map(Math::abs)
            .toList();
    double small = sizes.stream().filter(size -> size <= 1).count() / (double) sizes.size();
    List<Notation> alike =
        fitting.stream()
            .filter(
                own ->
                    !(own instanceof Notation.Numeral numeral
                        && (numeral.isShare() ? small <= 0.25 : small >= 0.75)))
            .toList();
    return alike.isEmpty() ? fitting : alike;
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
    requireWhole(place, text);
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
                      type.isNumeric() && !text.contains("%")
                          ? ", with a fourth decimal or none"
                          : ""));
    }
    return rewritten.isEmpty() ? found.get(0) : restored(place, text);
  }

  /** Corrections in such a column may be rounded too, or lost because both cells look the same. */
  void warnIfRounded(Warnings warnings) {
    rounded.ifPresent(
        cell ->
            warnings.add(
                "review-doubtful",
                "%s: a spreadsheet has rounded column %s, where `%s` became `%s`, so its corrections may be rounded or lost. Show the column in full before saving."
                    .formatted(cell.place, name, cell.today, cell.text)));
  }

  String notOfType(String text) {
    return "`%s` in %s%s is not a value of type %s. Correct it%s."
        .formatted(
            text,
            Sheet.TRUE,
            name,
            type.sql(),
            model.map(today -> ", and write it as the table writes `" + today + "`").orElse(""));
  }

  private void requireWhole(Place place, String text) {
    String fault = "";
    if (FAILED_FORMULA.matcher(text.strip()).matches()) {
      fault = "is what a failed formula leaves. Type the value";
    } else if (type.isNumeric() && text.matches("-?[\\d.,]+E\\+\\d\\d")) {
      fault = "has lost digits in a spreadsheet. Format the column as text, and type it again";
    } else if (type.isOrdered()
        && years.getCount() > 0
        && years.getMax() - years.getMin() > MOST_YEARS
        && !Pattern.compile("\\d{4}").matcher(text).find()) {
      fault = "may lie in either of two centuries. Write all four digits of its year";
    }
    if (!fault.isEmpty()) {
      throw Problem.input(place, "`%s` in %s%s %s.".formatted(text, Sheet.TRUE, name, fault));
    }
  }

  /** A float's last digits are noise, which every spreadsheet drops. */
  private boolean hasLostDigits(Shown cell) {
    Optional<String> own = Optional.ofNullable(cell.today).flatMap(Notation.of(type).get(0)::read);
    return own.filter(
            today ->
                readings(cell.text).stream()
                    .noneMatch(
                        read ->
                            read.equals(today)
                                || (type.isFloat()
                                    && Math.abs(
                                            Double.parseDouble(read) / Double.parseDouble(today)
                                                - 1)
                                        < 1e-8)))
        .isPresent();
  }

  private boolean isRoundedThroughout(List<Shown> shown, List<Notation> all) {
    List<Boolean> inexact = new ArrayList<>();
    for (Shown cell : shown) {
      Optional<String> own = Optional.ofNullable(cell.today).flatMap(all.get(0)::read);
      Set<String> read = readings(cell.text, all);
      own.filter(today -> !read.contains(today))
          .ifPresent(
              today -> inexact.add(read.stream().anyMatch(each -> isWithinADigit(today, each))));
    }
    return Collections.frequency(inexact, true) >= Math.max(3, 0.8 * inexact.size());
  }

  private static boolean isWithinADigit(String own, String read) {
    return (own + read).matches("[-.\\d]+")
        && new BigDecimal(own)
                .setScale(new BigDecimal(read).scale(), RoundingMode.HALF_UP)
                .compareTo(new BigDecimal(read))
            == 0;
  }

  private String restored(Place place, String text) {
    Optional<String> own = respelling.restore(text);
    if (own.isPresent()) {
      return own.get();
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
      return composed(today).equals(composed(cell.text)) || isRespelt(today, cell.text);
    }
    Optional<String> own = Notation.of(type).get(0).read(today);
    return own.isEmpty()
        ? today.equals(cell.text)
        : notation
            .read(cell.text)
            .filter(
                read ->
                    isRounded(own.get(), read, cell.text, type)
                        || (isCoarse && isWithinADigit(own.get(), read)))
            .isPresent();
  }

  /** Some editors save an accent apart from its letter. */
  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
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
    if (type.isOrdered() && !type.isNumeric()) {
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

  static Set<String> readings(String text, List<Notation> notations) {
    return notations.stream()
        .flatMap(notation -> notation.read(text).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
