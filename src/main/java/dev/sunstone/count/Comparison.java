package dev.sunstone.count;

import dev.sunstone.product.Tolerance;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Dialect;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Compares the observed rows with those of each reference, as bags, one key value at a time. */
public final class Comparison {
  private final Engine engine;
  private final Shape shape;
  private final Masks masks;
  private final Pairing pairing;

  public Comparison(Engine engine, Shape shape, Masks masks) {
    this.engine = engine;
    this.shape = shape;
    this.masks = masks;
    this.pairing = new Pairing(shape);
  }

  /** Compares two relations whose columns are in the shape's order. */
  public static Tally of(Engine engine, Shape shape, String observed, String reference) {
    String names = Sql.list(Sql.columns(shape.columns().size()));
    String both =
        "(SELECT *, %s AS m FROM %s AS o(%s) UNION ALL SELECT *, %s FROM %s AS r(%3$s))"
            .formatted(Masks.only(0), observed, names, Masks.only(1), reference);
    return new Comparison(engine, shape, new Masks(1)).of(both);
  }

  /**
   * Tallies a relation that has the shape's columns by position, and a mask. It is read several
   * times.
   */
  public Tally of(String masked) {
    Sums sums = new Sums();
    long rows = sums.addShared(masked);
    // A row that both worlds have is similar. Only the others need matching.
    String unshared =
        "(SELECT world, (m & 1) = 1 AS observed%s FROM %s JOIN %s AS w ON ((m & bit) <> 0) <> ((m & 1) = 1) WHERE m <> %s)"
            .formatted(
                Sql.clause(",", Sql.columns(shape.columns().size())),
                masked,
                masks.worlds(1),
                masks.full());
    boolean anyCrowded = sums.addPairs(pairing.byKey(unshared));
    boolean doubtful = false;
    if (anyCrowded) {
      doubtful =
          sums.addPairs(pairing.withinCrowdedKeys(unshared)) && !shape.tolerances().isEmpty();
    }
    List<Counts> worlds =
        Stream.of(sums.worlds)
            .map(
                w ->
                    new Counts(
                        rows - w.different() - w.extra(), w.different(), w.missed(), w.extra()))
            .toList();
    return new Tally(rows, worlds, List.of(sums.cells), doubtful);
  }

  /** Tallies a relation in which every mask is full, and reads it once. */
  public Tally ofUntouched(String masked) {
    Sums sums = new Sums();
    return Tally.allSimilar(sums.addShared(masked), masks.references(), List.of(sums.cells));
  }

  /** The cell as a number, in which NULL and NaN count as zero. */
  private static String number(String cell) {
    String value = ColumnType.DOUBLE.cast(cell);
    return "CASE WHEN NOT " + Dialect.isNan(value) + " THEN " + value + " ELSE 0 END";
  }

  /** SQL for the absolute value, where NULL, NaN and the infinities count as zero. */
  public static String magnitude(String cell) {
    String value = ColumnType.DOUBLE.cast(cell);
    return "CASE WHEN " + Dialect.isFinite(value) + " THEN abs(" + value + ") ELSE 0 END";
  }

  private final class Sums {
    private final Counts[] worlds = new Counts[masks.references()];
    private final CellErrors[] cells = new CellErrors[shape.columns().size()];

    Sums() {
      Arrays.fill(worlds, Counts.ZERO);
      Arrays.fill(cells, CellErrors.ZERO);
    }

    long addShared(String masked) {
      List<Integer> measured = shape.values().stream().filter(shape::isMeasured).toList();
      List<String> items =
          Sql.map(
              measured,
              i -> "sum(" + magnitude(Sql.column(i)) + " * " + Dialect.bitCount("m >> 1") + ")");
      return engine.one(
          "SELECT count(*)" + Sql.clause(",", items) + " FROM " + masked + " WHERE (m & 1) = 1",
          row -> {
            for (int i = 0; i < measured.size(); i++) {
              cells[measured.get(i)] = new CellErrors(0, 0, 0, Engine.sum(row, i + 2));
            }
            return row.getLong(1);
          });
    }

    /** Adds the pairs that are settled, and tells whether any was marked. */
    boolean addPairs(String pairs) {
      List<Integer> values = shape.values();
      List<String> items = new ArrayList<>();
      for (int i : values) {
        String same = pairing.same(List.of(i));
        items.add("sum(matched) FILTER (WHERE NOT " + same + ")");
        items.add(
            shape.columns().get(i).type().isFloat() && shape.tolerance(i).absolute() == 0
                ? "sum(matched) FILTER (WHERE NOT %s AND abs(o%d - r%2$d) < 1e-6)"
                    .formatted(same, i)
                : "0");
        String unequal =
            shape.tolerance(i).equals(Tolerance.NONE)
                ? "NOT " + same
                : "o%d IS DISTINCT FROM r%1$d".formatted(i);
        boolean measured = shape.isMeasured(i);
        items.add(
            measured
                ? "sum(abs(%s - %s)) FILTER (WHERE matched > 0 AND %s)"
                    .formatted(number("o" + i), number("r" + i), unequal)
                : "0");
        items.add(measured ? "sum(matched * " + magnitude("r" + i) + ")" : "0");
      }
      String select =
          ("SELECT world, bool_or(marked), sum(matched) FILTER (WHERE NOT %s), sum(r - matched),"
               + " sum(o - matched)%s FROM (SELECT *, CASE WHEN %s THEN least(o, r) ELSE 0 END AS"
               + " matched FROM %s) GROUP BY world ORDER BY world")
              .formatted(pairing.same(values), Sql.clause(",", items), pairing.sameKey(), pairs);
      return engine.list(select, row -> add(row, values)).contains(true);
    }

    private boolean add(ResultSet row, List<Integer> values) throws SQLException {
      int world = row.getInt(1) - 1;
      worlds[world] =
          worlds[world].plus(
              new Counts(0, Engine.sum(row, 3), Engine.sum(row, 4), Engine.sum(row, 5)));
      int at = 6;
      for (int column : values) {
        cells[column] =
            cells[column].plus(
                new CellErrors(
                    Engine.sum(row, at),
                    Engine.sum(row, at + 1),
                    Engine.sum(row, at + 2),
                    Engine.sum(row, at + 3)));
        at += 4;
      }
      return row.getBoolean(2);
    }
  }
}
