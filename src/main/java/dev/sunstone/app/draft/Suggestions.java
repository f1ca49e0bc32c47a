package dev.sunstone.app.draft;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The checks that a table's data nearly passes. What nearly holds is most likely meant to. */
record Suggestions(Profile profile, DraftInput input) {
  private static final int FEWEST_ROWS = 20;
  private static final int MOST_VALUES = 12;
  private static final double COMMON_SHARE = 0.01;
  private static final int MOST_COLUMNS_PAIRED = 40;
  private static final Pattern NO_VALUE =
      Pattern.compile("(?i)\\s*(|n/?a|null|unknown|\\?+|-+)\\s*");

  void add(List<String> notNull) {
    if (input.key.isEmpty()) {
      guessKey();
    }
    for (int column : Util.range(profile.width())) {
      if (notNull.contains(profile.name(column))) {
        input.add(
            DraftCheck.of("NOT NULL in the catalogue", "fullness", "column", profile.name(column)));
      } else if (profile.isRare(profile.nulls(column))) {
        input.add(
            DraftCheck.of(
                profile.share(profile.nulls(column), "are empty"),
                "fullness",
                "column",
                profile.name(column)));
      }
      if (profile.rowCount() >= FEWEST_ROWS && !input.key.contains(profile.name(column))) {
        fewValues(column);
        neverNegative(column);
      }
    }
    if (profile.rowCount() >= FEWEST_ROWS) {
      dependencies();
    }
  }

  /** A measure can be unique by chance, so a key has to come first or be named like one. */
  private void guessKey() {
    for (int column : Util.range(profile.width())) {
      ColumnType type = profile.type(column);
      boolean isNamed =
          profile.name(column).matches("(?i)(.*[_ ])?(id|key|code)|(?-i).*[a-z]I[dD]");
      if ((column == 0 || isNamed)
          && (type.isText()
              || type.family() == ColumnType.Family.INTEGER
              || type.sql().equals("UUID"))
          && profile.isRare(profile.nulls(column))
          && profile.distinctInSample(column) >= 0.9 * profile.sample().size()) {
        long repeats = profile.repeats(column);
        if (repeats == 0 || (isNamed && column == 0 && profile.isRare(repeats))) {
          input.key.add(profile.name(column));
          input.add(DraftCheck.of(profile.share(repeats, "repeat a key"), "unique"));
          return;
        }
      }
    }
  }

  private void fewValues(int column) {
    if (!profile.type(column).isText()
        || profile.distinctInSample(column)
            > Math.min(10L * MOST_VALUES, profile.sample().size() / 4)) {
      return;
    }
    List<String> allowed = new ArrayList<>();
    List<String> others = new ArrayList<>();
    long outside = profile.rowCount() - profile.nulls(column);
    for (Map.Entry<String, Long> value : profile.commonest(column, 2 * MOST_VALUES).entrySet()) {
      boolean isRespelt = allowed.stream().anyMatch(value.getKey().strip()::equalsIgnoreCase);
      boolean isMeant =
          value.getValue() >= Math.max(2, COMMON_SHARE * profile.rowCount())
              && !isRespelt
              && !NO_VALUE.matcher(value.getKey()).matches();
      (isMeant ? allowed : others).add(value.getKey());
      outside -= isMeant ? value.getValue() : 0;
    }
    if (allowed.size() > 1 && allowed.size() <= MOST_VALUES && profile.isRare(outside)) {
      input.add(
          DraftCheck.of(
              profile.share(outside, "hold another value")
                  + (others.isEmpty()
                      ? ""
                      : ": " + StringUtils.abbreviate(Sql.list(others, Sql::string), 80)),
              "domain",
              "column",
              profile.name(column),
              "values",
              allowed));
    }
  }

  private void neverNegative(int column) {
    boolean isSeen =
        profile.type(column).isNumeric()
            && profile.sample().stream()
                .anyMatch(row -> String.valueOf(row.get(column)).startsWith("-"));
    long negatives = isSeen ? profile.negatives(column) : 0;
    if (negatives > 0 && profile.isRare(5 * negatives)) {
      input.add(
          DraftCheck.of(
              profile.share(negatives, "are negative"),
              "domain",
              "column",
              profile.name(column),
              "min",
              "0"));
    }
  }

  /**
   * Each column gets its coarsest determinant. Two that determine each other get one check between
   * them.
   */
  private void dependencies() {
    List<Long> distinct =
        Util.range(profile.width()).stream().map(profile::distinctInSample).toList();
    List<Integer> repeating =
        Util.range(profile.width()).stream()
            .filter(
                column ->
                    !profile.type(column).isReal()
                        && distinct.get(column) > 1
                        && 3 * distinct.get(column) <= profile.sample().size())
            .limit(MOST_COLUMNS_PAIRED)
            .sorted(Comparator.comparing(distinct::get))
            .toList();
    Map<Integer, Integer> found = new HashMap<>();
    for (int column : repeating) {
      long unaided = dissentersInSample(column, row -> "");
      for (int by : repeating) {
        if (by != column
            && !found.containsKey(column)
            && !Objects.equals(found.get(by), column)
            && 20 * dissentersInSample(column, row -> row.get(by)) < unaided) {
          long dissenters = profile.dissenters(column, by);
          if (profile.isRare(2 * dissenters)) {
            found.put(column, by);
            input.add(
                DraftCheck.of(
                    profile.share(dissenters, "disagree"),
                    "dependency",
                    "column",
                    profile.name(column),
                    "determinedBy",
                    List.of(profile.name(by))));
          }
        }
      }
    }
  }

  /**
   * A row with no group counts as one, or a column that is mostly empty would determine every
   * other.
   */
  private long dissentersInSample(
      int column, Function<List<@Nullable String>, @Nullable String> group) {
    Map<String, Multiset<String>> votes = new HashMap<>();
    long voters = 0;
    for (List<@Nullable String> row : profile.sample()) {
      String by = group.apply(row);
      voters += row.get(column) == null ? 0 : 1;
      if (by != null && row.get(column) != null) {
        votes.computeIfAbsent(by, absent -> HashMultiset.create()).add(row.get(column));
      }
    }
    return voters
        - votes.values().stream()
            .mapToLong(
                values ->
                    values.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElse(0))
            .sum();
  }
}
