package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.review.Arcs.CLASS;
import static dev.sunstone.review.Arcs.WORLD;
import static dev.sunstone.review.ColumnReview.hasHint;
import static dev.sunstone.review.ColumnReview.hint;
import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.review.Lookup.X;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * What a column's wrong cells should be. The hints are tried in turn, each with the chance that the
 * review gives it. If none is taken, the prior's draw stands, as far as the {@link Tilt} lets it.
 */
public final class Mending {
  /** A class's own cells outweigh the column's once it has this many. */
  private static final double COLUMN_WEIGHT = 2;

  /** Before a review, the chance that what other cells suggest for a wrong one is right. */
  private static final double TRUST_IN_TRACES = 0.85;

  private static final Expr DRAWN = col("drawn");

  /** A position in one list of corrections. Under world 0 are all those of a class. */
  private static final Expr SLOT = col("slot");

  /** How long a world's list is, and how long that of world 0. */
  private static final Expr IN_WORLD = col("slots");

  private static final Expr IN_ALL = col("corrections");

  private final Engine engine;
  private final ColumnType type;
  private final List<Observation> wrong;
  private final int hints;
  private final int traces;
  private final Tilt tilt;
  private final ListMultimap<CellClass, Observation> unexplained;

  Mending(Engine engine, ColumnType type, Suspects suspects, List<Observation> cells, int hints) {
    this.engine = engine;
    this.type = type;
    this.hints = hints;
    this.traces = 1 + suspects.traces().size();
    this.wrong = cells.stream().filter(seen -> seen.isWrong() && seen.cell().isKnown()).toList();
    List<Observation> left =
        wrong.stream().filter(cell -> !cell.hints().contains(Observation.Hint.RIGHT)).toList();
    this.unexplained = Multimaps.index(left, Observation::own);
    List<Double> cuts =
        suspects.sizes().filter(any -> type.isNumeric()).map(Sizes::cuts).orElse(List.of());
    this.tilt = new Tilt(type, cuts, left, suspects.habits().values() <= 8);
  }

  /**
   * A query of the {@code id}, the world and the true value {@code v} of each wrong cell.
   *
   * @param draws given a number of worlds, a query of {@link ColumnReview#cells} in each, with a
   *     value drawn from the prior
   */
  public Relation edits(
      Arcs arcs, IntFunction<Relation> draws, int worlds, long seed, String name) {
    Map<Integer, double[]> drawn = unexplained.isEmpty() ? Map.of() : binCounts(draws);
    List<List<@Nullable String>> slots = new ArrayList<>();
    for (CellClass own : unexplained.keySet()) {
      addSlots(
          slots,
          own,
          0,
          unexplained.get(own).stream().<@Nullable String>map(Observation::truth).toList());
    }
    Select taken =
        arcs.taking(
            engine,
            draws.apply(worlds),
            list(
                each(Util.range(hints), Mending::takes),
                each(Util.range(tilt.bins()), Mending::keeps),
                IN_WORLD,
                IN_ALL),
            (own, world) -> {
              Chance chance = new Chance(seed, name + " mending " + own.number(), world);
              List<Observation> corrected = unexplained.get(own);
              List<Double> numbers = new ArrayList<>();
              Util.range(hints).forEach(hint -> numbers.add(trust(own, hint, chance)));
              Tilt.InWorld bent =
                  tilt.in(corrected, drawn.getOrDefault(own.number(), new double[0]), chance);
              addSlots(slots, own, world, bent.replacements());
              numbers.addAll(bent.kept());
              numbers.addAll(
                  List.of((double) bent.replacements().size(), (double) corrected.size()));
              return numbers;
            });
    return mended(
        taken.where(equal("p", "d", WORLD)),
        Lookup.of(CLASS, Lookup.INTEGER)
            .with(WORLD, Lookup.INTEGER)
            .with(SLOT, Lookup.INTEGER)
            .with(V, type)
            .load(engine, slots));
  }

  /** Gives each wrong cell {@code d} its first hint that is taken, or a correction, or its draw. */
  private Relation mended(Select taken, Relation corrections) {
    List<Integer> all = Util.range(hints);
    Exprs firstTaken =
        each(all, i -> Op.WHEN.of(and(hasHint(i), chance(i).lt(takes(i).of("p"))), lit(i)));
    // A draw that repeats the cell, or a hint that was refused, gives way to any correction.
    Expr isRefused =
        or(each(all, i -> and(hasHint(i), DRAWN.agreesWith(hint(i)))), DRAWN.agreesWith(X));
    Expr isTilted = chance(hints + 1).ge(tilt.byBin(DRAWN, bin -> keeps(bin).of("p")));
    Relation decided =
        taken.withItems(
            new Expr.Star("d"),
            Op.CASE.of(firstTaken).of("d").as("taken"),
            list(IN_WORLD, IN_ALL).of("p"),
            chance(hints).of("d").as("pick"),
            when(isRefused, lit(0), when(isTilted, WORLD)).of("d").as("listed"));
    Expr listed = col("w", "listed");
    Expr slot = Op.FLOOR.of(col("pick").times(when(listed.eq(0), IN_ALL, IN_WORLD))).of("w");
    Expr value =
        Op.CASE.of(
            each(all, i -> Op.WHEN.of(col("taken").eq(i), hint(i))),
            Op.WHEN.of(and(SLOT.of("c").isNotNull(), not(V.of("c").agreesWith(X))), V.of("c")),
            Op.ELSE.of(DRAWN));
    Relation mended =
        select(list(ID, WORLD, X, value.as(V)).of("w"))
            .from(decided.as("w"))
            .leftJoin(
                corrections.as("c"),
                equal("c", "w", CLASS),
                WORLD.of("c").eq(listed),
                SLOT.of("c").eq(slot.cast(Lookup.INTEGER)));
    return select(ID, WORLD, V).from(mended).where(not(V.agreesWith(X)));
  }

  /** The chance that a hint is taken. */
  private static Expr takes(int hint) {
    return col("takes" + hint);
  }

  /** The chance that a draw in a bin stands. */
  private static Expr keeps(int bin) {
    return col("keeps" + bin);
  }

  /** A cell's random number for one decision. The prior's own draws hash the positive numbers. */
  private static Expr chance(int decision) {
    return uniform(ColumnReview.SEED, Op.NEGATE.of(WORLD.times(64).plus(decision)).asBigint());
  }

  private double trust(CellClass own, int hint, Chance chance) {
    List<Observation> offered =
        wrong.stream()
            .filter(
                cell ->
                    cell.hints().get(hint) != Observation.Hint.SILENT
                        && !cell.hints().subList(0, hint).contains(Observation.Hint.RIGHT))
            .toList();
    Predicate<Observation> isRight = cell -> cell.hints().get(hint) == Observation.Hint.RIGHT;
    List<Observation> alike = offered.stream().filter(cell -> cell.own().equals(own)).toList();
    double before = hint < traces ? TRUST_IN_TRACES : 0.5;
    double mean = (offered.stream().filter(isRight).count() + before) / (offered.size() + 1);
    long right = alike.stream().filter(isRight).count();
    return chance.beta(
        COLUMN_WEIGHT * mean + right, COLUMN_WEIGHT * (1 - mean) + alike.size() - right);
  }

  private Map<Integer, double[]> binCounts(IntFunction<Relation> draws) {
    Map<Integer, double[]> counts = new HashMap<>();
    Relation binned = select(CLASS, tilt.byBin(DRAWN, Dsl::lit).as("bin")).from(draws.apply(8));
    engine.list(
        select(CLASS, col("bin"), count().asDouble()).from(binned).groupBy(CLASS, col("bin")),
        row ->
            counts
                    .computeIfAbsent(row.getInt(1), absent -> new double[tilt.bins()])[
                    row.getInt(2)] =
                row.getDouble(3));
    return counts;
  }

  private static void addSlots(
      List<List<@Nullable String>> slots, CellClass own, int world, List<@Nullable String> values) {
    for (int slot = 0; slot < values.size(); slot++) {
      slots.add(
          Arrays.asList(
              Integer.toString(own.number()),
              Integer.toString(world),
              Integer.toString(slot),
              values.get(slot)));
    }
  }
}
