package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.Limit;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.util.Util;

/**
 * A join on the world too, for sides that both have a copy of a row for each world. If the masks
 * were only tested afterwards, k such sides could meet in 62^k ways first.
 *
 * <p>Each row gets two tags, so that one equality finds every pair that may share a world, once.
 * Two rows of one world each meet under their mask, two of several worlds under 0, and the mixed
 * pairs under -1 and -2.
 */
final class WorldJoin {
  /** From the third read of one table on, its copies multiply. */
  private static final int MANY_READS = 3;

  private final Map<TrackedRel, Copies> known = new HashMap<>();

  /**
   * Where a node's rows have their copies from.
   *
   * @param isSpread whether an operator has copied whole groups for each world
   * @param reads how often each flagged table takes part in a row
   */
  private record Copies(boolean isSpread, Multiset<LabelledTable> reads) {}

  boolean paysFor(TrackedRel left, TrackedRel right) {
    Copies one = copies(left);
    Copies other = copies(right);
    return (one.isSpread && other.isSpread)
        || Multisets.intersection(one.reads, other.reads).elementSet().stream()
            .anyMatch(table -> one.reads.count(table) + other.reads.count(table) >= MANY_READS);
  }

  static Block pairs(QueryBuilder query, Block left, Block right) {
    Block one = tagged(query, left, -1, -2);
    Block other = tagged(query, right, -2, -1);
    return one.times(other)
        .filter(Util.last(one.values()).eq(Util.last(other.values())))
        .withFields(Sql.concat(Util.skipLast(one.fields()), Util.skipLast(other.fields())));
  }

  private static Block tagged(QueryBuilder query, Block rows, int ifAlone, int ifShared) {
    Block twice = query.reopen(rows.plus(Op.EACH_OF.of(lit(0), lit(1))));
    Expr mask = query.mask(twice);
    Expr isFirst = Util.last(twice.values()).eq(0);
    Expr isInOneWorld = mask.bitAnd(mask.minus(1)).eq(0);
    Expr tag =
        when(isInOneWorld, when(isFirst, mask, lit(ifAlone)), when(isFirst, lit(0), lit(ifShared)));
    return query.reopen(twice.withFields(Util.skipLast(twice.fields())).plus(tag));
  }

  private Copies copies(TrackedRel node) {
    Copies found = known.get(node);
    if (found == null) {
      found = node.isReached() ? derive(node) : new Copies(false, ImmutableMultiset.of());
      known.put(node, found);
    }
    return found;
  }

  private Copies derive(TrackedRel node) {
    if (node instanceof Scan scan) {
      return new Copies(false, ImmutableMultiset.of(scan.table()));
    }
    if (node instanceof Collapse collapse) {
      return copies(collapse.outer());
    }
    boolean isSpread =
        node instanceof Aggregation
            || node instanceof Windowing
            || node instanceof Limit
            || node instanceof Opaque;
    Multiset<LabelledTable> reads = HashMultiset.create();
    for (TrackedRel child : node.children()) {
      Copies below = copies(child);
      isSpread |= below.isSpread;
      below.reads.forEachEntry(
          (table, count) ->
              reads.setCount(
                  table,
                  node instanceof UnionAll
                      ? Math.max(count, reads.count(table))
                      : Math.min(MANY_READS, count + reads.count(table))));
    }
    return new Copies(isSpread, reads);
  }
}
