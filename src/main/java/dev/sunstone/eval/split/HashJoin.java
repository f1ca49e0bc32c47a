package dev.sunstone.eval.split;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.Equality;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Yields the pairs of a cross product that the filter above it could keep. It leaves out a pair
 * only if an equality fails on untracked cells, for then it fails in every world.
 */
final class HashJoin {
  private final List<JoinKey> sure = new ArrayList<>();
  private final List<JoinKey> doubtful = new ArrayList<>();
  private final boolean holdsRight;
  private final Budget budget;
  private final Map<Object, Bucket> buckets = new HashMap<>();

  /** The held tuples that agree on the keys which no flag reaches. */
  private static final class Bucket {
    final List<Tuple> all = new ArrayList<>(1);
    @Nullable ListMultimap<Object, Tuple> byDoubtfulKeys;
    List<Tuple> tracked = List.of();
  }

  /** Joins on the equalities of a condition over the product, holding one side in memory. */
  HashJoin(
      CrossProduct product,
      RexNode condition,
      List<Slot> slots,
      boolean holdsRight,
      Budget budget) {
    this.holdsRight = holdsRight;
    this.budget = budget;
    for (Equality equality : Equality.across(condition, product.input().width())) {
      boolean flagged =
          product.attributes().get(equality.first()).flagged()
              || product.attributes().get(equality.second()).flagged();
      JoinKey.of(equality, slots)
          .ifPresent(
              key -> {
                key.left().ask(Slot.Need.ALL_ROWS);
                key.right().ask(Slot.Need.ALL_ROWS);
                (flagged ? doubtful : sure).add(key);
              });
    }
  }

  void hold(List<Tuple> tuples) {
    budget.hold(tuples.size());
    for (Tuple tuple : tuples) {
      Object key = key(sure, tuple, holdsRight);
      if (key != null) {
        add(buckets.computeIfAbsent(key, absent -> new Bucket()), tuple);
      }
    }
  }

  /** The held tuples that may match one of the other side. */
  List<Tuple> candidates(Tuple probe) {
    Bucket bucket = buckets.get(key(sure, probe, !holdsRight));
    List<Tuple> found = bucket == null ? List.of() : bucket.all;
    if (bucket != null && !doubtful.isEmpty() && !tracksKey(probe, !holdsRight)) {
      found = new ArrayList<>(bucket.tracked);
      Object key = key(doubtful, probe, !holdsRight);
      if (key != null && bucket.byDoubtfulKeys != null) {
        found.addAll(bucket.byDoubtfulKeys.get(key));
      }
    }
    budget.pair(found.size());
    return found;
  }

  void probe(List<Tuple> tuples, Consumer<List<Tuple>> sink) {
    List<Tuple> pairs = new ArrayList<>();
    for (Tuple probe : tuples) {
      for (Tuple held : candidates(probe)) {
        Tuple pair = CrossProductTransform.pair(probe, held);
        if (pair != null) {
          pairs.add(pair);
        }
        if (pairs.size() == Flow.BATCH) {
          sink.accept(pairs);
          pairs = new ArrayList<>();
        }
      }
    }
    sink.accept(pairs);
  }

  private void add(Bucket bucket, Tuple tuple) {
    bucket.all.add(tuple);
    if (doubtful.isEmpty()) {
      return;
    }
    if (bucket.byDoubtfulKeys == null) {
      bucket.byDoubtfulKeys = ArrayListMultimap.create();
      bucket.tracked = new ArrayList<>();
    }
    Object key = key(doubtful, tuple, holdsRight);
    if (tracksKey(tuple, holdsRight)) {
      bucket.tracked.add(tuple);
    } else if (key != null) {
      bucket.byDoubtfulKeys.put(key, tuple);
    }
  }

  private boolean tracksKey(Tuple tuple, boolean isRight) {
    return doubtful.stream().anyMatch(key -> tuple.tracks(isRight ? key.right() : key.left()));
  }

  private static @Nullable Object key(List<JoinKey> keys, Tuple tuple, boolean isRight) {
    if (keys.size() == 1) {
      return keys.get(0).of(tuple.value(isRight ? keys.get(0).right() : keys.get(0).left()));
    }
    List<@Nullable Object> parts = new ArrayList<>(keys.size());
    keys.forEach(key -> parts.add(key.of(tuple.value(isRight ? key.right() : key.left()))));
    return parts.contains(null) ? null : parts;
  }
}
