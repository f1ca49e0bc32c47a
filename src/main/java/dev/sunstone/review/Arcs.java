package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of each class are wrong in each world. A cell has one place on a circle, and each
 * world takes the next arc, as long as its rate. Where errors are rare, one test then rules out
 * most cells for all worlds.
 */
public final class Arcs {
  static final Expr CLASS = col("class");
  static final Expr WORLD = col("world");

  /** A cell's place on the circle. */
  static final Expr LOT = col("lot");

  private static final Expr START = col("start");
  private static final Expr RATE = col("rate");

  /** Below this no table has a cell to take, and PostgreSQL refuses the smallest doubles. */
  private static final double NEGLIGIBLE = 1e-15;

  private final List<Arc> arcs = new ArrayList<>();

  /** For each class, a branch of a CASE that gives where its last arc ends. */
  private final List<Expr> ends = new ArrayList<>();

  private record Arc(CellClass own, int world, double start, double rate) {}

  Arcs(Map<CellClass, Tally> tallies, List<ErrorRates.InWorld> worlds, long seed, String name) {
    tallies.forEach(
        (own, tally) -> {
          double start = 0;
          for (int world = 1; world <= worlds.size(); world++) {
            Chance chance = new Chance(seed, name + " rate " + own.number(), world);
            double rate = worlds.get(world - 1).rate(tally, chance);
            if (rate >= NEGLIGIBLE) {
              arcs.add(new Arc(own, world, start % 1, rate));
              start += rate;
            }
          }
          ends.add(Op.WHEN.of(lit(own.number()), real(start)));
        });
  }

  /** Whether some world may take the cell with this {@link #CLASS} and {@link #LOT}. */
  Expr mayCover() {
    return LOT.lt(Op.CASE_OF.of(CLASS, list(ends)));
  }

  /**
   * Joins the cells {@code d} to the arcs {@code p} that take them. An arc has its {@link #WORLD},
   * and {@code more} numbers under these names.
   */
  Select taking(
      Engine engine,
      Relation cells,
      Exprs names,
      BiFunction<CellClass, Integer, List<Double>> more) {
    Lookup columns = Lookup.of(CLASS, Lookup.INTEGER).with(WORLD, Lookup.INTEGER);
    for (Expr name : list(START, RATE, names)) {
      columns = columns.with(name, ColumnType.DOUBLE);
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Arc arc : arcs) {
      List<Number> row = new ArrayList<>(List.of(arc.own.number(), arc.world, arc.start, arc.rate));
      more.apply(arc.own, arc.world).forEach(number -> row.add(number < NEGLIGIBLE ? 0 : number));
      rows.add(new ArrayList<>(Sql.map(row, Object::toString)));
    }
    Expr offset = LOT.of("d").minus(START.of("p"));
    // Without the mark, PostgreSQL would cast an arc's numbers again for each cell.
    return select()
        .from(cells.as("d"))
        .join(columns.load(engine, rows).once().as("p"), equal("p", "d", CLASS))
        .where(offset.minus(Op.FLOOR.of(offset)).lt(RATE.of("p")));
  }
}
