package dev.sunstone.app.draft;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** The values or the format that a text column nearly keeps to. */
record TextGuesses(Profile profile, DraftInput input, int column) {
  private static final int MOST_VALUES = 60;
  private static final int COMMONER = 3;
  private static final int EXAMPLES = 3;
  private static final String NUMBER = "-?[0-9]+(\\.[0-9]+)?";
  private static final Pattern NO_VALUE =
      Pattern.compile("(?i)\\s*(|#?n/?a|null|unknown|\\?+|-+)\\s*");
  private static final Pattern RUN = Pattern.compile("(?s)([0-9]+)|([a-z]+)|([A-Z]+)|.");

  void add() {
    List<String> cells = profile.cells(column);
    if (!cells.isEmpty() && !numbers(cells) && !values(cells)) {
      format(cells);
    }
  }

  /** Numbers, of which some have a unit or a word in their place. */
  private boolean numbers(List<String> cells) {
    List<String> others = cells.stream().filter(cell -> !cell.matches(NUMBER)).toList();
    if (others.isEmpty() || 2 * others.size() > cells.size()) {
      return false;
    }
    long spoilt =
        others.stream()
            .filter(
                cell ->
                    NO_VALUE.matcher(cell).matches()
                        || cell.matches("\\W*" + NUMBER + "\\s*(%|\\s[A-Za-z.]+)?\\s*"))
            .count();
    pattern(NUMBER, others, "are not plain numbers", spoilt >= 0.9 * others.size());
    return true;
  }

  /**
   * A value is wrong if it looks like a slip for a commoner one, however often it occurs. One that
   * is merely rare is not.
   */
  private boolean values(List<String> cells) {
    if (profile.distinctInSample(column) > Math.min(5L * MOST_VALUES, cells.size() / 4)) {
      return false;
    }
    Map<String, Long> allowed = new LinkedHashMap<>();
    List<String> slips = new ArrayList<>();
    Map<String, Long> counts = profile.commonest(column, 10 * MOST_VALUES);
    counts.forEach(
        (value, count) -> {
          if (NO_VALUE.matcher(value).matches()
              || allowed.entrySet().stream()
                  .anyMatch(known -> isSlipFor(value, count, known.getKey(), known.getValue()))) {
            slips.add(value);
          } else {
            allowed.put(value, count);
          }
        });
    if (allowed.size() < 2 || allowed.size() > MOST_VALUES) {
      return false;
    }
    List<String> rare =
        allowed.keySet().stream()
            .filter(
                value ->
                    100 * requireNonNull(allowed.get(value)) * allowed.size()
                        < 10 * profile.rowCount())
            .toList();
    long outside = slips.stream().mapToLong(value -> requireNonNull(counts.get(value))).sum();
    if (!slips.isEmpty()) {
      input.suggest(
          allowing(
              allowed.keySet(),
              profile.share(outside, "hold another value")
                  + ": "
                  + examples(slips)
                  + (rare.isEmpty() ? "" : "; rare, but taken as right: " + examples(rare))),
          4 * outside <= profile.rowCount() && 2 * rare.size() <= allowed.size());
    } else if (!rare.isEmpty() && 2 * rare.size() <= allowed.size()) {
      input.suggest(
          allowing(
              Sets.difference(allowed.keySet(), Set.copyOf(rare)),
              "this leaves out values that are only rare: " + examples(rare)),
          false);
    }
    return true;
  }

  /** The digits and the words of one or two letters, as in "Class B". */
  private static String codes(String text) {
    return text.replaceAll("\\p{L}{3,}|[^\\p{L}\\d]", "");
  }

  private DraftCheck allowing(Set<String> values, String evidence) {
    return DraftCheck.domain(evidence, profile.name(column), "values", List.copyOf(values));
  }

  /** Short codes and numbered names are all an edit apart. */
  private static boolean isSlipFor(String value, long count, String known, long knownCount) {
    String own = StringUtils.normalizeSpace(value).toLowerCase(Locale.ROOT);
    String other = StringUtils.normalizeSpace(known).toLowerCase(Locale.ROOT);
    return own.equals(other)
        || (knownCount >= COMMONER * count
            && other.length() >= 4
            && codes(own).equals(codes(other))
            && new DamerauLevenshteinDistance(other.length() >= 12 ? 2 : 1).apply(own, other) >= 0);
  }

  /**
   * A shape with digits and marks that most cells share. Another may be right, but not this one
   * with more around it.
   */
  private void format(List<String> cells) {
    Multiset<String> shapes =
        cells.stream().map(TextGuesses::shape).collect(ImmutableMultiset.toImmutableMultiset());
    String usual = Collections.max(shapes.elementSet(), Comparator.comparingInt(shapes::count));
    List<String> others = cells.stream().filter(cell -> !shape(cell).equals(usual)).toList();
    if (!others.isEmpty()
        && 5 * others.size() <= cells.size()
        && usual.contains("[0-9]")
        && usual.length() < 100) {
      Pattern within = Pattern.compile(usual);
      long spoilt =
          others.stream()
              .filter(
                  cell ->
                      NO_VALUE.matcher(cell).matches()
                          || (cell.contains(" ") && within.matcher(cell).find()))
              .count();
      pattern(
          usual,
          others,
          "have another format",
          2 * spoilt > others.size() || 100 * others.size() <= cells.size());
    }
  }

  private void pattern(String pattern, List<String> others, String what, boolean isSure) {
    long mismatches = profile.countWhere(not(col(column).asText().matches(pattern)));
    String evidence = profile.share(mismatches, what) + ": " + examples(others);
    input.suggest(DraftCheck.domain(evidence, profile.name(column), "pattern", pattern), isSure);
  }

  private static String shape(String cell) {
    return RUN.matcher(cell)
        .replaceAll(
            run ->
                Matcher.quoteReplacement(
                    run.group(1) != null
                        ? "[0-9]+"
                        : run.group(2) != null
                            ? "[a-z]+"
                            : run.group(3) != null
                                ? "[A-Z]+"
                                : run.group().replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0")));
  }

  private static String examples(List<String> values) {
    List<String> distinct = values.stream().distinct().toList();
    return Sql.list(
            Util.first(distinct, Math.min(EXAMPLES, distinct.size())),
            value -> Sql.string(StringUtils.abbreviate(value, 30)))
        + (distinct.size() > EXAMPLES ? " and more" : "");
  }
}
