package dev.sunstone.analysis.figures;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * The SQL of a port's figures. A value counts once for each world that has it, and only the keys
 * that some world changes are looked at closely.
 *
 * <p>It reads relations of the port's columns by position, a mask {@code m}, and {@code wanted} as
 * 1 or 0.
 */
final class FigureSql {
  private final Engine engine;
  private final Dialect dialect;
  private final Shape shape;
  private final List<Integer> columns;
  private final int worlds;
  private final List<String> key;
  private final String isKnown;

  /**
   * What one batch changes.
   *
   * @param keys for each key that it changes, in how many worlds that and its observed row are
   *     {@code absent} and {@code lacking}
   * @param others the rows that are not observed, each with the number of its worlds as {@code
   *     weight}
   */
  record Changes(String keys, String others) {}

  FigureSql(Engine engine, Shape shape, List<Integer> columns, int worlds, String isKnown) {
    this.isKnown = isKnown;
    this.engine = engine;
    this.dialect = engine.dialect();
    this.shape = shape;
    this.columns = columns;
    this.worlds = worlds;
    // A constant stands in for an empty key, so that there is always something to group by.
    this.key = shape.key().isEmpty() ? List.of("whole") : Sql.map(shape.key(), Sql::column);
  }

  Changes changes(Batch batch, String relation) {
    String rows = keyed(relation);
    String bits = dialect.bitCount("m >> 1");
    String present = dialect.bitCount(dialect.bitOr("m >> 1", List.of()));
    String keys =
        """
        SELECT %1$s, %3$s AS present, %4$d - %3$s AS absent,
          sum(CASE WHEN (m & 1) = 1 THEN %4$d - %5$s ELSE 0 END) AS lacking, sum(%5$s) - %3$s AS repeats,
          max(m & 1) AS is_observed, max(wanted) AS wanted
        FROM %2$s AS r WHERE EXISTS (SELECT 1 FROM %2$s AS t WHERE t.m <> %6$s AND %7$s) GROUP BY %1$s\
        """
            .formatted(
                Sql.list(key),
                rows,
                present,
                batch.count(),
                bits,
                batch.masks().full(),
                dialect.agree("t", "r", key));
    return new Changes(
        engine.store(keys),
        engine.store(
            "SELECT %s, %s AS weight FROM %s AS r WHERE (m & 1) = 0"
                .formatted(Sql.list(Sql.concat(key, Sql.map(columns, Sql::column))), bits, rows)));
  }

  /**
   * A query of the key as text, the number of the column, the fields of a figure, and how often a
   * repair repeats the key.
   */
  String figures(String relation, List<Changes> changes) {
    String observed = "(SELECT * FROM " + keyed(relation) + " AS r WHERE (m & 1) = 1)";
    String changed =
        engine.store(
            "SELECT %s, sum(present) AS present, sum(absent) AS absent, sum(lacking) AS lacking, sum(repeats) AS repeats, max(is_observed) AS is_observed, max(wanted) AS wanted FROM (%s) AS batches GROUP BY %1$s"
                .formatted(
                    Sql.list(key),
                    Sql.unionAll(Sql.map(changes, each -> "SELECT * FROM " + each.keys))));
    List<String> cells = Sql.concat(key, Sql.map(columns, Sql::column));
    String samples =
        Sql.unionAll(
            Sql.concat(
                Sql.map(changes, each -> "SELECT * FROM " + each.others),
                "SELECT %s, %d - k.lacking FROM %s AS o JOIN %s AS k ON %s"
                    .formatted(
                        Sql.list(cells, cell -> "o." + cell),
                        worlds,
                        observed,
                        changed,
                        dialect.agree("o", "k", key))));
    String values =
        "SELECT %s, world AS place, %s AS v, weight FROM (%s) AS samples CROSS JOIN %s"
            .formatted(Sql.list(key), each(this::finite), samples, places());
    String unchanged = worlds < Interval.FEWEST_WORLDS ? dialect.real("NULL") : "h.today";
    String listed =
        """
        SELECT h.*, CASE WHEN %5$s THEN CASE WHEN h.is_changed THEN s.expected ELSE h.today END END AS expected,
          CASE WHEN %5$s THEN CASE WHEN h.is_changed THEN s.low ELSE %1$s END END AS low,
          CASE WHEN %5$s THEN CASE WHEN h.is_changed THEN s.high ELSE %1$s END END AS high
        FROM (%2$s) AS h LEFT JOIN (%3$s) AS s ON s.place = h.place AND %4$s\
        """
            .formatted(
                unchanged,
                heads(observed, changed),
                new Ranges(dialect, key).of(values),
                dialect.agree("h", "s", key),
                isKnown);
    List<String> shown =
        Sql.map(shape.key(), column -> dialect.text(Sql.column(column)) + " AS shown" + column);
    return "SELECT %s FROM (%s) AS figures ORDER BY %s DESC, %s DESC, %s, place"
        .formatted(
            Sql.list(
                Sql.concat(
                    shown,
                    "place",
                    "observed",
                    "expected",
                    "low",
                    "high",
                    "chance",
                    "is_present",
                    "repeats")),
            listed,
            beyondNoise("coalesce(today, 0) - chance * coalesce(expected, 0)"),
            beyondNoise("coalesce(high - low, 0)"),
            Sql.list(key, cell -> cell + " NULLS LAST"));
  }

  /**
   * One row for each figure that is wanted, with its value today and the chance that its row
   * exists.
   */
  private String heads(String observed, String changed) {
    String all = dialect.real(Integer.toString(worlds));
    String today =
        """
        SELECT %s, world AS place, %s AS observed, %s AS today, is_changed, chance, repeats, TRUE AS is_present FROM (
          SELECT o.*, k.present IS NOT NULL AS is_changed, (%s - %s) / %4$s AS chance, coalesce(k.repeats, 0) AS repeats
          FROM %s AS o LEFT JOIN %s AS k ON %s WHERE o.wanted = 1) AS found CROSS JOIN %s\
        """
            .formatted(
                Sql.list(key),
                each(column -> dialect.text(Sql.column(column))),
                each(this::finite),
                all,
                dialect.real("coalesce(k.absent, 0)"),
                observed,
                changed,
                dialect.agree("o", "k", key),
                places());
    String missed =
        "SELECT %s, world, %s, %s, TRUE, %s / %s, repeats, FALSE FROM %s AS k CROSS JOIN %s WHERE is_observed = 0 AND wanted = 1"
            .formatted(
                Sql.list(key),
                dialect.text("NULL"),
                dialect.real("NULL"),
                dialect.real("present"),
                all,
                changed,
                places());
    return Sql.unionAll(List.of(today, missed));
  }

  private static String beyondNoise(String difference) {
    return "CASE WHEN abs(%s) > %s * abs(coalesce(today, 0)) THEN abs(%1$s) ELSE 0 END"
        .formatted(difference, Tolerance.FLOAT_NOISE);
  }

  private String keyed(String relation) {
    return "(SELECT *, 0 AS whole FROM " + relation + ")";
  }

  /** Repeats a row for each column, whose number it calls {@code world}. */
  private String places() {
    return dialect.worlds(0, columns.size() - 1);
  }

  private String each(Function<Integer, String> cell) {
    return Util.range(columns.size()).stream()
        .map(place -> " WHEN " + place + " THEN " + cell.apply(columns.get(place)))
        .collect(joining("", "CASE world", " END"));
  }

  private String finite(int column) {
    String value = dialect.real(Sql.column(column));
    return dialect.mayBeNan(shape.columns().get(column).type())
        ? "CASE WHEN " + dialect.isFinite(value) + " THEN " + value + " END"
        : value;
  }
}
