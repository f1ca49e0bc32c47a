package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.eval.compare.Unshared.OBSERVED;
import static dev.sunstone.eval.compare.Unshared.WORLDS;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Queries that pair {@link Unshared} observed rows with reference rows. A pair has its {@code
 * world}, the counts {@link #OURS} and {@link #THEIRS}, each side's cells as {@link #observed} and
 * {@link #reference}, and {@link #MARKED}.
 */
final class Pairing {
  /** How many observed rows a pair stands for. */
  static final Expr OURS = col("o");

  /** How many of the reference's rows it stands for. */
  static final Expr THEIRS = col("r");

  /** How many rows of each side found a partner. */
  static final Expr MATCHED = col("matched");

  static final Expr MARKED = col("marked");

  private static final Expr CROWDED = col("crowded");
  private static final Expr RIVALS = col("rivals");
  private static final int OWN_COLUMNS = 20;

  private final Dialect dialect;
  private final Shape shape;
  private final boolean isObservedRight;
  private final List<Integer> all;
  private final List<Integer> exactKey;
  private final List<Integer> approximateKey;
  private final List<Integer> compared;

  /** Whether both sides' cells would overfill a select list, so that each pair goes in an array. */
  private final boolean isWide;

  /** With {@code isObservedRight}, a tolerance is a share of the observed value. */
  Pairing(Dialect dialect, Shape shape, boolean isObservedRight) {
    this.isObservedRight = isObservedRight;
    this.dialect = dialect;
    this.shape = shape;
    this.isWide = 2 * shape.columns().size() + OWN_COLUMNS > dialect.mostColumns();
    this.all = Util.range(shape.columns().size());
    this.exactKey = shape.key().stream().filter(i -> !shape.isApproximate(i)).toList();
    this.approximateKey = shape.key().stream().filter(shape::isApproximate).toList();
    this.compared = all.stream().filter(i -> !exactKey.contains(i)).toList();
  }

  Expr observed(int column) {
    return isPacked(column) ? Op.ELEMENT.of(col("p" + column), lit(1)) : col("o" + column);
  }

  Expr reference(int column) {
    return isPacked(column) ? Op.ELEMENT.of(col("p" + column), lit(2)) : col("r" + column);
  }

  Expr same(List<Integer> columns) {
    return and(
        each(
            columns,
            i ->
                isObservedRight
                    ? shape.same(i, reference(i), observed(i))
                    : shape.same(i, observed(i), reference(i))));
  }

  /** The pairs with {@link #MATCHED}. */
  Relation withMatched(Relation pairs) {
    return select(STAR, when(same(approximateKey), least(OURS, THEIRS), lit(0)).as(MATCHED))
        .from(pairs);
  }

  /** Settles nearly every key. It marks a crowded one, and counts none of its rows. */
  Relation byKey(Unshared rows) {
    return byKey(rows, compared);
  }

  Relation withinCrowdedKeys(Unshared rows) {
    Relation crowded =
        select(lit(1))
            .from(keys(rows, List.of()).as("k"))
            .where(CROWDED.of("k"), agree("u", "k", key(rows)));
    return oneByOne(selectAll(rows.inWorlds().as("u")).where(exists(crowded)));
  }

  /** All the pairs, with all their cells. */
  Relation everyPair(Unshared rows) {
    // A row for each world costs more to store than to make twice.
    Unshared twice = new Unshared(rows.masked(), rows.inWorlds().view(), rows.parts());
    return compared.isEmpty()
        ? byKey(rows, all)
        : unionAll(byKey(twice, all), withinCrowdedKeys(twice));
  }

  private Relation byKey(Unshared rows, List<Integer> carried) {
    if (compared.isEmpty()) {
      return pairs(grouped(rows.inWorlds(), cols(exactKey), carried), FALSE, OURS, THEIRS, carried);
    }
    Expr isObserved = OBSERVED.of("u");
    Expr isCrowded = CROWDED.of("k");
    Expr isLacking = col("k", "lacking").bitAnd(BIT.of("u")).ne(0);
    Select pairs =
        select(
                WORLD.of("u"),
                isCrowded.as(MARKED),
                oneIf(and(not(isCrowded), or(isObserved, isLacking))).as(OURS),
                when(or(isCrowded, isObserved), lit(0), lit(1)).as(THEIRS),
                sides(
                    carried,
                    i -> when(isObserved, col("u", i), col("k", "o" + i)),
                    i -> col("u", i)))
            .from(rows.inWorlds().as("u"))
            .join(keys(rows, carried).as("k"), agree("u", "k", key(rows)))
            .where(or(not(isObserved), col("k", "offering").bitAnd(BIT.of("u")).eq(0)));
    // The database must pack the cells before it sorts or hashes the pairs.
    return isWide ? pairs.offset(0) : pairs;
  }

  /**
   * For each key, its observed row, the worlds {@code lacking} that, and those {@code offering}
   * another. It is {@code crowded} if a world may have a choice of pairs.
   */
  private Relation keys(Unshared rows, List<Integer> carried) {
    Expr offering = bitOr(when(not(OBSERVED), WORLDS));
    Expr offers = sum(when(not(OBSERVED), Op.BIT_COUNT.of(WORLDS)));
    Expr ours = countIf(OBSERVED);
    return select(
            key(rows),
            bitOr(when(OBSERVED, WORLDS)).as("lacking"),
            offering.as("offering"),
            and(ours.gt(0), offering.ne(0), or(ours.gt(1), offers.gt(Op.BIT_COUNT.of(offering))))
                .as(CROWDED),
            each(carried, i -> cellWhere(i, OBSERVED).as("o" + i)))
        .from(rows.masked())
        .groupBy(key(rows));
  }

  private Exprs key(Unshared rows) {
    return cols(exactKey).plus(rows.parts());
  }

  /**
   * Pairs rows in rounds: equal rows, then rows that are close, then whatever is left in the order
   * of its cells. It marks a pair of the second round that had rivals and failed.
   */
  private Relation oneByOne(Relation rows) {
    List<Integer> approximate = all.stream().filter(shape::isApproximate).toList();
    List<Integer> exact = all.stream().filter(i -> !shape.isApproximate(i)).toList();
    Expr isSettled = and(OURS.eq(THEIRS), same(all));
    List<Relation> results = new ArrayList<>();
    Relation last = round(rows, all, List.of());
    results.add(pairs(last, FALSE, lit(1), lit(1), all).where(isSettled));
    if (!approximate.isEmpty()) {
      last = round(unpaired(last, isSettled), exact, approximate);
      results.add(pairs(last, FALSE, lit(1), lit(1), all).where(isSettled));
      results.add(
          pairs(last, TRUE, lit(0), lit(0), all)
              .where(OURS.eq(THEIRS), RIVALS.gt(2), not(same(all))));
    }
    results.add(
        pairs(
            round(unpaired(last, isSettled), exactKey, approximateKey), FALSE, OURS, THEIRS, all));
    return unionAll(results);
  }

  private Select pairs(
      Relation grouped, Expr marked, Expr ours, Expr theirs, List<Integer> carried) {
    Stream<String> cells =
        carried.stream()
            .flatMap(i -> isPacked(i) ? Stream.of("p" + i) : Stream.of("o" + i, "r" + i));
    return select(
            WORLD,
            marked.as(MARKED),
            ours.as(OURS),
            theirs.as(THEIRS),
            each(cells.toList(), Dsl::col))
        .from(grouped);
  }

  /** Pairs by rank among rows that agree on some columns, and lie in one cluster on others. */
  private Relation round(Relation rows, List<Integer> agreeing, List<Integer> clustering) {
    Exprs partition = cols(agreeing).plus(WORLD);
    Relation clustered = rows;
    for (int column : clustering) {
      Expr cell = col(column);
      Expr before = col("before" + column);
      Expr cluster = col("cluster" + column);
      Exprs inOrder = partitionBy(partition).plus(orderBy(cell));
      // A cluster ends at a gap that no two close values can straddle.
      Expr isGap = not(or(shape.same(column, before, cell), shape.same(column, cell, before)));
      clustered =
          select(STAR, countIf(isGap).over(inOrder).as(cluster))
              .from(select(STAR, Op.LAG.of(cell).over(inOrder).as(before)).from(clustered));
      partition = partition.plus(cluster);
    }
    Relation ranked =
        select(
                STAR,
                rowNumber(partitionBy(partition, OBSERVED), orderBy(cols(all))).as("place"),
                count().over(partitionBy(partition)).as(RIVALS))
            .from(clustered);
    Exprs keys = list(partition.stream().filter(key -> !key.equals(WORLD)).toList());
    if (keys.size() + all.size() * (isWide ? 1 : 2) + OWN_COLUMNS > dialect.mostColumns()) {
      ranked = select(STAR, Op.DENSE_RANK.of().over(orderBy(partition)).as("part")).from(ranked);
      keys = cols("part");
    }
    return grouped(ranked, keys.plus(col("place"), RIVALS), all);
  }

  /** The rows of the pairs that are not settled, each by itself again. */
  private Relation unpaired(Relation pairs, Expr isSettled) {
    Select unsettled = select().from(pairs).where(not(isSettled));
    return unionAll(
        unsettled
            .withItems(WORLD, TRUE.as(OBSERVED), each(all, this::observed).byPosition())
            .where(OURS.eq(1)),
        unsettled
            .withItems(WORLD, FALSE.as(OBSERVED), each(all, this::reference).byPosition())
            .where(THEIRS.eq(1)));
  }

  private Relation grouped(Relation rows, Exprs keys, List<Integer> carried) {
    return select(
            keys,
            WORLD,
            countIf(OBSERVED).as(OURS),
            countIf(not(OBSERVED)).as(THEIRS),
            sides(carried, i -> cellWhere(i, OBSERVED), i -> cellWhere(i, not(OBSERVED))))
        .from(rows)
        .groupBy(keys, WORLD);
  }

  private Expr cellWhere(int column, Expr isOfSide) {
    return Op.VALUE_WHERE.typed(shape.type(column), col(column), isOfSide);
  }

  /** Both sides' cells, named as {@link #observed} and {@link #reference} read them. */
  private Exprs sides(List<Integer> columns, IntFunction<Expr> ours, IntFunction<Expr> theirs) {
    List<Expr> items = new ArrayList<>();
    for (int i : columns) {
      items.addAll(
          isPacked(i)
              ? list(Op.ARRAY.of(ours.apply(i), theirs.apply(i)).as("p" + i))
              : list(ours.apply(i).as("o" + i), theirs.apply(i).as("r" + i)));
    }
    return list(items);
  }

  /** A type of another family may itself be an array, and arrays do not nest. */
  private boolean isPacked(int column) {
    return isWide && shape.type(column).family() != ColumnType.Family.OTHER;
  }
}
