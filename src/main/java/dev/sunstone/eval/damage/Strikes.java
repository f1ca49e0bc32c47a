package dev.sunstone.eval.damage;

import com.google.common.base.Suppliers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.repairs.WeightedSampler;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Which of a table's rows each world strikes, and what that makes of them.
 *
 * <p>A row has a random place on a circle, and the worlds take its arcs in turn, with a new place
 * on each lap. So within a world the rows are struck independently, and over a lap each is struck
 * once, which takes most of the chance out of a mean. All trials of a table strike the same rows.
 */
public final class Strikes {
  private static final int SAMPLE_ROWS = 10_000;

  private final LabelledTable table;
  private final Engine engine;
  private final Dialect dialect;
  private final List<Integer> read;
  private final double rate;
  private final int worlds;
  private final long seed;
  private final Supplier<String> struck = Suppliers.memoize(this::strike);
  private final Supplier<String> sample;
  private final Map<Integer, String> weights = new HashMap<>();
  private final Map<List<Object>, String> swaps = new HashMap<>();

  /** Takes the columns that the ports read or the trials strike, and the worlds of each trial. */
  public Strikes(
      LabelledTable table,
      List<Integer> read,
      double rate,
      int worlds,
      long seed,
      Supplier<String> sample) {
    this.table = table;
    this.engine = table.engine();
    this.dialect = engine.dialect();
    this.read = read;
    this.rate = rate;
    this.worlds = worlds;
    this.seed = seed;
    this.sample = sample;
  }

  /**
   * Stores all the rows of a small table, and a uniform sample of a large one, with their flags and
   * {@code id}.
   */
  public static String sampleOf(LabelledTable table, long seed) {
    Dialect dialect = table.engine().dialect();
    return table
        .engine()
        .store(
            "SELECT * FROM %s WHERE %s < %s"
                .formatted(
                    table.wholeIdentifiedRows(),
                    dialect.uniform(
                        dialect.hash(LabelledTable.ID, dialect.string(seed + " sample")),
                        ColumnType.BIGINT.cast("0")),
                    dialect.number((double) SAMPLE_ROWS / Math.max(1, table.rowCount()))));
  }

  /** How many worlds one lap has. */
  public static int lap(double rate) {
    return (int) Math.floor(1 / rate + 1e-9);
  }

  public LabelledTable table() {
    return table;
  }

  /** The worlds of each trial. */
  public int worlds() {
    return worlds;
  }

  public String sample() {
    return sample.get();
  }

  /**
   * SQL for the world, from 0, that strikes a row on a lap. It is NULL where the last arc is cut
   * short.
   */
  String worldOn(String lap) {
    String arc =
        "floor(%s / %s)"
            .formatted(
                dialect.uniform(
                    dialect.hash(
                        LabelledTable.ID, dialect.string(seed + " " + table.drawSpace().name())),
                    ColumnType.BIGINT.cast(lap)),
                dialect.number(rate));
    return "CASE WHEN %1$s < %2$d THEN CAST(%1$s + %2$d * %3$s AS INTEGER) END"
        .formatted(arc, lap(rate), lap);
  }

  int lapOf(int world) {
    return world / lap(rate);
  }

  /**
   * A query of the struck rows as a trial leaves them: the columns, {@code id} and {@code world}.
   */
  String damaged(Trial trial, List<Integer> columns) {
    return damaged(trial, columns, struck.get());
  }

  /** The same for other rows, which have an {@code id} and a {@code world}. */
  public String damaged(Trial trial, List<Integer> columns, String rows) {
    return "SELECT %s FROM %s AS r%s"
        .formatted(
            Sql.list(
                Sql.concat(
                    Sql.map(
                        columns,
                        c ->
                            (trial.strikes(c) ? value(trial.mishap(), c) : "r." + Sql.column(c))
                                + " AS "
                                + Sql.column(c)),
                    "r.id",
                    "r.world")),
            rows,
            trial.mishap().equals(Mishap.SWAP)
                ? " LEFT JOIN %s AS s ON s.id = %s"
                    .formatted(
                        swapped(trial.column().orElseThrow(), rows),
                        dialect.hash("r.id", "r.world"))
                : "");
  }

  /** SQL for whether the cell of a row {@code r}, once it is scaled, is too large for its type. */
  public String overflows(Mishap mishap, int column) {
    return table.columns().get(column).type().limit().stream()
        .mapToObj(
            limit -> "abs(%s) >= %s".formatted(product(mishap, column), dialect.number(limit)))
        .findFirst()
        .orElse("FALSE");
  }

  private String value(Mishap mishap, int column) {
    ColumnType type = table.columns().get(column).type();
    String cell = "r." + Sql.column(column);
    return switch (mishap.kind()) {
      case SWAP ->
          "CASE WHEN s.id IS NULL THEN %s ELSE %s END"
              .formatted(cell, dialect.restored("s.v", type));
      // The database would refuse such a value, and keep the one that it has.
      case SCALE ->
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(
                  overflows(mishap, column),
                  cell,
                  type.cast(
                      type.family() == ColumnType.Family.INTEGER
                          ? "round(" + product(mishap, column) + ")"
                          : product(mishap, column)));
      default -> "CASE WHEN r.id IS NULL THEN " + cell + " END";
    };
  }

  private String product(Mishap mishap, int column) {
    return dialect.real("r." + Sql.column(column))
        + " * "
        + dialect.number(mishap.factor().doubleValue());
  }

  private String strike() {
    String names = Sql.list(Sql.concat(Sql.map(read, Sql::column), LabelledTable.ID));
    String laps =
        lapOf(worlds - 1) == 0 ? "0" : dialect.eachOf("0", Integer.toString(lapOf(worlds - 1)));
    return engine.store(
        "SELECT * FROM (SELECT %1$s, %2$s AS world FROM (SELECT %1$s, %3$s AS lap FROM %4$s) AS laps) AS placed WHERE world < %5$d"
            .formatted(names, worldOn("lap"), laps, table.identifiedRows(read), worlds));
  }

  private String swapped(int column, String rows) {
    return swaps.computeIfAbsent(
        List.of(column, rows),
        absent -> {
          String cells =
              engine.view(
                  "SELECT %s AS id, %s AS x, 0 AS distribution, CASE WHEN id IS NULL THEN %2$s END AS fresh FROM %s"
                      .formatted(dialect.hash("id", "world"), comparable(column), rows));
          TrueValues values =
              new TrueValues(
                  cells, weights.computeIfAbsent(column, this::marginal), false, false, true);
          return engine.store(
              WeightedSampler.drawOnce(new InputColumn(table, column), values, seed));
        });
  }

  /** The marginal prior weighs the values of a column that is not real by their odds. */
  private String marginal(int column) {
    return engine.view(
        "SELECT 0 AS distribution, v, %s AS weight FROM (SELECT %s AS v, count(*) AS n FROM %s WHERE NOT %s GROUP BY 1) AS counted"
            .formatted(
                table.columns().get(column).type().isReal()
                    ? "n"
                    : "CAST(%s * 1e9 / greatest(1, sum(n) OVER () - n) AS BIGINT)"
                        .formatted(dialect.real("n")),
                comparable(column),
                sample(),
                table.flag(column)));
  }

  private String comparable(int column) {
    return dialect.comparable(Sql.column(column), table.columns().get(column).type());
  }
}
