package dev.sunstone.eval.compare;

import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Dialect;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Queries that pair observed rows with reference rows. They take a query of {@code world}, {@code
 * observed} and the columns. They give pairs of {@code world}, the counts {@code o} and {@code r},
 * each side's cells as {@link #observed} and {@link #reference}, and {@code marked}.
 */
final class Pairing {
  private static final int OWN_COLUMNS = 20;

  private final Dialect dialect;
  private final Shape shape;
  private final List<Integer> all;
  private final List<Integer> exactKey;
  private final List<Integer> approximateKey;
  private final List<Integer> compared;

  /** Whether both sides' cells would overfill a select list, so that each pair goes in an array. */
  private final boolean isWide;

  Pairing(Dialect dialect, Shape shape) {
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
    return Sql.and(Sql.map(columns, i -> shape.same(dialect, i, observed(i), reference(i))));
  }

  String sameKey() {
    return same(approximateKey);
  }

  /**
   * One hash aggregation settles nearly every key. It marks a crowded one, and counts none of its
   * rows.
   */
  String byKey(String rows) {
    return "SELECT world, %s AS marked, CASE WHEN %1$s THEN 0 ELSE o END AS o, CASE WHEN %1$s THEN 0 ELSE r END AS r%s FROM (%s) AS grouped"
        .formatted(
            crowded(), Sql.clause(",", cells(compared)), grouped(rows, names(exactKey), compared));
  }

  String withinCrowdedKeys(String rows) {
    List<String> key = Sql.concat(names(exactKey), "world");
    String left =
        "SELECT * FROM (%s) AS a WHERE EXISTS (SELECT 1 FROM (%s) AS b WHERE %s AND %s)"
            .formatted(
                rows,
                grouped(rows, names(exactKey), List.of()),
                crowded(),
                dialect.agree("a", "b", key));
    return oneByOne(left);
  }

  /**
   * Pairs rows in rounds: equal rows, then rows that are close, then whatever is left in the order
   * of its cells. It marks a pair of the second round that had rivals and failed.
   */
  String oneByOne(String left) {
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

  private String crowded() {
    return compared.isEmpty() ? "FALSE" : "(o > 0 AND r > 0 AND o + r > 2)";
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
        Sql.map(
            carried,
            i ->
                (isPacked(i)
                        ? "ARRAY[%s FILTER (WHERE observed), %1$s FILTER (WHERE NOT observed)] AS"
                            + " p%d"
                        : "%s FILTER (WHERE observed) AS o%d, %1$s FILTER (WHERE NOT observed) AS"
                            + " r%2$d")
                    .formatted(dialect.anyValue(Sql.column(i), shape.columns().get(i).type()), i));
    return "SELECT %s, count(*) FILTER (WHERE observed) AS o, count(*) FILTER (WHERE NOT observed) AS r%s FROM (%s) AS sides GROUP BY %1$s"
        .formatted(Sql.list(groups), Sql.clause(",", sides), rows);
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
