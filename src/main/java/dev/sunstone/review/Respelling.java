package dev.sunstone.review;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what a spreadsheet has made of a column of text, in which it took codes, percentages or
 * dates for values and saved them in its own way. Each cell that the reviewer left alone shows the
 * way back.
 */
record Respelling(List<SheetColumn.Shown> untouched) {
  static final ImmutableList<Notation> NUMBERS =
      ImmutableList.copyOf(Notation.of(ColumnType.DOUBLE));
  static final ImmutableList<Notation> DAYS =
      ImmutableList.copyOf(Notation.of(ColumnType.TIMESTAMP));

  private static final int MOST_DECIMALS = 4;
  private static final int WIDEST_CODE = 20;

  /**
   * The table's own spelling of a text, if every way that fits the untouched cells agrees on it.
   */
  Optional<String> restore(String text) {
    Set<String> found = new HashSet<>();
    for (Notation notation : Sql.concat(NUMBERS, DAYS)) {
      List<Pair<String, @Nullable String>> proofs =
          untouched.stream()
              .flatMap(
                  cell ->
                      notation
                          .read(cell.text())
                          .map(value -> Pair.<String, @Nullable String>of(value, cell.today()))
                          .stream())
              .toList();
      boolean showsAChange =
          untouched.stream()
              .anyMatch(
                  cell ->
                      notation.read(cell.text()).isPresent() && !cell.text().equals(cell.today()));
      for (String value : notation.read(text).filter(any -> showsAChange).stream().toList()) {
        (notation instanceof Notation.Numeral ? numerals() : dates())
            .filter(
                way -> proofs.stream().allMatch(proof -> way.apply(proof.left).equals(proof.right)))
            .map(way -> way.apply(value))
            .filter(spelt -> !spelt.isEmpty())
            .forEach(found::add);
      }
    }
    return found.size() == 1 ? found.stream().findFirst() : Optional.empty();
  }

  /** Each gives an empty text for a number that it would round. */
  private static Stream<UnaryOperator<String>> numerals() {
    List<String> fractions = new ArrayList<>(List.of("." + "#".repeat(WIDEST_CODE), ""));
    Util.range(1, MOST_DECIMALS + 1).forEach(digits -> fractions.add("." + "0".repeat(digits)));
    List<String> wholes = Sql.map(Util.range(1, WIDEST_CODE + 1), "0"::repeat);
    return Lists.cartesianProduct(wholes, fractions, List.of("", "%")).stream()
        .map(
            parts ->
                new DecimalFormat(String.join("", parts), new DecimalFormatSymbols(Locale.ROOT)))
        .map(
            format ->
                value -> {
                  format.setRoundingMode(RoundingMode.UNNECESSARY);
                  try {
                    return format.format(new BigDecimal(value));
                  } catch (ArithmeticException | NumberFormatException rounded) {
                    return "";
                  }
                });
  }

  private static Stream<UnaryOperator<String>> dates() {
    List<String> days = Sql.concat(TextCells.DATE_FORMATS, "%Y-%m-%d");
    List<String> times = Sql.concat(Sql.map(TextCells.TIME_FORMATS, time -> " " + time), "");
    String[] theirs = {"%Y", "%m", "%d", "%H", "%I", "%b", "%B", "%M", "%S", "%p"};
    return Lists.cartesianProduct(
            days, times, List.of("uuuu", "uu"), List.of("M d", "MM dd"), List.of("H h", "HH hh"))
        .stream()
        .map(
            parts -> {
              String ours = String.join(" ", Util.skip(parts, 2)) + " MMM MMMM mm ss a";
              String pattern =
                  StringUtils.replaceEach(parts.get(0) + parts.get(1), theirs, ours.split(" "));
              return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
            })
        .map(
            format ->
                value ->
                    format.format(
                        DateTimeFormatter.ISO_DATE_TIME.parse(
                            value.replace(' ', 'T'), new ParsePosition(0))));
  }
}
