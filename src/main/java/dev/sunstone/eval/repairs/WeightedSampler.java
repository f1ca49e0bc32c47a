package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * The tables from which some flagged cells' values are drawn.
 *
 * <p>Each distribution's weights lie end to end on a line, and a draw is a position on it that
 * skips the cell's own value. The line is cut into as many buckets as it has values, so that a hash
 * join finds the value at a position. The heaviest value comes last and gets no more than two
 * buckets, or it would crowd all the others into one.
 */
public final class WeightedSampler {
  static final Expr DISTRIBUTION = col("distribution");

  private static final Expr VALUE = col("v");
  private static final Expr WEIGHT = col("weight");
  private static final Expr START = col("start");
  private static final Expr SPAN = col("span");
  private static final Expr KINDS = col("kinds");
  private static final Expr TOTAL = col("total");
  private static final List<String> LINE_TERMS = List.of("distribution", "span", "kinds", "others");
  private static final List<String> OWN_TERMS = List.of("own_start", "own_weight", "fresh");

  private final int number;
  private final Relation buckets;

  /** The terms of each cell's draws, unless all cells have the same. */
  private final Optional<Relation> perCell;

  /** The terms that all cells have. */
  private final Map<String, Expr> constants;

  private final boolean skipsOwn;
  private final boolean hasFresh;
  private final boolean keepsJoinOrder;

  /** Takes a number that tells it from the other samplers of a SELECT. */
  WeightedSampler(Engine engine, TrueValues values, int number) {
    this.number = number;
    keepsJoinOrder = engine.dialect().has(Dialect.Capability.PLANS_BY_TABLES);
    skipsOwn = values.mayHoldOwn() && !values.areAlike();
    hasFresh = values.hasFresh();
    Relation line = values.areAlike() ? line(values) : line(values).kept();
    Expr stop = START.plus(WEIGHT);
    buckets =
        select(
                Op.EACH_OF
                    .of(bucket(START, SPAN, KINDS), bucket(stop.minus(1), SPAN, KINDS))
                    .as("bucket"),
                START,
                stop.as("stop"),
                VALUE,
                values.areAlike() ? list(SPAN, KINDS, TOTAL) : DISTRIBUTION)
            .from(line)
            .kept();
    perCell = values.areAlike() ? Optional.empty() : Optional.of(ownTerms(values, line).kept());
    constants = values.areAlike() ? sharedTerms(engine, buckets) : Map.of();
  }

  /** A query of one value {@code v} for each {@code id} of the cells that have another to take. */
  public static Select drawOnce(InputColumn column, TrueValues values, long seed) {
    WeightedSampler sampler = new WeightedSampler(column.table().engine(), values, 0);
    Exprs terms = sampler.terms(seedOf(column.table(), column.position(), seed).of("r"));
    Select cells = select(terms, ID.of("r")).from(values.cells().as("r"));
    return inEachWorld(List.of(sampler), cells, new Batch(0, 1))
        .withItems(ID, sampler.value().as(VALUE))
        .where(sampler.term("others").gt(0));
  }

  /** The number from which all of a cell's draws are made, over its row's {@code id}. */
  static Expr seedOf(LabelledTable table, int column, long seed) {
    return hash(ID, lit(seed + " " + table.drawName(column)));
  }

  /**
   * A FROM clause with each row in each {@code world}, on which {@link #value} can be read. With
   * one sampler, every row must draw.
   *
   * @param rows selects from {@code r} what is to be carried, with each sampler's {@link #terms}
   */
  static Select inEachWorld(List<WeightedSampler> draws, Select rows, Batch batch) {
    JoinRelType type = joinsInner(draws) ? JoinRelType.INNER : JoinRelType.LEFT;
    Select withTerms = rows;
    for (WeightedSampler sampler : draws) {
      if (sampler.perCell.isPresent()) {
        String alias = sampler.named("t");
        withTerms = withTerms.join(type, sampler.perCell.get().as(alias), equal(alias, "r", ID));
      }
    }
    // PostgreSQL would paste a seed into each use of a position, and that into each of its own.
    UnaryOperator<Select> once = own -> draws.get(0).keepsJoinOrder ? own.offset(0) : own;
    // Unnesting lets a join above filter the rows before they are drawn for. But DuckDB does not
    // expect it to add any, and would hash the draws in place of a long line of strata.
    Relation byWorld =
        draws.stream().allMatch(sampler -> sampler.perCell.isEmpty())
            ? select(
                    rows.items().map(Expr::column),
                    Op.EACH_OF.of(lit(1), lit(batch.count())).as(WORLD))
                .from(rows)
            : selectAll(once.apply(withTerms)).join(Masks.numbers(1, batch.count()));
    Exprs positions = each(draws, sampler -> sampler.position(WORLD.plus(batch.skipped())));
    Select drawn = select().from(once.apply(select(STAR, positions).from(byWorld)).as("d"));
    for (WeightedSampler sampler : draws) {
      drawn = drawn.join(type, sampler.buckets.as(sampler.named("v")), sampler.holdsPosition());
    }
    return drawn;
  }

  /**
   * Through an inner join, a filter on the drawn value reaches the line, and shortens it. But with
   * no statistics, PostgreSQL would take that join first.
   */
  static boolean joinsInner(List<WeightedSampler> draws) {
    return draws.size() == 1 && !draws.get(0).hasFresh && !draws.get(0).keepsJoinOrder;
  }

  /**
   * What a row must carry for its draws, once for all its worlds. With a NULL seed, it draws
   * nothing.
   */
  Exprs terms(Expr seed) {
    List<String> joined = skipsOwn ? Sql.concat(LINE_TERMS, OWN_TERMS) : LINE_TERMS;
    return list(
        seed.as(named("seed")),
        onlyIf(perCell.isPresent(), each(joined, term -> col(named("t"), term).as(named(term)))));
  }

  /** The value that was drawn, in its comparable form. */
  Expr value() {
    return coalesce(onlyIf(hasFresh, term("fresh")), VALUE.of(named("v")));
  }

  /** The position that a row draws in a world, or NULL if there is nothing to draw. */
  private Expr position(Expr world) {
    Expr amongOthers =
        Op.FLOOR.of(uniform(term("seed"), world.asBigint()).times(term("others"))).asBigint();
    Expr position =
        skipsOwn
            ? when(
                amongOthers.ge(term("own_start")),
                amongOthers.plus(term("own_weight")),
                amongOthers)
            : amongOthers;
    return when(term("seed").isNotNull(), position).as(named("position"));
  }

  /** Whether a row of the buckets has the value at the drawn position. */
  private Exprs holdsPosition() {
    String alias = named("v");
    Expr position = term("position");
    return list(
        col(alias, "bucket").eq(bucket(position, term("span"), term("kinds"))),
        // With AND between its two ends, the range makes DuckDB expect many matches, and misplan
        // the joins above.
        START.of(alias).le(position).eq(position.lt(col(alias, "stop"))),
        onlyIf(perCell.isPresent(), DISTRIBUTION.of(alias).eq(term("distribution"))));
  }

  /**
   * Each value with its {@code start}. Its distribution has so many {@code kinds} of value, a
   * {@code total} weight, and buckets of one {@code span}.
   */
  private static Relation line(TrueValues values) {
    Exprs line = partitionBy(DISTRIBUTION);
    Expr kinds = count().over(line);
    Expr total = sum(WEIGHT).over(line);
    Expr withoutHeaviest = total.minus(max(WEIGHT).over(line)).asBigint();
    return select(
            DISTRIBUTION,
            VALUE,
            WEIGHT,
            kinds.as(KINDS),
            total.asBigint().as(TOTAL),
            Op.WHOLE_DIVISION.of(withoutHeaviest, kinds).plus(1).as(SPAN),
            sum(WEIGHT)
                .over(line, orderBy(WEIGHT, VALUE), ROWS_SO_FAR)
                .minus(WEIGHT)
                .asBigint()
                .as(START))
        .from(values.weights());
  }

  /** Numbers where it is cheap to read them first, and else sub-queries. */
  private static Map<String, Expr> sharedTerms(Engine engine, Relation buckets) {
    Select first = select(SPAN, KINDS, TOTAL).from(buckets).limit(1);
    Exprs terms =
        engine.keepsRows()
            ? engine.one(
                first, row -> list(lit(row.getLong(1)), lit(row.getLong(2)), lit(row.getLong(3))))
            : first.items().map(term -> scalar(first.withItems(term)));
    return Map.of("span", terms.get(0), "kinds", terms.get(1), "others", terms.get(2));
  }

  /** A cell's {@code others} are the weight of the values that it may take. */
  private static Relation ownTerms(TrueValues values, Relation line) {
    return select(
            list(ID, col("fresh"), DISTRIBUTION).of("c"),
            list(SPAN, KINDS).of("l"),
            TOTAL.of("l").minus(coalesce(WEIGHT.of("own"), lit(0))).as("others"),
            START.of("own").as("own_start"),
            WEIGHT.of("own").as("own_weight"))
        .from(values.cells().as("c"))
        .leftJoin(selectAll(line).where(START.eq(0)).as("l"), equal("l", "c", DISTRIBUTION))
        .leftJoin(
            line.as("own"),
            equal("own", "c", DISTRIBUTION),
            values.mayHoldOwn() ? VALUE.of("own").agreesWith(col("c", "x")) : FALSE);
  }

  private Expr term(String name) {
    return constants.getOrDefault(name, col(named(name)));
  }

  /** Several columns are drawn in one SELECT, so each has names of its own. */
  private String named(String term) {
    return term + number;
  }

  private static Expr bucket(Expr position, Expr span, Expr kinds) {
    Expr bucket = Op.WHOLE_DIVISION.of(position, span);
    // LEAST would turn a NULL position into a bucket.
    return when(bucket.gt(kinds), kinds, bucket);
  }
}
