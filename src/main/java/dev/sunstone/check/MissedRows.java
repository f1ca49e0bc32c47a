package dev.sunstone.check;

import static dev.sunstone.check.Gap.N;
import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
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
  private static final Expr NTH = col("nth");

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
  public record Part(Gap gap, Relation rows, long count, Map<TableCheck, Expr> foundBy) {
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
                Comparator.comparing(Gap::isReading)
                    .thenComparingInt(gap -> -gap.known().size())
                    .thenComparing(gap -> gap.within().equals(TRUE))
                    .thenComparingInt(gap -> gap.by().size()))
            .toList();
    for (Gap gap : ordered) {
      List<Part> counted = found.stream().filter(earlier -> countsTowards(earlier, gap)).toList();
      Relation groups = counted.isEmpty() ? gap.groups() : less(gap, counted);
      Relation rows = numbered(gap, groups, found.size()).kept();
      long count = counted.isEmpty() ? gap.count() : table.engine().count(rows);
      if (count > 0) {
        found.add(new Part(gap, rows, count, new HashMap<>(Map.of(gap.check(), TRUE))));
      }
    }
    return found;
  }

  private static boolean countsTowards(Part earlier, Gap gap) {
    return gap.within().equals(TRUE)
        && earlier.gap.known().containsAll(gap.known())
        && (!earlier.gap.isReading() || earlier.gap.known().equals(gap.known()));
  }

  /** A gap's groups without the rows that earlier parts have, which are marked as its own too. */
  private static Relation less(Gap gap, List<Part> earlier) {
    Exprs known = cols(gap.known());
    Expr areAlike = agree("p", "g", known);
    From groups = gap.groups().as("g");
    Relation ranked =
        select(known, ID, rowNumber(partitionBy(known), orderBy(ID)).as(NTH))
            .from(unionAll(Sql.map(earlier, part -> select(known, ID).from(part.rows))));
    Relation shared =
        select(known.plus(ID).of("p"))
            .from(ranked.as("p"))
            .join(groups, areAlike)
            .where(NTH.of("p").le(N.of("g")))
            .kept();
    earlier.forEach(part -> part.foundBy.put(gap.check(), ID.in(select(ID).from(shared))));
    Relation counted = select(known, Dsl.count().as(N)).from(shared).groupBy(known);
    return select(known.of("g"), N.of("g").minus(coalesce(N.of("p"), lit(0))).as(N))
        .from(groups)
        .leftJoin(counted.as("p"), areAlike);
  }

  /** A missed row is identified by its known cells, and its ordinal among those that share them. */
  private static Relation numbered(Gap gap, Relation groups, int part) {
    Exprs known = cols(gap.known());
    Relation rows =
        select(known, Op.EACH_OF.of(lit(1), N).as(NTH)).from(selectAll(groups).where(N.gt(0)));
    return select(known, hash(known, NTH.asBigint(), lit("missed " + part)).as(ID)).from(rows);
  }

  private boolean findDonor() {
    return table
        .engine()
        .exists(select(lit(1)).from(table.rows()).where(table.failsAnyCheck().isNotTrue()));
  }

  /** A fresh value is unlike any other, unless it is a boolean. */
  private boolean testKeys() {
    if (parts().stream()
        .flatMap(part -> part.fresh().stream())
        .anyMatch(column -> table.columns().get(column).type().equals(ColumnType.BOOLEAN))) {
      return false;
    }
    Exprs key = cols(table.key());
    List<Select> known =
        parts().stream()
            .filter(part -> part.fresh().isEmpty())
            .map(part -> select(key, lit(1).as("missed")).from(part.rows))
            .toList();
    if (known.isEmpty()) {
      return true;
    }
    Select present = select(key, lit(0).as("missed")).from(table.rows(table.key()));
    Select shared =
        select(lit(1))
            .from(unionAll(Sql.concat(known, List.of(present))))
            .groupBy(key)
            .having(Dsl.count().gt(1), max(col("missed")).eq(1));
    return !table.engine().exists(shared);
  }
}
