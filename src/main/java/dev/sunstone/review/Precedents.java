package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a column's reviewed cells say of others: those in the same group of a dependency, and those
 * with the same wrong value. How far that holds is learned by leaving each reviewed cell out.
 */
final class Precedents {
  /** A value counts as wrong in itself if this share of its reviewed cells got one correction. */
  private static final double AGREEMENT = 0.8;

  private final List<Observation> cells;
  private final Map<String, Multiset<Optional<String>>> byGroup = new TreeMap<>();
  private final Map<String, Multiset<Optional<String>>> byValue = new TreeMap<>();

  /** A true value, which may be NULL. */
  private record Precedent(@Nullable String value) {}

  Precedents(List<Observation> cells) {
    this.cells = cells;
    for (Observation cell : cells) {
      vote(byGroup, cell.group(), cell);
      vote(byValue, cell.observed(), cell);
    }
  }

  /** Each reviewed group with its true value. */
  List<List<@Nullable String>> groups() {
    return rows(byGroup, (group, votes) -> commonest(votes, Optional.empty(), 0));
  }

  /** Each value that is wrong in itself, with its correction. */
  List<List<@Nullable String>> values() {
    return rows(byValue, (value, votes) -> correction(value, Optional.empty()));
  }

  /**
   * Each reviewed cell in the class that it would have if only the others were reviewed. Having a
   * reviewed neighbour is chance, so such a cell speaks for its own class as well.
   */
  List<Observation> leftOut() {
    List<Observation> all = new ArrayList<>();
    for (Observation cell : cells) {
      Optional<Precedent> ofGroup =
          Optional.ofNullable(cell.group())
              .map(byGroup::get)
              .flatMap(votes -> commonest(votes, Optional.of(cell), 0));
      Optional<Precedent> ofValue =
          Optional.ofNullable(cell.observed())
              .flatMap(value -> correction(value, Optional.of(cell)));
      ofGroup.ifPresent(
          precedent ->
              all.add(
                  Objects.equals(precedent.value, cell.observed())
                      ? cell.in(CellClass.confirmed(cell.isFlagged()), Observation.Hint.SILENT)
                      : cell.in(CellClass.contradicted(cell.isFlagged()), hint(precedent, cell))));
      ofValue.ifPresent(
          precedent ->
              all.add(cell.in(CellClass.recurring(cell.isFlagged()), hint(precedent, cell))));
      if (ofValue.isEmpty()
          || correction(requireNonNull(cell.observed()), Optional.empty()).isEmpty()) {
        all.add(cell.in(cell.own(), Observation.Hint.SILENT));
      }
    }
    return all;
  }

  private Optional<Precedent> correction(String value, Optional<Observation> without) {
    return commonest(requireNonNull(byValue.get(value)), without, AGREEMENT)
        .filter(precedent -> !value.equals(precedent.value));
  }

  private static Optional<Precedent> commonest(
      Multiset<Optional<String>> all, Optional<Observation> without, double share) {
    Multiset<Optional<String>> votes = LinkedHashMultiset.create(all);
    without.ifPresent(cell -> votes.remove(Optional.ofNullable(cell.truth())));
    return votes.elementSet().stream()
        .max(Comparator.comparingInt(votes::count))
        .filter(best -> votes.count(best) >= share * votes.size())
        .map(best -> new Precedent(best.orElse(null)));
  }

  private static Observation.Hint hint(Precedent precedent, Observation cell) {
    return Objects.equals(precedent.value, cell.truth())
        ? Observation.Hint.RIGHT
        : Observation.Hint.WRONG;
  }

  private static void vote(
      Map<String, Multiset<Optional<String>>> votes, @Nullable String on, Observation cell) {
    if (on != null) {
      votes
          .computeIfAbsent(on, absent -> LinkedHashMultiset.create())
          .add(Optional.ofNullable(cell.truth()));
    }
  }

  private static List<List<@Nullable String>> rows(
      Map<String, Multiset<Optional<String>>> votes,
      BiFunction<String, Multiset<Optional<String>>, Optional<Precedent>> settle) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    votes.forEach(
        (on, own) ->
            settle
                .apply(on, own)
                .ifPresent(precedent -> rows.add(Arrays.asList(on, precedent.value))));
    return rows;
  }
}
