package dev.sunstone.check;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Ord;

/**
 * The rows that a table lacks. Where several checks miss the same row, it is there once: the gaps
 * that know most come first, and their rows count towards the later ones.
 */
public final class MissedRows {
  private final LabelledTable table;
  private final List<Gap> gaps = new ArrayList<>();
  private final Supplier<List<Part>> parts = Suppliers.memoize(this::divide);
  private final Supplier<Boolean> donors = Suppliers.memoize(this::findDonor);
  private final Supplier<Boolean> ownKeys = Suppliers.memoize(this::testKeys);

  /**
   * The rows that one gap adds to the earlier ones.
   *
   * @param rows a relation of their {@code id} and their known cells
   * @param foundBy for each check that misses some of them, a condition on the {@code id} of those
   */
  public record Part(Gap gap, String rows, long count, Map<TableCheck, String> foundBy) {
    /** The columns of the key that are not known, and so take fresh values. */
    public List<Integer> fresh() {
      return gap.table().key().stream().filter(column -> !gap.known().contains(column)).toList();
    }
  }

  MissedRows(LabelledTable table) {
    this.table = table;
  }

  void add(Gap gap) {
    gaps.add(gap);
  }

  /** Whether a check looks for any. */
  public boolean arePossible() {
    return !gaps.isEmpty();
  }

  public List<Part> parts() {
    return parts.get();
  }

  public long count() {
    return parts().stream().mapToLong(Part::count).sum();
  }

  /** A check by which rows must be absent, though it can count none. */
  public Optional<TableCheck> blindCheck() {
    return gaps.stream().filter(Gap::isBlind).map(Gap::check).findFirst();
  }

  /** Whether the table has a row with no flag, from which they can take their other cells. */
  public boolean haveDonors() {
    return donors.get();
  }

  /** How many of them take a fresh value in a column. */
  public long freshIn(int column) {
    return parts().stream()
        .filter(part -> part.fresh().contains(column))
        .mapToLong(Part::count)
        .sum();
  }

  /** Whether none shares its key with another row, there or not. */
  boolean haveOwnKeys() {
    return ownKeys.get();
  }

  void warn(Warnings warnings) {
    gaps.forEach(gap -> gap.warn(warnings));
    for (Ord<Part> part : Ord.zip(parts())) {
      Gap gap = part.e.gap;
      parts().subList(0, part.i).stream()
          .filter(earlier -> !countsTowards(earlier, gap))
          .forEach(
              earlier ->
                  warnings.add(
                      "missed-twice",
                      "Checks %s and %s both find rows missing from %s. Those that are the same count twice. Keep one of the two."
                          .formatted(earlier.gap.check().name(), gap.check().name(), table)));
      gap.known().stream()
          .filter(column -> table.flaggedCells(column) > 0)
          .forEach(
              column ->
                  warnings.add(
                      "missed-twice",
                      "Check %s goes by %s.%s, which has flagged cells. A row that is there under a wrong value counts as missing too."
                          .formatted(
                              gap.check().name(),
                              table,
                              CaseTwins.plain(table.columns().get(column).name()))));
    }
  }

  private List<Part> divide() {
    List<Part> found = new ArrayList<>();
    List<Gap> ordered =
        gaps.stream()
            .filter(gap -> gap.count() > 0)
            .sorted(
                Comparator.<Gap>comparingInt(gap -> -gap.known().size())
                    .thenComparing(gap -> gap.within().equals("TRUE"))
                    .thenComparingInt(gap -> gap.by().size()))
            .toList();
    for (Gap gap : ordered) {
      List<Part> counted = found.stream().filter(earlier -> countsTowards(earlier, gap)).toList();
      String groups = counted.isEmpty() ? gap.groups() : less(gap, counted);
      String rows = table.engine().store(numbered(gap, groups, found.size()));
      long count = counted.isEmpty() ? gap.count() : table.engine().count(rows);
      if (count > 0) {
        found.add(new Part(gap, rows, count, new HashMap<>(Map.of(gap.check(), "TRUE"))));
      }
    }
    return found;
  }

  private static boolean countsTowards(Part earlier, Gap gap) {
    return gap.within().equals("TRUE") && earlier.gap.known().containsAll(gap.known());
  }

  /** A gap's groups without the rows that earlier parts have, which are marked as its own too. */
  private String less(Gap gap, List<Part> earlier) {
    Engine engine = table.engine();
    List<String> known = Sql.map(gap.known(), Sql::column);
    String agree = engine.dialect().agree("p", "g", known);
    String rows =
        Sql.unionAll(
            Sql.map(
                earlier,
                part -> "SELECT " + Sql.list(Sql.concat(known, "id")) + " FROM " + part.rows));
    String shared =
        engine.store(
            "SELECT p.* FROM (SELECT *, row_number() OVER (%s ORDER BY id) AS nth FROM (%s) AS earlier) AS p JOIN %s AS g ON %s WHERE p.nth <= g.n"
                .formatted(Sql.clause("PARTITION BY", known), rows, gap.groups(), agree));
    earlier.forEach(part -> part.foundBy.put(gap.check(), "id IN (SELECT id FROM " + shared + ")"));
    return engine.view(
        "SELECT %s FROM %s AS g LEFT JOIN (SELECT %s FROM %s%s) AS p ON %s"
            .formatted(
                Sql.list(
                    Sql.concat(Sql.map(known, cell -> "g." + cell), "g.n - coalesce(p.n, 0) AS n")),
                gap.groups(),
                Sql.list(Sql.concat(known, "count(*) AS n")),
                shared,
                Sql.clause("GROUP BY", known),
                agree));
  }

  /** A missed row is identified by its known cells, and its ordinal among those that share them. */
  private String numbered(Gap gap, String groups, int part) {
    Dialect dialect = table.engine().dialect();
    List<String> known = Sql.map(gap.known(), Sql::column);
    return "SELECT %s FROM (SELECT *, %s AS nth FROM (SELECT * FROM %s WHERE n > 0) AS lacking) AS each_row"
        .formatted(
            Sql.list(
                Sql.concat(
                    known,
                    dialect.hash(
                            Sql.concat(
                                known, ColumnType.BIGINT.cast("nth"), "'missed " + part + "'"))
                        + " AS id")),
            dialect.eachOf("1", "n"),
            groups);
  }

  private boolean findDonor() {
    return table
        .engine()
        .exists(
            "SELECT 1 FROM " + table.rows() + " WHERE " + table.failsAnyCheck() + " IS NOT TRUE");
  }

  /** A fresh value is unlike any other, unless it is a boolean. */
  private boolean testKeys() {
    if (parts().stream()
        .flatMap(part -> part.fresh().stream())
        .anyMatch(column -> table.columns().get(column).type().equals(ColumnType.BOOLEAN))) {
      return false;
    }
    String key = Sql.list(table.key(), Sql::column);
    List<String> known =
        parts().stream()
            .filter(part -> part.fresh().isEmpty())
            .map(part -> "SELECT " + key + ", 1 AS missed FROM " + part.rows)
            .toList();
    return known.isEmpty()
        || !table
            .engine()
            .exists(
                "SELECT 1 FROM (%s) AS keyed GROUP BY %s HAVING count(*) > 1 AND max(missed) = 1"
                    .formatted(
                        Sql.unionAll(
                            Sql.concat(
                                known, "SELECT " + key + ", 0 FROM " + table.rows(table.key()))),
                        key));
  }
}
