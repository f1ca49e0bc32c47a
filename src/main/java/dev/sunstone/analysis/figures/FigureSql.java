package dev.sunstone.analysis.figures;

import static dev.sunstone.analysis.figures.Ranges.EXPECTED;
import static dev.sunstone.analysis.figures.Ranges.HIGH;
import static dev.sunstone.analysis.figures.Ranges.LOW;
import static dev.sunstone.analysis.figures.Ranges.PLACE;
import static dev.sunstone.analysis.figures.Ranges.VALUE;
import static dev.sunstone.analysis.figures.Ranges.WEIGHT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * The SQL of a port's figures. A value counts once for each world that has it, and only the keys
 * that some world changes are looked at closely.
 *
 * <p>It reads relations of the port's columns by position, a mask {@code m}, and {@link #WANTED} as
 * 1 or 0.
 */
final class FigureSql {
  static final Expr WANTED = col("wanted");
  static final Expr OBSERVED_BIT = MASK.bitAnd(lit(1));

  /** Stands in for an empty key, so that there is always something to group by. */
  private static final Expr WHOLE = col("whole");

  private static final Expr PRESENT = col("present");
  private static final Expr ABSENT = col("absent");
  private static final Expr LACKING = col("lacking");
  private static final Expr REPEATS = col("repeats");
  private static final Expr IS_OBSERVED = col("is_observed");
  private static final Expr IS_CHANGED = col("is_changed");
  private static final Expr TODAY = col("today");
  private static final Expr CHANCE = col("chance");

  private final EstimatedPort port;
  private final Engine engine;
  private final Shape shape;
  private final List<Integer> columns;
  private final int worlds;
  private final Exprs key;
  private final Exprs cells;

  /**
   * What one batch changes.
   *
   * @param keys for each key that it changes, in how many worlds that and its observed row are
   *     {@code absent} and {@code lacking}
   * @param others the rows that are not observed, each with the number of its worlds as {@code
   *     weight}
   */
  record Changes(Relation keys, Relation others) {}

  FigureSql(EstimatedPort port, List<Integer> columns) {
    this.port = port;
    this.engine = port.run().engine();
    this.shape = port.shape();
    this.columns = columns;
    this.worlds = port.samplers().count();
    this.key = shape.key().isEmpty() ? list(WHOLE) : cols(shape.key());
    this.cells = key.plus(cols(columns));
  }

  /** They are stored now, since a batch's rows do not last. */
  Changes changes(Batch batch, Relation relation) {
    Relation rows = keyed(relation);
    Expr repairs = Op.SHIFT_RIGHT.of(MASK, lit(1));
    Expr bits = Op.BIT_COUNT.of(repairs);
    Expr present = Op.BIT_COUNT.of(bitOr(repairs));
    Expr all = lit(batch.count());
    Relation changing =
        select(lit(1))
            .from(rows.as("t"))
            .where(MASK.of("t").ne(batch.masks().full()), agree("t", "r", key));
    Relation keys =
        select(
                key,
                present.as(PRESENT),
                all.minus(present).as(ABSENT),
                sum(when(OBSERVED_BIT.eq(1), all.minus(bits), lit(0))).as(LACKING),
                sum(bits).minus(present).as(REPEATS),
                max(OBSERVED_BIT).as(IS_OBSERVED),
                max(WANTED).as(WANTED))
            .from(rows.as("r"))
            .where(exists(changing))
            .groupBy(key);
    return new Changes(
        engine.store(keys),
        engine.store(select(cells, bits.as(WEIGHT)).from(rows).where(OBSERVED_BIT.eq(0))));
  }

  /**
   * A query of the key as text, the number of the column, the fields of a figure, and how often a
   * repair repeats the key.
   */
  Select figures(Relation relation, List<Changes> changes) {
    Relation observed = keyed(relation).where(OBSERVED_BIT.eq(1));
    Relation changed =
        select(
                key,
                list(PRESENT, ABSENT, LACKING, REPEATS).map(number -> sum(number).as(number)),
                list(IS_OBSERVED, WANTED).map(mark -> max(mark).as(mark)))
            .from(unionAll(Sql.map(changes, Changes::keys)))
            .groupBy(key);
    Relation staying =
        select(cells.of("o"), lit(worlds).minus(LACKING.of("k")).as(WEIGHT))
            .from(observed.as("o"))
            .join(changed.as("k"), agree("o", "k", key));
    Relation values =
        select(key, WORLD.as(PLACE), atPlace(port::finite).as(VALUE), WEIGHT)
            .from(unionAll(Sql.concat(Sql.map(changes, Changes::others), List.of(staying))))
            .join(places());
    Expr isKnown =
        and(lit(port.measurement().doubts().isEmpty()), not(inPlaces(port.unknown()::has)));
    BinaryOperator<Expr> field =
        (sampled, unchanged) ->
            when(isKnown.of("h"), when(IS_CHANGED.of("h"), sampled.of("s"), unchanged));
    Ranges ranges = new Ranges(key, inPlaces(column -> lit(port.isBounded(column))));
    Expr end = worlds < Interval.FEWEST_WORLDS ? NULL.asDouble() : TODAY.of("h");
    Select listed =
        select(
                new Expr.Star("h"),
                field.apply(EXPECTED, TODAY.of("h")).as(EXPECTED),
                field.apply(Ranges.lowBeside(TODAY.of("h")), end).as(LOW),
                field.apply(Ranges.highBeside(TODAY.of("h")), end).as(HIGH))
            .from(heads(observed, changed).as("h"))
            .leftJoin(ranges.of(values).as("s"), equal("s", "h", PLACE), agree("h", "s", key));
    return select(
            each(shape.key(), column -> col(column).asText().as("shown" + column)),
            list(PLACE, col("observed"), EXPECTED, LOW, HIGH, CHANCE, col("is_present"), REPEATS))
        .from(port.unknown().joinedTo(listed, "h"))
        .orderBy(
            beyondNoise(orZero(TODAY).minus(CHANCE.times(orZero(EXPECTED)))).desc(),
            beyondNoise(orZero(HIGH.minus(LOW))).desc(),
            key.map(Op.NULLS_LAST::of),
            PLACE);
  }

  /** Whether the column at a row's place meets its condition. */
  private Expr inPlaces(Function<Integer, Expr> condition) {
    return or(each(Ord.zip(columns), own -> and(PLACE.eq(own.i), condition.apply(own.e))));
  }

  /**
   * One row for each figure that is wanted, with its value today and the chance that its row
   * exists.
   */
  private Relation heads(Relation observed, Relation changed) {
    Expr all = lit(worlds).asDouble();
    Relation found =
        select(
                new Expr.Star("o"),
                PRESENT.of("k").isNotNull().as(IS_CHANGED),
                all.minus(orZero(ABSENT.of("k")).asDouble()).dividedBy(all).as(CHANCE),
                orZero(REPEATS.of("k")).as(REPEATS))
            .from(observed.as("o"))
            .leftJoin(changed.as("k"), agree("o", "k", key))
            .where(WANTED.of("o").eq(1));
    Select head = select(key, WORLD.as(PLACE), REPEATS);
    return unionAll(
        head.plus(
                atPlace(column -> col(column).asText()).as("observed"),
                atPlace(port::finite).as(TODAY),
                IS_CHANGED,
                CHANCE,
                TRUE.as("is_present"))
            .from(found)
            .join(places()),
        head.plus(
                NULL.asText().as("observed"),
                NULL.asDouble().as(TODAY),
                TRUE.as(IS_CHANGED),
                PRESENT.asDouble().dividedBy(all).as(CHANCE),
                FALSE.as("is_present"))
            .from(changed)
            .join(places())
            .where(IS_OBSERVED.eq(0), WANTED.eq(1)));
  }

  private static Expr beyondNoise(Expr difference) {
    Expr noise = real(Tolerance.FLOAT_NOISE).times(abs(orZero(TODAY)));
    return when(abs(difference).gt(noise), abs(difference), lit(0));
  }

  private static Expr orZero(Expr number) {
    return coalesce(number, lit(0));
  }

  private static Select keyed(Relation rows) {
    return selectAll(rows).plus(lit(0).as(WHOLE));
  }

  /** Repeats a row for each column, whose number it calls {@code world}. */
  private Relation places() {
    return Masks.numbers(0, columns.size() - 1);
  }

  private Expr atPlace(Function<Integer, Expr> cell) {
    return Op.CASE.of(
        each(
            Util.range(columns.size()),
            place -> Op.WHEN.of(WORLD.eq(place), cell.apply(columns.get(place)))));
  }
}
