package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.util.Util;

/** Compares the observed rows with those of each reference, as bags, one key value at a time. */
public final class Comparison {
  private static final String OBSERVED = " WHERE (m & 1) = 1";

  private final Engine engine;
  private final Dialect dialect;
  private final Shape shape;
  private final Masks masks;
  private final Pairing pairing;
  private final List<Integer> itemised;
  private final List<Integer> measured;

  /** A tally, and a summary of the observed rows to hold against the database's own. */
  public record Outcome(Tally tally, Fingerprint observed) {
    public Outcome and(Outcome moreWorlds) {
      return new Outcome(tally.and(moreWorlds.tally), observed);
    }
  }

  public Comparison(Engine engine, Shape shape, Masks masks) {
    this(engine, shape, masks, shape.values(), false);
  }

  /** Takes the columns whose errors are to be summed. */
  private Comparison(
      Engine engine, Shape shape, Masks masks, List<Integer> itemised, boolean isObservedRight) {
    this.itemised = itemised;
    this.engine = engine;
    this.dialect = engine.dialect();
    this.shape = shape;
    this.masks = masks;
    this.pairing = new Pairing(dialect, shape, isObservedRight);
    this.measured = itemised.stream().filter(shape::isMeasured).toList();
  }

  /** One that finds the counts alone, and no column's errors. */
  public static Comparison counting(Engine engine, Shape shape, Masks masks) {
    return new Comparison(engine, shape, masks, List.of(), false);
  }

  /** Compares two relations whose columns are in the shape's order. */
  public static Tally of(Engine engine, Shape shape, String observed, String reference) {
    String names = Sql.list(Sql.columns(shape.columns().size()));
    String both =
        "SELECT *, %s AS m FROM %s AS o(%s) UNION ALL SELECT *, %s FROM %s AS r(%3$s)"
            .formatted(Masks.only(0), observed, names, Masks.only(1), reference);
    return new Comparison(engine, shape, new Masks(1)).of(engine.view(both)).tally();
  }

  /**
   * Tallies a relation that has the shape's columns by position, and a mask. It is read several
   * times.
   */
  public Outcome of(String masked) {
    Unshared unshared = Unshared.of(dialect, masks, masked, shape.columns().size());
    List<List<double[]>> found = engine.summarise(summaries(masked));
    Sums sums = new Sums(masks.references());
    Fingerprint observed = sums.addShared(found.get(0).get(0));
    boolean doubtful = sums.add(found.get(1), unshared) && !shape.tolerances().isEmpty();
    long rows = observed.rows();
    return new Outcome(
        new Tally(rows, withSimilar(rows, List.of(sums.worlds)), List.of(sums.cells), doubtful),
        observed);
  }

  /** What {@link #of} first asks of the engine. */
  public List<Summary> summaries(String masked) {
    return List.of(
        shared(masked),
        pairs(pairing.byKey(Unshared.of(dialect, masks, masked, shape.columns().size()))));
  }

  /** The counts alone, of the same kind of relation. */
  public List<Counts> counts(String masked) {
    Unshared unshared = Unshared.of(dialect, masks, masked, shape.columns().size());
    List<List<double[]>> found =
        engine.summarise(
            List.of(
                new Summary(List.of("count(*)"), masked + OBSERVED),
                pairs(pairing.byKey(unshared))));
    Sums sums = new Sums(masks.references());
    sums.add(found.get(1), unshared);
    return withSimilar((long) found.get(0).get(0)[0], List.of(sums.worlds));
  }

  private static List<Counts> withSimilar(long rows, List<Counts> worlds) {
    return worlds.stream()
        .map(
            w -> new Counts(rows - w.different() - w.extra(), w.different(), w.missed(), w.extra()))
        .toList();
  }

  /** What is wrong in one world. A column's magnitude leaves out the rows that are shared. */
  public record Wrong(Counts counts, List<CellErrors> cells) {}

  /**
   * The different, missed and extra rows in each of so many worlds, and the errors of some columns.
   */
  static List<Wrong> ofUnshared(
      Engine engine, Shape shape, List<Integer> itemised, Unshared unshared, int worlds) {
    return new Comparison(engine, shape, new Masks(0), itemised, false).byWorld(unshared, worlds);
  }

  /**
   * The same of a masked relation, for worlds that are damaged copies of the observed rows. Missed
   * and extra, and the sign of an excess, are still those of the observed rows.
   */
  public static List<Wrong> ofDamage(
      Engine engine, Shape shape, List<Integer> itemised, Masks masks, String masked) {
    return new Comparison(engine, shape, masks, itemised, true)
        .byWorld(
            Unshared.of(engine.dialect(), masks, masked, shape.columns().size()),
            masks.references());
  }

  private List<Wrong> byWorld(Unshared unshared, int worlds) {
    Sums sums = new Sums(worlds);
    sums.add(engine.summarise(List.of(pairs(pairing.byKey(unshared)))).get(0), unshared);
    return Util.range(worlds).stream()
        .map(i -> new Wrong(sums.worlds[i], List.of(sums.cellsByWorld[i])))
        .toList();
  }

  /** SQL for the absolute value, where NULL, NaN and the infinities count as zero. */
  public static String magnitude(Dialect dialect, String cell, ColumnType type) {
    String value = dialect.real(cell);
    return dialect.mayBeNan(type)
        ? "CASE WHEN " + dialect.isFinite(value) + " THEN abs(" + value + ") ELSE 0 END"
        : "coalesce(abs(" + value + "), 0)";
  }

  /** The cell as a number, in which NULL and NaN count as zero. */
  private String number(String cell, ColumnType type) {
    String value = dialect.real(cell);
    return dialect.mayBeNan(type)
        ? "CASE WHEN NOT " + dialect.isNan(value) + " THEN " + value + " ELSE 0 END"
        : "coalesce(" + value + ", 0)";
  }

  /**
   * Of the observed rows: each measured column's size in the references and its total, then the
   * fingerprint.
   */
  private Summary shared(String masked) {
    Summary fingerprint =
        Fingerprint.summary(
            dialect, shape.columns(), Util.range(shape.columns().size()), masked + OBSERVED);
    List<String> sums = new ArrayList<>();
    for (int i : measured) {
      ColumnType type = shape.columns().get(i).type();
      sums.add(
          "sum(%s * %s)"
              .formatted(magnitude(dialect, Sql.column(i), type), dialect.bitCount("m >> 1")));
      sums.add("sum(" + number(Sql.column(i), type) + ")");
    }
    return new Summary(Sql.concat(sums, fingerprint.items()), fingerprint.from());
  }

  /** For each world: its number, the marked pairs, three counts, and five sums for each value. */
  private Summary pairs(String pairs) {
    List<String> items =
        new ArrayList<>(
            List.of(
                "world",
                "count(*) FILTER (WHERE marked)",
                "sum(matched) FILTER (WHERE NOT " + pairing.same(shape.values()) + ")",
                "sum(r - matched)",
                "sum(o - matched)"));
    for (int i : itemised) {
      ColumnType type = shape.columns().get(i).type();
      String same = pairing.same(List.of(i));
      String observed = pairing.observed(i);
      String reference = pairing.reference(i);
      items.add(sumWhere("matched", "NOT " + same));
      items.add(
          type.isFloat() && shape.tolerance(i).absolute() == 0
              ? sumWhere(
                  "matched", "NOT %s AND abs(%s - %s) < 1e-6".formatted(same, observed, reference))
              : "0");
      String unequal =
          shape.tolerance(i).equals(Tolerance.NONE)
              ? "NOT " + same
              : observed + " IS DISTINCT FROM " + reference;
      String o = number(observed, type);
      String r = number(reference, type);
      // An infinite cell times no rows would be NaN, so each part has its guard.
      String error =
          "sum(CASE WHEN matched > 0 AND %s THEN %s ELSE 0 END + CASE WHEN o > matched THEN (o -"
              + " matched) * %s ELSE 0 END + CASE WHEN r > matched THEN (r - matched) * %s ELSE 0"
              + " END)";
      items.addAll(
          shape.isMeasured(i)
              ? List.of(
                  error.formatted(
                      unequal, "abs(" + o + " - " + r + ")", "abs(" + o + ")", "abs(" + r + ")"),
                  error.formatted(unequal, o + " - " + r, o, "-(" + r + ")"),
                  "sum(r * " + magnitude(dialect, reference, type) + ")")
              : List.of("0", "0", "0"));
    }
    String matched =
        "SELECT *, CASE WHEN %s THEN least(o, r) ELSE 0 END AS matched FROM %s"
            .formatted(pairing.sameKey(), Sql.derived(pairs));
    return new Summary(items, Sql.derived(matched) + " GROUP BY world");
  }

  /** With FILTER, DuckDB's time would grow with the square of the number of sums. */
  private static String sumWhere(String value, String condition) {
    return "sum(CASE WHEN " + condition + " THEN " + value + " END)";
  }

  private final class Sums {
    private final Counts[] worlds;
    private final CellErrors[][] cellsByWorld;
    private final CellErrors[] cells = new CellErrors[shape.columns().size()];

    Sums(int references) {
      worlds = new Counts[references];
      Arrays.fill(worlds, Counts.ZERO);
      Arrays.fill(cells, CellErrors.ZERO);
      cellsByWorld = new CellErrors[references][];
      Arrays.setAll(cellsByWorld, world -> cells.clone());
    }

    /** Takes the numbers of {@link #shared}. */
    Fingerprint addShared(double[] shared) {
      for (int i = 0; i < measured.size(); i++) {
        cells[measured.get(i)] =
            new CellErrors(0, 0, 0, 0, shared[2 * i], worlds.length * shared[2 * i + 1]);
      }
      return Fingerprint.read(
          shape.columns(), Arrays.copyOfRange(shared, 2 * measured.size(), shared.length));
    }

    /**
     * Adds the pairs of the keys, then those within crowded keys, and tells whether any is in
     * doubt.
     */
    boolean add(List<double[]> byKey, Unshared unshared) {
      return addPairs(byKey)
          && addPairs(engine.summarise(List.of(pairs(pairing.withinCrowdedKeys(unshared)))).get(0));
    }

    /** Adds the pairs that are settled, and tells whether any was marked. */
    private boolean addPairs(List<double[]> byWorld) {
      for (double[] row : byWorld.stream().sorted(Comparator.comparingDouble(r -> r[0])).toList()) {
        int world = (int) row[0] - 1;
        worlds[world] = worlds[world].plus(new Counts(0, row[2], row[3], row[4]));
        int at = 5;
        for (int column : itemised) {
          CellErrors found =
              new CellErrors(row[at], row[at + 1], row[at + 2], row[at + 3], row[at + 4], 0);
          cells[column] = cells[column].plus(found);
          cellsByWorld[world][column] = cellsByWorld[world][column].plus(found);
          at += 5;
        }
      }
      return byWorld.stream().anyMatch(row -> row[1] > 0);
    }
  }
}
