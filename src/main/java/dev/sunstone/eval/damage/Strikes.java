package dev.sunstone.eval.damage;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.eval.repairs.WeightedSampler;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Ord;

/**
 * Which of a table's rows each world strikes, and what that makes of them.
 *
 * <p>The worlds come in laps of 1 / rate. On each lap, a hash gives every row to one of the lap's
 * worlds. So within a world the rows are struck independently, and over a lap each is struck once,
 * which takes most of the chance out of a mean. All trials of a table strike the same rows.
 */
public final class Strikes {
  public static final Expr WORLD = col("world");

  private static final ColumnType INTEGER = new ColumnType("INTEGER");

  private final Target target;
  private final LabelledTable table;
  private final List<Integer> read;
  private final double rate;
  private final int worlds;

  /**
   * If there are any, only these worlds of one lap are evaluated, since the others strike nothing.
   */
  private final List<Integer> occupied;

  private final Supplier<Relation> struck = Suppliers.memoize(this::strike);
  private final Map<List<Object>, Relation> swaps = new HashMap<>();

  /** Takes the columns that the ports read or the trials strike, and the worlds of each trial. */
  public Strikes(Target target, List<Integer> read, double rate, int worlds) {
    this(target, read, rate, worlds, List.of());
  }

  private Strikes(
      Target target, List<Integer> read, double rate, int worlds, List<Integer> occupied) {
    this.target = target;
    this.table = target.table();
    this.read = read;
    this.rate = rate;
    this.worlds = worlds;
    this.occupied = occupied;
  }

  /** One whole lap, for a table that is small enough. It takes at most a world for each row. */
  public Strikes overEveryRow() {
    Relation places = select(worldOn(lit(0)).as(WORLD)).from(target.rows(List.of()));
    List<Integer> some =
        table
            .engine()
            .list(
                select(WORLD).distinct().from(places).where(WORLD.isNotNull()).orderBy(WORLD),
                row -> row.getInt(1));
    return some.isEmpty() ? this : new Strikes(target, read, rate, some.size(), some);
  }

  /** How many worlds one lap has. */
  public static int lap(double rate) {
    return (int) Math.floor(1 / rate + 1e-9);
  }

  public Target target() {
    return target;
  }

  public LabelledTable table() {
    return table;
  }

  public double rate() {
    return rate;
  }

  /** The worlds of each trial that are evaluated. */
  public int worlds() {
    return worlds;
  }

  /** Those, and the worlds that are known to be as today's. */
  public int allWorlds() {
    return occupied.isEmpty() ? worlds : lap(rate);
  }

  /**
   * The world, from 0, that strikes a row on a lap. It is NULL for the rows that are left over
   * where 1 / rate is not whole.
   */
  Expr worldOn(Expr lap) {
    Expr lot =
        uniform(hash(ID, lit(target.seed() + " " + table.drawSpace().name())), lap.asBigint());
    Expr nth = Op.FLOOR.of(lot.dividedBy(real(rate)));
    Expr world = when(nth.lt(lit(lap(rate))), nth.plus(lap.times(lap(rate))).cast(INTEGER));
    return occupied.isEmpty() || occupied.size() == lap(rate)
        ? world
        : Op.CASE_OF.of(world, each(Ord.zip(occupied), own -> Op.WHEN.of(lit(own.e), lit(own.i))));
  }

  int lapOf(int world) {
    return world / lap(rate);
  }

  /**
   * A query of the struck rows as a trial leaves them: the columns, {@code id} and {@code world}.
   */
  Relation damaged(Trial trial, List<Integer> columns) {
    return damaged(trial, columns, struck.get());
  }

  /**
   * The same for other rows, which have an {@code id} and a {@code world}. One that no longer meets
   * the input's `where` is gone.
   */
  public Relation damaged(Trial trial, List<Integer> columns, Relation rows) {
    if (trial.column().isEmpty() || !trial.movesRows()) {
      return withErrors(trial, columns, rows);
    }
    List<Integer> choosing = table.tests().choosingColumns();
    Exprs carried = cols(new LinkedHashSet<>(columns)).plus(ID, WORLD);
    Function<Expr, Expr> hidden = own -> col("$" + ((Expr.Ref) own).name());
    Relation named =
        select(
                carried.map(own -> own.as(hidden.apply(own))),
                each(choosing, c -> col(c).as(table.table().cell(c))))
            .from(
                withErrors(trial, List.copyOf(new TreeSet<>(Sql.concat(columns, choosing))), rows));
    return select(carried.map(own -> hidden.apply(own).as(own)))
        .from(named.as(table.table().name()))
        .where(table.tests().ofInput().orElseThrow());
  }

  private Relation withErrors(Trial trial, List<Integer> columns, Relation rows) {
    Exprs cells =
        each(columns, c -> (trial.strikes(c) ? value(trial.mishap(), c) : col("r", c)).as(col(c)));
    Select damaged = select(cells, ID.of("r"), WORLD.of("r")).from(rows.as("r"));
    return trial.mishap().equals(Mishap.SWAP)
        ? damaged.leftJoin(
            swapped(trial.column().orElseThrow(), rows).as("s"),
            ID.of("s").eq(hash(ID, WORLD).of("r")))
        : damaged;
  }

  /** Whether the cell of a row {@code r}, once it is scaled, is too large for its type. */
  public Expr overflows(Mishap mishap, int column) {
    OptionalDouble limit = type(column).limit();
    return limit.isEmpty() ? FALSE : abs(product(mishap, column)).ge(real(limit.getAsDouble()));
  }

  private Expr value(Mishap mishap, int column) {
    ColumnType type = type(column);
    Expr cell = col("r", column);
    return switch (mishap.kind()) {
      case SWAP -> when(ID.of("s").isNull(), cell, col("s", "v").restored(type));
      case TYPO -> Op.CONCAT.of(cell, lit("#"));
      case SCALE -> {
        Expr product = product(mishap, column);
        Expr scaled = type.family() == ColumnType.Family.INTEGER ? Op.ROUND.of(product) : product;
        // The database would refuse a value that overflows, and keep the one that it has.
        yield when(overflows(mishap, column), cell, scaled.cast(type));
      }
      // Always NULL, but of the cell's type.
      default -> when(ID.of("r").isNull(), cell);
    };
  }

  private static Expr product(Mishap mishap, int column) {
    return col("r", column).asDouble().times(real(mishap.factor().doubleValue()));
  }

  private Relation strike() {
    int lastLap = lapOf(worlds - 1);
    Expr laps = lastLap == 0 ? lit(0) : Op.EACH_OF.of(lit(0), lit(lastLap));
    Relation byLap = select(cols(read), ID, laps.as("lap")).from(target.rows(read));
    return selectAll(select(cols(read), ID, worldOn(col("lap")).as(WORLD)).from(byLap))
        .where(WORLD.lt(lit(worlds)))
        .kept();
  }

  private Relation swapped(int column, Relation rows) {
    Expr cell = col(column).comparable(type(column));
    Relation cells =
        select(hash(ID, WORLD).as(ID), cell.as("x"), lit(0).as("distribution"))
            .plus(when(ID.isNull(), cell).as("fresh"))
            .from(rows);
    TrueValues values = new TrueValues(cells, marginal(column, cell), false, false, true);
    return swaps.computeIfAbsent(
        List.of(column, rows),
        absent ->
            WeightedSampler.drawOnce(new InputColumn(table, column), values, target.seed()).kept());
  }

  /** The marginal prior weighs the values of a column that is not real by their odds. */
  private Relation marginal(int column, Expr cell) {
    Expr n = col("n");
    Expr odds = n.asDouble().times(real(1e9)).dividedBy(greatest(lit(1), sum(n).over().minus(n)));
    Expr weight = type(column).isReal() ? n : odds.asBigint();
    return select(lit(0).as("distribution"), col("v"), weight.as("weight"))
        .from(
            select(cell.as("v"), count().as(n))
                .from(target.sample())
                .where(target.mayDonate(column))
                .groupBy(cell));
  }

  private ColumnType type(int column) {
    return table.columns().get(column).type();
  }
}
