package dev.sunstone.review;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a column's reviewed cells say of others: those in the same group of a dependency, and those
 * with the same value. How far that holds is learned by leaving each reviewed cell out.
 */
final class Precedents {
  /** A value is wrong or right in itself if this share of its reviewed cells got one verdict. */
  private static final double AGREEMENT = 0.8;

  private final List<Observation> cells;
  private final Votes byGroup;
  private final Votes byValue;
  private final Votes byFlaggedValue;

  /** A true value, which may be NULL. */
  private record Precedent(@Nullable String value) {
    boolean keeps(@Nullable String observed) {
      return Objects.equals(value, observed);
    }
  }

  /** The true values of the cells that agree on something, where they agree by a given share. */
  private static final class Votes {
    private final Function<Observation.Cell, @Nullable String> subject;
    private final double share;
    private final Map<String, Multiset<Precedent>> all = new TreeMap<>();

    Votes(
        List<Observation> cells,
        Function<Observation.Cell, @Nullable String> subject,
        double share) {
      this.subject = subject;
      this.share = share;
      for (Observation.Cell cell : Sql.map(cells, Observation::cell)) {
        String on = subject.apply(cell);
        if (on != null && cell.isKnown()) {
          all.computeIfAbsent(on, absent -> LinkedHashMultiset.create())
              .add(new Precedent(cell.truth()));
        }
      }
    }

    /** What the others say of a cell, or all do. */
    Optional<Precedent> on(Observation.Cell cell, boolean isLeftOut) {
      return Optional.ofNullable(subject.apply(cell))
          .map(all::get)
          .map(LinkedHashMultiset::create)
          .flatMap(
              votes -> {
                votes.remove(new Precedent(cell.truth()), isLeftOut && cell.isKnown() ? 1 : 0);
                return leader(votes);
              });
    }

    /** A row of each subject and its true value, if they meet a condition. */
    List<List<@Nullable String>> rows(BiPredicate<Precedent, String> isWanted) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      all.forEach(
          (on, votes) ->
              leader(votes)
                  .filter(precedent -> isWanted.test(precedent, on))
                  .ifPresent(precedent -> rows.add(Arrays.asList(on, precedent.value))));
      return rows;
    }

    private Optional<Precedent> leader(Multiset<Precedent> votes) {
      return votes.elementSet().stream()
          .max(Comparator.comparingInt(votes::count))
          .filter(best -> votes.count(best) >= share * votes.size());
    }
  }

  Precedents(List<Observation> cells) {
    this.cells = cells;
    this.byGroup = new Votes(cells, Observation.Cell::group, 0);
    this.byValue = new Votes(cells, Observation.Cell::observed, AGREEMENT);
    this.byFlaggedValue =
        new Votes(cells, cell -> cell.isFlaggedByValue() ? cell.observed() : null, AGREEMENT);
  }

  /** Each reviewed group with its true value. */
  List<List<@Nullable String>> groups() {
    return byGroup.rows((precedent, group) -> true);
  }

  /**
   * Each value that is wrong in itself with its correction, and each flagged one that is right with
   * itself.
   */
  List<List<@Nullable String>> values() {
    List<List<@Nullable String>> mended = byValue.rows((truth, value) -> !truth.keeps(value));
    return Sql.concat(
        mended,
        byFlaggedValue.rows(
            (truth, value) ->
                truth.keeps(value) && mended.stream().noneMatch(row -> value.equals(row.get(0)))));
  }

  /**
   * Each reviewed cell in the class that it would have if only the others were reviewed. Having a
   * reviewed neighbour is chance, so such a cell speaks for its own class as well. Cells whose
   * value is settled do so only once between them, since that class keeps only the values that
   * nobody has reviewed.
   */
  List<Observation> leftOut() {
    List<Observation> all = new ArrayList<>();
    Set<@Nullable String> settled = new HashSet<>();
    for (Observation seen : cells) {
      Observation.Cell cell = seen.cell();
      boolean isFlagged = seen.own().kind().isFlagged();
      byGroup
          .on(cell, true)
          .map(
              precedent ->
                  precedent.keeps(cell.observed())
                      ? seen.in(CellClass.confirmed(isFlagged), Observation.Hint.SILENT)
                      : seen.in(CellClass.contradicted(isFlagged), hint(precedent, cell)))
          .ifPresent(all::add);
      Optional<Precedent> ofValue = ofValue(cell, true);
      ofValue
          .map(
              precedent ->
                  precedent.keeps(cell.observed())
                      ? seen.in(CellClass.CLEARED, Observation.Hint.SILENT)
                      : seen.in(CellClass.recurring(isFlagged), hint(precedent, cell)))
          .ifPresent(all::add);
      if (ofValue.isEmpty() || ofValue(cell, false).isEmpty() || settled.add(cell.observed())) {
        all.add(seen.in(seen.own(), Observation.Hint.SILENT));
      }
    }
    return all;
  }

  private Optional<Precedent> ofValue(Observation.Cell cell, boolean isLeftOut) {
    return byValue
        .on(cell, isLeftOut)
        .filter(precedent -> !precedent.keeps(cell.observed()))
        .or(() -> byFlaggedValue.on(cell, isLeftOut).filter(own -> own.keeps(cell.observed())));
  }

  private static Observation.Hint hint(Precedent precedent, Observation.Cell cell) {
    return precedent.keeps(cell.truth()) ? Observation.Hint.RIGHT : Observation.Hint.WRONG;
  }
}
