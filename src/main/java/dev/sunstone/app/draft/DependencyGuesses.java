package dev.sunstone.app.draft;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The columns that another one nearly settles. */
final class DependencyGuesses {
  private static final int MOST_COLUMNS_PAIRED = 40;
  private static final int MOST_COLUMNS_TRIED_AS_UNITS = 200;
  private static final int MOST_UNITS = 3;

  /** Shares of a blind guess's mistakes that a determinant may leave. */
  private static final double SETTLED = 0.05;

  private static final double MOSTLY_SETTLED = 0.45;

  private final Profile profile;
  private final DraftInput input;
  private final Map<Integer, List<Integer>> finer = new HashMap<>();

  /** The columns whose values repeat, the coarsest first. */
  private final List<Integer> repeating;

  DependencyGuesses(Profile profile, DraftInput input) {
    this.profile = profile;
    this.input = input;
    List<Long> distinct =
        Util.range(profile.width()).stream().map(profile::distinctInSample).toList();
    this.repeating =
        Util.range(profile.width()).stream()
            .filter(
                column ->
                    !profile.type(column).isReal()
                        && distinct.get(column) > 1
                        && 3 * distinct.get(column) <= profile.sample().size())
            .limit(MOST_COLUMNS_PAIRED)
            .sorted(Comparator.comparing(distinct::get))
            .toList();
  }

  /**
   * Each column gets its coarsest determinant. Two that determine each other get one check between
   * them.
   */
  void add() {
    Map<Integer, Integer> found = new HashMap<>();
    for (int column : repeating) {
      List<Integer> others =
          repeating.stream()
              .filter(by -> by != column && !Objects.equals(found.get(by), column))
              .toList();
      Optional<Integer> sure =
          others.stream()
              .filter(
                  by ->
                      unexplained(column, by) < SETTLED
                          && profile.isRare(2 * profile.dissenters(column, by))
                          && !isCoincidence(column, by))
              .findFirst();
      Optional<Integer> chosen =
          sure.or(() -> best(column, others).filter(by -> !isCoincidence(column, by)));
      chosen.ifPresent(by -> found.put(column, by));
      chosen.ifPresent(by -> suggest(column, by, sure.isPresent()));
    }
  }

  /**
   * The lines of an invoice share its timestamp and its country, so the timestamp seems to settle
   * the country. It does not, if two invoices of one timestamp agree no more than any two do.
   */
  private boolean isCoincidence(int column, int by) {
    double blind = dissent(column, row -> "");
    List<Integer> units =
        finer.computeIfAbsent(by, this::settling).stream().filter(unit -> unit != column).toList();
    return Maps.toMap(units, unit -> unexplained(column, unit)).entrySet().stream()
        .filter(unit -> unit.getValue() < MOSTLY_SETTLED)
        .sorted(Map.Entry.comparingByValue())
        .limit(MOST_UNITS)
        .map(unit -> profile.votesOfUnits(column, by, unit.getKey()))
        .anyMatch(votes -> votes[0] > MOSTLY_SETTLED * blind * votes[1]);
  }

  private List<Integer> settling(int column) {
    return Util.range(Math.min(profile.width(), MOST_COLUMNS_TRIED_AS_UNITS)).stream()
        .filter(other -> other != column && unexplained(column, other) < SETTLED)
        .toList();
  }

  private void suggest(int column, int by, boolean isSure) {
    long dissenters = profile.dissenters(column, by);
    if (dissenters > 0) {
      String evidence = profile.share(dissenters, "disagree");
      List<String> determinant = List.of(profile.name(by));
      input.suggest(
          DraftCheck.of(
              evidence, "dependency", "column", profile.name(column), "determinedBy", determinant),
          isSure);
    }
  }

  /**
   * The column that mostly settles this one, if most of its empty cells lie in groups that have a
   * value.
   */
  Optional<String> filledBy(int column) {
    List<Integer> others =
        repeating.stream().filter(by -> by != column && repeating.contains(column)).toList();
    return best(column, others).filter(by -> fillsMost(column, by)).map(profile::name);
  }

  private boolean fillsMost(int column, int by) {
    Set<@Nullable String> filled = new HashSet<>();
    List<@Nullable String> ofEmpty = new ArrayList<>();
    profile.sample().forEach(row -> (row.get(column) == null ? ofEmpty : filled).add(row.get(by)));
    filled.remove(null);
    return !ofEmpty.isEmpty()
        && ofEmpty.stream().filter(filled::contains).count() >= 0.8 * ofEmpty.size();
  }

  private Optional<Integer> best(int column, List<Integer> others) {
    Map<Integer, Double> left = Maps.toMap(others, by -> unexplained(column, by));
    return left.entrySet().stream()
        .filter(by -> by.getValue() < MOSTLY_SETTLED)
        .min(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  /**
   * The share of a blind guess's mistakes that remain when each group's commonest value is guessed.
   */
  private double unexplained(int column, int by) {
    return dissent(column, row -> row.get(by)) / Math.max(1e-9, dissent(column, row -> ""));
  }

  /**
   * A group's first row always could agree, and is left out. A row with no group dissents, or a
   * column that is mostly empty would settle every other.
   */
  private double dissent(int column, Function<List<@Nullable String>, @Nullable String> group) {
    Map<String, Multiset<String>> votes = new HashMap<>();
    long voters = 0;
    for (List<@Nullable String> row : profile.sample()) {
      String by = group.apply(row);
      voters += row.get(column) == null ? 0 : 1;
      if (by != null && row.get(column) != null) {
        votes.computeIfAbsent(by, absent -> HashMultiset.create()).add(row.get(column));
      }
    }
    long agreeing =
        votes.values().stream()
            .mapToLong(
                values ->
                    values.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElse(0))
            .sum();
    return voters == votes.size() ? 1 : (double) (voters - agreeing) / (voters - votes.size());
  }
}
