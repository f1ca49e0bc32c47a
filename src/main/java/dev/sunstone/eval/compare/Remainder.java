package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.eval.compare.Unshared.OBSERVED;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.util.Util;

/**
 * What a partial repair leaves wrong, against the whole one. Counts add up over keys, so only the
 * keys that the partial repair touches are compared again, and its cost follows its own flags.
 */
public final class Remainder implements AutoCloseable {
  private final Engine engine;
  private final Shape wide;
  private final Digest wholeDigest;
  private final List<Counts> today;
  private final Relation whole;

  /**
   * One world after a partial repair.
   *
   * @param changes for some columns, what that adds to the sums of today's errors
   */
  public record Left(Counts counts, Map<Integer, CellErrors> changes) {}

  /**
   * Takes the rows of a batch of whole repairs.
   *
   * @param today the observed result's counts against each of them
   * @param sized the columns whose errors may be asked for
   */
  public Remainder(
      Engine engine, Shape shape, Relation masked, List<Counts> today, List<Integer> sized) {
    this.engine = engine;
    this.wide = shape;
    this.wholeDigest = Digest.of(shape, sized);
    this.today = today;
    this.whole = engine.store(wholeDigest.unshared(new Masks(today.size()), masked));
  }

  /**
   * Each world of a batch that has the same repairs once for each of some checks, with the errors
   * of some columns.
   */
  public List<Left> after(Masks masks, Relation masked, List<Integer> sized) {
    int worlds = masks.references();
    Digest digest = Digest.of(wide, sized);
    Shape shape = digest.shape();
    Relation partial = engine.store(digest.unshared(masks, masked));
    Relation before = wholeAtKeysOf(partial, digest).kept();
    Relation both =
        unionAll(
            select(WORLD.plus(worlds).as(WORLD), OBSERVED, cols(shape.columns().size()))
                .from(before),
            left(shape, before, partial));
    List<Comparison.Wrong> touched =
        Comparison.ofUnshared(
            engine,
            shape,
            sized.stream().map(digest::positionOf).toList(),
            Unshared.listed(both),
            2 * worlds);
    List.of(before, partial).forEach(engine::drop);
    return Util.range(worlds).stream()
        .map(
            i ->
                new Left(
                    replaced(
                        today.get(i % today.size()),
                        touched.get(worlds + i).counts(),
                        touched.get(i).counts()),
                    Maps.toMap(
                        sized,
                        column ->
                            change(
                                touched.get(worlds + i).cells().get(digest.positionOf(column)),
                                touched.get(i).cells().get(digest.positionOf(column))))))
        .toList();
  }

  @Override
  public void close() {
    engine.drop(whole);
  }

  /** The whole repairs' unshared rows under the keys that the partial ones touch, in their form. */
  private Relation wholeAtKeysOf(Relation partial, Digest digest) {
    Shape shape = digest.shape();
    Exprs key = cols(shape.key().stream().filter(i -> !shape.isApproximate(i)).toList());
    // Every digest starts with the same two hashes.
    Exprs cells =
        each(
            Util.range(shape.columns().size()),
            i -> col("w", i < 2 ? i : wholeDigest.items().indexOf(digest.items().get(i))));
    Expr repair = Op.REMAINDER.of(WORLD.of("t").minus(1), lit(today.size())).plus(1);
    return select(WORLD.of("t"), OBSERVED.of("w"), cells.byPosition())
        .from(select(WORLD, key).distinct().from(partial).as("t"))
        .join(whole.as("w"), WORLD.of("w").eq(repair), agree("w", "t", key));
  }

  /** Partial minus whole is observed minus whole, less observed minus partial. */
  private static Relation left(Shape shape, Relation before, Relation partial) {
    Exprs columns = cols(shape.columns().size());
    Exprs same = Exprs.NONE;
    Exprs cells = Exprs.NONE;
    for (int i = 0; i < columns.size(); i++) {
      boolean isFloat = shape.type(i).isFloat();
      same = same.plus(isFloat ? rounded(col(i).asDouble()) : col(i));
      cells = cells.plus(isFloat ? min(col(i)).as(col(i)) : col(i));
    }
    BiFunction<Relation, Integer, Relation> signed =
        (rows, sign) ->
            select(WORLD, when(OBSERVED, lit(sign), lit(-sign)).as("side"), columns).from(rows);
    Expr net = col("net");
    Relation netted =
        select(WORLD, sum(col("side")).asBigint().as(net), cells)
            .from(unionAll(signed.apply(before, 1), signed.apply(partial, -1)))
            .groupBy(WORLD, same);
    Relation repeated =
        select(WORLD, net, columns, Op.EACH_OF.of(lit(1), abs(net)).as("nth"))
            .from(netted)
            .where(net.ne(0));
    return select(WORLD, net.gt(0).as(OBSERVED), columns).from(repeated);
  }

  /** Floats that agree to eleven digits are one value, summed in two orders. */
  private static Exprs rounded(Expr value) {
    Expr isFinite = Op.IS_FINITE.of(value);
    return list(
        when(and(isFinite, value.ne(0)), Op.ROUND.of(Op.LN.of(abs(value)).times(real(1e11)))),
        when(isFinite, Op.SIGN.of(value), value));
  }

  /** The reference is the same, so its rows that are neither different nor missed are similar. */
  private static Counts replaced(Counts all, Counts before, Counts after) {
    double different = all.different() - before.different() + after.different();
    double missed = all.missed() - before.missed() + after.missed();
    return new Counts(
        all.found() + all.missed() - different - missed,
        different,
        missed,
        all.extra() - before.extra() + after.extra());
  }

  /** The reference is the same, and so is its magnitude. */
  private static CellErrors change(CellErrors before, CellErrors after) {
    return new CellErrors(
        after.wrong() - before.wrong(),
        0,
        after.difference() - before.difference(),
        after.excess() - before.excess(),
        0,
        0);
  }
}
