package dev.sunstone.review;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.prior.Misspellings;
import dev.sunstone.prior.Rescaling;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells the unflagged cells of a column apart by how odd they look. Looks alone prove nothing: the
 * review says what each is worth. All SQL is over a row {@code r} and {@link #joins}.
 */
final class Suspects {
  private static final int SMALL_TABLE = 50_000;
  private static final double CATEGORICAL = 0.5;

  /** A value is a misspelling only of one that is so many times as common. */
  private static final int COMMONER = 3;

  private final LabelledTable table;
  private final Engine engine;
  private final Dialect dialect;
  private final int column;
  private final ColumnType type;
  private final String cell;
  private final ColumnHabits habits;
  private final Map<CellClass, String> tests = new LinkedHashMap<>();
  private final List<String> traces = new ArrayList<>();
  private final List<String> rewrites = new ArrayList<>();
  private final StringBuilder joins = new StringBuilder();
  private List<Double> cuts = List.of();

  /** Takes the reviewed rows, whose values the table may no longer have. */
  Suspects(LabelledTable table, int column, String reviewed) {
    this.table = table;
    this.engine = table.engine();
    this.dialect = engine.dialect();
    this.column = column;
    this.type = table.columns().get(column).type();
    this.cell = "r." + Sql.column(column);
    this.habits = table.prior().habits(column);
    tests.put(CellClass.EMPTY, cell + " IS NULL");
    if (!habits.determinants().isEmpty()) {
      findDissent();
    }
    if (Rewrite.appliesTo(table, column)) {
      tests.put(
          CellClass.FOREIGN,
          dialect.bytes(dialect.text(cell)) + " > length(" + dialect.text(cell) + ")");
      if (habits.distinct() < CATEGORICAL || table.rowCount() <= SMALL_TABLE) {
        findRareTexts(reviewed);
      }
      Stream.of(Rewrite.values()).forEach(rewrite -> rewrites.add(rewrite.of(dialect, cell)));
    } else if (type.isNumeric() && habits.values() > 1) {
      findOutliers();
    }
  }

  ColumnHabits habits() {
    return habits;
  }

  String joins() {
    return joins.toString();
  }

  List<CellClass> classes() {
    return Sql.concat(List.copyOf(tests.keySet()), List.of(CellClass.PLAIN));
  }

  /** The last branches of a CASE for the cell's class. */
  String branches() {
    return tests.entrySet().stream()
            .map(test -> test.getKey().when(test.getValue()))
            .collect(joining())
        + " ELSE "
        + CellClass.PLAIN.number();
  }

  /** Numbers the rows that should agree in this column. It is NULL for a row in no group. */
  String group() {
    List<Integer> by = habits.determinants();
    return by.isEmpty()
        ? ColumnType.BIGINT.cast("NULL")
        : "CASE WHEN %s THEN %s END"
            .formatted(
                Sql.and(Sql.map(by, other -> "r." + Sql.column(other) + " IS NOT NULL")),
                dialect.hash(
                    Sql.map(
                        by,
                        other ->
                            dialect.canonical(
                                "r." + Sql.column(other), table.columns().get(other).type()))));
  }

  /** What other cells suggest as the true value. Each is NULL where it has nothing to say. */
  List<String> traces() {
    return traces;
  }

  /** What the cell's own value suggests, which counts only once a review has borne it out. */
  List<String> rewrites() {
    return rewrites;
  }

  /** Where a numeric column's values are cut into parts, in rising order. */
  List<Double> cuts() {
    return cuts;
  }

  private void findDissent() {
    String votes =
        "SELECT g, v, count(*) AS n FROM (SELECT %s AS g, %s AS v FROM %s AS r WHERE NOT %s) AS voters WHERE g IS NOT NULL AND v IS NOT NULL GROUP BY g, v"
            .formatted(
                group(),
                cell,
                table.rows(Sql.concat(habits.determinants(), List.of(column))),
                table.flag(column));
    String modes =
        engine.store(
            "SELECT g, v, n > 1 AND 3 * n >= 2 * total AS prevails FROM (SELECT *, sum(n) OVER (PARTITION BY g) AS total, row_number() OVER (PARTITION BY g ORDER BY n DESC, v) AS place FROM (%s) AS votes) AS ranked WHERE place = 1"
                .formatted(votes));
    joins.append(" LEFT JOIN %s AS modes ON modes.g = %s".formatted(modes, group()));
    tests.put(CellClass.DISSENTING, "modes.prevails AND modes.v <> " + cell);
    traces.add("modes.v");
  }

  private void findRareTexts(String reviewed) {
    String counts =
        engine.store(
            """
            SELECT v, greatest(1, sum(n)) AS n, max(passes) AS passes FROM (
              SELECT %1$s AS v, count(*) AS n, max(CASE WHEN %2$s THEN 0 ELSE 1 END) AS passes FROM %3$s GROUP BY %1$s
              UNION ALL SELECT %1$s, 0, 0 FROM %4$s) AS counted
            WHERE v IS NOT NULL GROUP BY v\
            """
                .formatted(
                    Sql.column(column), table.flag(column), table.rows(List.of(column)), reviewed));
    String most = "(SELECT v%s FROM %s WHERE %s ORDER BY n DESC, v LIMIT %d) AS bounded";
    String pairs =
        Misspellings.pairs(
            dialect,
            most.formatted(" AS x", counts, "TRUE", SMALL_TABLE),
            most.formatted("", counts, "passes = 1 AND n >= " + COMMONER, SMALL_TABLE));
    String odd =
        engine.store(
            """
            SELECT c.v AS x, c.n, best.v FROM %1$s AS c LEFT JOIN (
              SELECT p.x, p.v, row_number() OVER (PARTITION BY p.x ORDER BY p.edits, k.n DESC, p.v) AS place
              FROM (%2$s) AS p JOIN %1$s AS k ON k.v = p.v JOIN %1$s AS o ON o.v = p.x
              WHERE k.n >= %3$s * o.n) AS best ON best.x = c.v AND best.place = 1
            WHERE best.v IS NOT NULL OR c.n = 1\
            """
                .formatted(counts, pairs, COMMONER));
    joins.append(" LEFT JOIN %s AS odd ON odd.x = %s".formatted(odd, cell));
    tests.put(CellClass.MISSPELT, "odd.v IS NOT NULL");
    traces.add(0, "odd.v");
    tests.put(habits.isOpenEnded() ? CellClass.SINGLE : CellClass.RARE, "odd.n = 1");
  }

  /** Fences at twice the interquartile range, on a log scale if the numbers are positive. */
  private void findOutliers() {
    List<String> quantiles =
        Sql.map(
            List.of(0.0, 0.25, 0.5, 0.75, 0.9, 1.0),
            share -> "min(CASE WHEN place >= " + share + " THEN v END)");
    double[] at =
        engine.summarise(
            new Summary(
                quantiles,
                "(SELECT v, cume_dist() OVER (ORDER BY v) AS place FROM (SELECT %s AS v FROM %s) AS reals WHERE %s) AS ranked"
                    .formatted(dialect.real("v"), habits.donors(), dialect.isFinite("v"))));
    cuts = Stream.of(at[1], at[2], at[3], at[4]).distinct().toList();
    if (at[1] >= at[3]) {
      return;
    }
    double low = at[1] > 0 ? at[1] * Math.pow(at[1] / at[3], 2) : at[1] - 2 * (at[3] - at[1]);
    double high = at[1] > 0 ? at[3] * Math.pow(at[3] / at[1], 2) : at[3] + 2 * (at[3] - at[1]);
    tests.put(CellClass.HIGH, dialect.real(cell) + " > " + dialect.number(high));
    tests.put(CellClass.LOW, dialect.real(cell) + " < " + dialect.number(low));
    Range<Double> usual = Range.closed(Math.max(low, at[0]), Math.min(high, at[5]));
    Rescaling.ALL.forEach(rescaling -> rewrites.add(rescaling.of(dialect, cell, type, usual)));
  }
}
