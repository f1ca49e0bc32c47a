package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Queries that pair observed rows with reference rows. They take {@link Unshared} rows. They give
 * pairs of {@code world}, the counts {@code o} and {@code r}, each side's cells as {@link
 * #observed} and {@link #reference}, and {@code marked}.
 */
final class Pairing {
  private static final int OWN_COLUMNS = 20;

  private final Dialect dialect;
  private final Shape shape;
  private final boolean isObservedRight;
  private final List<Integer> all;
  private final List<Integer> exactKey;
  private final List<Integer> approximateKey;
  private final List<Integer> compared;

  /** Whether both sides' cells would overfill a select list, so that each pair goes in an array. */
  private final boolean isWide;

  Pairing(Dialect dialect, Shape shape) {
    this(dialect, shape, false);
  }

  /** With {@code isObservedRight}, a tolerance is a share of the observed value. */
  Pairing(Dialect dialect, Shape shape, boolean isObservedRight) {
    this.isObservedRight = isObservedRight;
    this.dialect = dialect;
    this.shape = shape;
    this.isWide = 2 * shape.columns().size() + OWN_COLUMNS > dialect.mostColumns();
    this.all = IntStream.range(0, shape.columns().size()).boxed().toList();
    this.exactKey = shape.key().stream().filter(i -> !shape.isApproximate(i)).toList();
    this.approximateKey = shape.key().stream().filter(shape::isApproximate).toList();
    this.compared = all.stream().filter(i -> !exactKey.contains(i)).toList();
  }

  String observed(int column) {
    return isPacked(column) ? "p" + column + "[1]" : "o" + column;
  }

  String reference(int column) {
    return isPacked(column) ? "p" + column + "[2]" : "r" + column;
  }

  String same(List<Integer> columns) {
    return Sql.and(
        Sql.map(
            columns,
            i ->
                isObservedRight
                    ? shape.same(dialect, i, reference(i), observed(i))
                    : shape.same(dialect, i, observed(i), reference(i))));
  }

  String sameKey() {
    return same(approximateKey);
  }

  /** Settles nearly every key. It marks a crowded one, and counts none of its rows. */
  String byKey(Unshared rows) {
    return byKey(rows, false);
  }

  String withinCrowdedKeys(Unshared rows) {
    return oneByOne(
        "SELECT * FROM (%s) AS u WHERE EXISTS (SELECT 1 FROM (%s) AS k WHERE k.crowded AND %s)"
            .formatted(rows.inWorlds(), keys(rows, List.of()), agree(rows)));
  }

  /** All the pairs, with all their cells. */
  String everyPair(Unshared rows) {
    return compared.isEmpty()
        ? byKey(rows, true)
        : Sql.unionAll(
            List.of(byKey(rows, true), "SELECT * FROM " + Sql.derived(withinCrowdedKeys(rows))));
  }

  /** With {@code isShown}, it gives the cells of the key too. */
  private String byKey(Unshared rows, boolean isShown) {
    List<Integer> carried = isShown ? all : compared;
    if (compared.isEmpty()) {
      return "SELECT world, FALSE AS marked, o, r%s FROM (%s) AS grouped"
          .formatted(
              Sql.clause(",", cells(carried)), grouped(rows.inWorlds(), names(exactKey), carried));
    }
    List<String> cells =
        Sql.map(
            carried,
            i ->
                both(
                    i, "CASE WHEN u.observed THEN u.c%d ELSE k.o%1$d END".formatted(i), "u.c" + i));
    return """
    SELECT u.world, k.crowded AS marked,
      CASE WHEN NOT k.crowded AND (u.observed OR (k.lacking & u.bit) <> 0) THEN 1 ELSE 0 END AS o,
      CASE WHEN k.crowded OR u.observed THEN 0 ELSE 1 END AS r%s
    FROM (%s) AS u JOIN (%s) AS k ON %s WHERE NOT u.observed OR (k.offering & u.bit) = 0%s\
    """
        .formatted(
            Sql.clause(",", cells),
            rows.inWorlds(),
            keys(rows, carried),
            agree(rows),
            // The database must pack the cells before it sorts or hashes the pairs.
            isWide ? " OFFSET 0" : "");
  }

  /**
   * For each key, its observed row, the worlds {@code lacking} that, and those {@code offering}
   * another. It is {@code crowded} if a world may have a choice of pairs.
   */
  private String keys(Unshared rows, List<Integer> carried) {
    List<String> key = Sql.concat(names(exactKey), rows.parts());
    String theirs = dialect.bitOr("CASE WHEN NOT observed THEN worlds END", List.of());
    String ours = "count(CASE WHEN observed THEN 1 END)";
    List<String> items =
        Sql.concat(
            key,
            dialect.bitOr("CASE WHEN observed THEN worlds END", List.of()) + " AS lacking",
            theirs + " AS offering",
            "(%s > 0 AND %s <> 0 AND (%1$s > 1 OR sum(CASE WHEN NOT observed THEN %s END) > %s)) AS crowded"
                .formatted(ours, theirs, dialect.bitCount("worlds"), dialect.bitCount(theirs)));
    return "SELECT %s FROM (%s) AS unshared%s"
        .formatted(
            Sql.list(Sql.concat(items, Sql.map(carried, i -> side(i, "observed") + " AS o" + i))),
            rows.masked(),
            Sql.clause("GROUP BY", key));
  }

  private String agree(Unshared rows) {
    return dialect.agree("u", "k", Sql.concat(names(exactKey), rows.parts()));
  }

  private String both(int column, String observed, String reference) {
    return (isPacked(column) ? "ARRAY[%s, %s] AS p%d" : "%s AS o%3$d, %2$s AS r%3$d")
        .formatted(observed, reference, column);
  }

  /**
   * Pairs rows in rounds: equal rows, then rows that are close, then whatever is left in the order
   * of its cells. It marks a pair of the second round that had rivals and failed.
   */
  private String oneByOne(String left) {
    List<Integer> approximate = all.stream().filter(shape::isApproximate).toList();
    List<Integer> exact = all.stream().filter(i -> !shape.isApproximate(i)).toList();
    List<String> with =
        new ArrayList<>(List.of(dialect.withItem("equal", round(left, all, List.of()), true)));
    String settled = "o = r AND " + same(all);
    String pair =
        "SELECT world, %s AS marked, %s AS o, %2$s AS r, " + Sql.list(cells(all)) + " FROM %s";
    List<String> results =
        new ArrayList<>(List.of(pair.formatted("FALSE", "1", "equal WHERE " + settled)));
    String unsettled = unpaired("equal", settled);
    if (!approximate.isEmpty()) {
      with.add(dialect.withItem("near", round(unsettled, exact, approximate), true));
      results.add(pair.formatted("FALSE", "1", "near WHERE " + settled));
      results.add(
          pair.formatted("TRUE", "0", "near WHERE o = r AND rivals > 2 AND NOT " + same(all)));
      unsettled = unpaired("near", settled);
    }
    results.add(
        "SELECT world, FALSE, o, r, %s FROM (%s) AS rest"
            .formatted(Sql.list(cells(all)), round(unsettled, exactKey, approximateKey)));
    return "WITH " + Sql.list(with) + " " + Sql.unionAll(results);
  }

  /** Pairs by rank among rows that agree on some columns, and lie in one cluster on others. */
  private String round(String rows, List<Integer> agreeing, List<Integer> clustering) {
    List<String> partition = Sql.concat(names(agreeing), "world");
    String clustered = rows;
    for (int column : clustering) {
      String cell = Sql.column(column);
      String order = " OVER (PARTITION BY " + Sql.list(partition) + " ORDER BY " + cell + ")";
      // A cluster ends at a gap that no two close values can straddle.
      clustered =
          ("SELECT *, count(CASE WHEN NOT (%s OR %s) THEN 1 END)%s AS cluster%d FROM (SELECT *,"
                  + " lag(%s)%3$s AS before%4$d FROM (%s) AS sorted) AS gaps")
              .formatted(
                  shape.same(dialect, column, "before" + column, cell),
                  shape.same(dialect, column, cell, "before" + column),
                  order,
                  column,
                  cell,
                  clustered);
      partition = Sql.concat(partition, "cluster" + column);
    }
    String ranked =
        "SELECT *, row_number() OVER (PARTITION BY %s, observed ORDER BY %s) AS place, count(*) OVER (PARTITION BY %1$s) AS rivals FROM (%s) AS clustered"
            .formatted(Sql.list(partition), Sql.list(names(all)), clustered);
    List<String> keys = partition.stream().filter(name -> !name.equals("world")).toList();
    if (keys.size() + cells(all).size() * (isWide ? 1 : 2) + OWN_COLUMNS > dialect.mostColumns()) {
      ranked =
          "SELECT *, dense_rank() OVER (ORDER BY %s) AS part FROM (%s) AS ranked"
              .formatted(Sql.list(partition), ranked);
      keys = List.of("part");
    }
    return grouped(ranked, Sql.concat(keys, "place", "rivals"), all);
  }

  private String unpaired(String pairs, String settled) {
    Function<String, String> side =
        prefix ->
            "SELECT world, %s AS observed, %s FROM %s WHERE %s = 1 AND NOT (%s)"
                .formatted(
                    prefix.equals("o"),
                    Sql.list(
                        Sql.asColumns(
                            Sql.map(all, i -> prefix.equals("o") ? observed(i) : reference(i)))),
                    pairs,
                    prefix,
                    settled);
    return Sql.unionAll(List.of(side.apply("o"), side.apply("r")));
  }

  private String grouped(String rows, List<String> keys, List<Integer> carried) {
    List<String> groups = Sql.concat(keys, "world");
    List<String> sides =
        Sql.map(carried, i -> both(i, side(i, "observed"), side(i, "NOT observed")));
    return "SELECT %s, count(CASE WHEN observed THEN 1 END) AS o, count(CASE WHEN NOT observed THEN 1 END) AS r%s FROM (%s) AS sides GROUP BY %1$s"
        .formatted(Sql.list(groups), Sql.clause(",", sides), rows);
  }

  private String side(int column, String isOfSide) {
    return dialect.valueWhere(Sql.column(column), shape.columns().get(column).type(), isOfSide);
  }

  private List<String> cells(List<Integer> columns) {
    return Sql.map(columns, i -> isPacked(i) ? "p" + i : "o" + i + ", r" + i);
  }

  /** A type of another family may itself be an array, and arrays do not nest. */
  private boolean isPacked(int column) {
    return isWide && shape.columns().get(column).type().family() != ColumnType.Family.OTHER;
  }

  private static List<String> names(List<Integer> columns) {
    return Sql.map(columns, Sql::column);
  }
}
