package dev.sunstone.analysis.whatif;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How much of a trial would be noticed.
 *
 * @param share of the strikes that change anything
 * @param by the names of the guards that notice some
 */
public record Caught(double share, Set<String> by) {
  public static final Caught NONE = new Caught(0, Set.of());

  /**
   * The strikes that need probes. Those that only one of two versions notices on their rows stand
   * apart, so that both probe the same rows, and one more check can only raise the share.
   */
  record Strata(List<Long> unnoticed, List<Long> disputed, int most) {
    static Strata of(Catches.Seen own, Set<Long> caughtInOther, int most) {
      Set<Long> caught = own.caught();
      return new Strata(
          own.struck().stream()
              .filter(row -> !caught.contains(row) && !caughtInOther.contains(row))
              .toList(),
          own.struck().stream()
              .filter(row -> caught.contains(row) != caughtInOther.contains(row))
              .toList(),
          most);
    }

    List<Long> probed() {
      return Stream.of(unnoticed, disputed).flatMap(rows -> rows.stream().limit(most)).toList();
    }
  }

  static Caught of(Catches.Seen onRows, Strata strata, SetMultimap<String, Long> inWorlds) {
    Set<Long> sure = onRows.caught();
    double caught = onRows.struck().stream().filter(sure::contains).count();
    for (List<Long> rows : List.of(strata.unnoticed, strata.disputed)) {
      List<Long> open =
          rows.stream().limit(strata.most).filter(row -> !sure.contains(row)).toList();
      long found = open.stream().filter(inWorlds::containsValue).count();
      caught +=
          found == 0
              ? 0
              : (double) rows.stream().filter(row -> !sure.contains(row)).count()
                  * found
                  / open.size();
    }
    return onRows.struck().isEmpty()
        ? NONE
        : new Caught(
            caught / onRows.struck().size(),
            ImmutableSet.copyOf(Sets.union(onRows.noticed().keySet(), inWorlds.keySet())));
  }
}
