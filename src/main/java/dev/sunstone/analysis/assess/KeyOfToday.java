package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.countDistinct;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.select;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sunstone.connector.Engine;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.Identifiers;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Relation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Looks for a small key in today's rows of a mart whose plan shows none. Matched on all its
 * columns, such a port would have no figures.
 */
record KeyOfToday(
    Engine engine,
    PortQuery query,
    Set<Integer> identifiers,
    List<Set<ColumnLineage.Origin>> origins) {
  /** Fewer rows than this are distinct too easily by chance. */
  private static final int FEWEST_ROWS = 10;

  private static final int MOST_COLUMNS = 3;
  private static final int MOST_CANDIDATES = 8;

  static Optional<List<Integer>> of(Run run, PortQuery query) {
    return run.hasRows()
        ? new KeyOfToday(
                run.engine(),
                query,
                Identifiers.of(query.plan(), run.checks()),
                ColumnLineage.of(query.plan()).attributes())
            .find()
        : Optional.empty();
  }

  /** The first of the smallest sets that hold, with dates and ids before text. */
  private Optional<List<Integer>> find() {
    List<Integer> all = Util.range(query.columns().size());
    List<Integer> candidates =
        all.stream()
            .filter(column -> rank(column) >= 0)
            .sorted(Comparator.comparingInt(this::rank))
            .limit(MOST_CANDIDATES)
            .toList();
    boolean hasFigures =
        all.stream()
            .anyMatch(column -> rank(column) < 0 && query.columns().get(column).type().isNumeric());
    if (candidates.isEmpty() || !hasFigures || !query.aggregates()) {
      return Optional.empty();
    }
    long rows = query.ownFingerprint().rows();
    return rows < FEWEST_ROWS
        ? Optional.empty()
        : engine.withStored(
            select(each(candidates, column -> hash(col(column)).as(col(column))))
                .from(query.ownRows()),
            hashes -> smallestKey(candidates, hashes, rows));
  }

  private Optional<List<Integer>> smallestKey(
      List<Integer> candidates, Relation hashes, long rows) {
    Map<Set<Integer>, Double> kinds = new HashMap<>();
    for (int size = 1; size <= Math.min(MOST_COLUMNS, candidates.size()); size++) {
      List<Set<Integer>> keys =
          Sets.combinations(ImmutableSet.copyOf(candidates), size).stream()
              .filter(key -> mayHold(key, kinds, rows))
              .toList();
      if (!keys.isEmpty()) {
        double[] counts =
            engine.summarise(
                select(each(keys, key -> countDistinct(hash(cols(key))))).from(hashes));
        Ord.forEach(keys, (key, i) -> kinds.put(key, counts[i]));
      }
      for (Set<Integer> key : keys) {
        if (kinds.getOrDefault(key, 0.0) == rows) {
          return Optional.of(key.stream().sorted().toList());
        }
      }
    }
    return Optional.empty();
  }

  /**
   * A column multiplies the distinct values of the others by at most its own, and a constant one
   * adds nothing to a smaller set that has failed.
   */
  private static boolean mayHold(Set<Integer> key, Map<Set<Integer>, Double> kinds, long rows) {
    return key.size() == 1
        || key.stream()
            .allMatch(
                column -> {
                  double own = kinds.getOrDefault(Set.of(column), 0.0);
                  double others =
                      kinds.getOrDefault(Sets.difference(key, Set.of(column)), rows * 1.0);
                  return own > 1 && own * others >= rows;
                });
  }

  /** It is negative for a column that names nothing, or that an aggregate gives. */
  private int rank(int position) {
    Column column = query.columns().get(position);
    ColumnType.Family family = column.type().family();
    boolean isMoment = family == ColumnType.Family.DATE || family == ColumnType.Family.TIMESTAMP;
    if (!isMoment
        && origins.get(position).stream()
            .anyMatch(own -> own.use() == ColumnLineage.Use.AGGREGATION)) {
      return -1;
    }
    boolean isId = identifiers.contains(position) || Column.isNamedLikeAnId(column.name());
    return isMoment || (isId && !column.type().isReal()) ? 0 : column.type().isText() ? 1 : -1;
  }
}
