package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;

/**
 * Aggregates by group and mask, after {@link QueryBuilder#spread} has made each mask of a touched
 * group one world. Functions that can merge are first aggregated by the masks as they are, so that
 * only those partial results are spread, and not the rows. Each grouping set is an aggregate of its
 * own.
 */
final class AggregateLowering {
  private final Lowering lowering;
  private final QueryBuilder query;
  private final Aggregation node;
  private final List<AggregateCall> calls;

  AggregateLowering(Lowering lowering, Aggregation node) {
    this.lowering = lowering;
    this.query = lowering.query();
    this.node = node;
    this.calls = node.calls().stream().filter(call -> !AggregateSql.isConstant(call)).toList();
  }

  /** The node's attributes, and then the number of the row's grouping set. */
  Masked lower() {
    boolean ordered =
        calls.stream().anyMatch(call -> OrderDependence.mattersTo(call.getAggregation()));
    Masked input = query.name(lowering.lower(node.input(), ordered));
    List<Block> sets = new ArrayList<>();
    for (ImmutableBitSet set : node.groupingSets()) {
      Block groups = query.open(aggregate(input, set.asList()));
      List<Block.Field> fields = new ArrayList<>();
      for (int column : node.groups()) {
        int key = set.indexOf(column);
        fields.add(key < 0 ? new Block.Field(nullLike(input, column)) : groups.fields().get(key));
      }
      int result = set.cardinality();
      for (AggregateCall call : node.calls()) {
        fields.add(
            AggregateSql.isConstant(call)
                ? new Block.Field(AggregateSql.constant(call, set))
                : groups.fields().get(result++));
      }
      sets.add(groups.withFields(fields).plus(lit(sets.size())));
    }
    return query.union(sets);
  }

  /** A NULL that a union can unite with this column. */
  private Expr nullLike(Masked input, int column) {
    return query.dialect().has(Dialect.Capability.TYPES_NULL_EARLY)
        ? scalar(select(col(column)).from(input.rows()).where(FALSE))
        : NULL;
  }

  /** A row's identity is its group. */
  static Block open(QueryBuilder query, Aggregation node, Masked lowered, boolean identified) {
    Block rows = query.open(lowered);
    Expr id = hash(rows.values().subList(0, node.groups().size()), rows.field(node.width()));
    return rows.keep(Util.range(node.width())).withId(identified ? id : null);
  }

  /** The keys, then the results of the calls. */
  private Masked aggregate(Masked input, List<Integer> keys) {
    if (calls.isEmpty() && !keys.isEmpty()) {
      return SetLowering.distinct(query, query.name(query.open(input).keep(keys).withId(null)));
    }
    Optional<List<Merging>> mergings =
        input.masked() ? Merging.ofAll(calls, query, input) : Optional.empty();
    if (mergings.isPresent()) {
      return merged(input, keys, mergings.get());
    }
    boolean needsFiller = keys.isEmpty() && input.masked();
    Masked rows = query.spread(needsFiller ? withFiller(input) : input, keys);
    Exprs isReal = onlyIf(needsFiller, col(input.width()));
    return group(rows, keys, each(calls, call -> AggregateSql.of(call, isReal)));
  }

  private Masked merged(Masked input, List<Integer> keys, List<Merging> mergings) {
    Exprs partials = Exprs.NONE;
    Exprs merges = Exprs.NONE;
    for (Merging merging : mergings) {
      for (Expr value : merging.partials()) {
        merges =
            merges.plus(SourceAggregate.call(merging.merge(), col(keys.size() + partials.size())));
        partials = partials.plus(value);
      }
    }
    List<Integer> partialKeys = Util.range(keys.size());
    List<Block> stages = new ArrayList<>(List.of(query.open(group(input, keys, partials))));
    int place = keys.size();
    for (Pair<AggregateCall, Merging> call : Pair.zip(calls, mergings)) {
      if (Merging.countsDistinct(call.left)) {
        stages.add(distinctValues(input, keys, call.left, place, keys.size() + partials.size()));
      }
      place += call.right.partials().size();
    }
    Masked partial =
        stages.size() == 1
            ? query.name(stages.get(0))
            : group(query.union(stages), partialKeys, merges);
    Block totals;
    if (keys.isEmpty()) {
      totals =
          query.open(group(query.spread(withFiller(partial), partialKeys), partialKeys, merges));
    } else {
      // A group with only full masks has one partial result, which is already its total.
      QueryBuilder.Spread parts = query.divide(partial, partialKeys);
      Block untouched = query.open(parts.untouched());
      Masked byWorld = group(parts.byWorld(), partialKeys, merges);
      // A group has one row in a world, so the worlds that come to today's result can share it.
      Masked folded = lowering.areOftenHarmless() ? SetLowering.distinct(query, byWorld) : byWorld;
      totals = query.open(query.union(List.of(untouched, query.open(folded))));
    }
    List<Block.Field> fields = new ArrayList<>(totals.keep(partialKeys).fields());
    int position = keys.size();
    for (Merging merging : mergings) {
      int end = position + merging.partials().size();
      fields.add(new Block.Field(merging.finish().apply(totals.values().subList(position, end))));
      position = end;
    }
    return query.name(totals.withFields(fields));
  }

  /**
   * Partial results for a COUNT(DISTINCT) alone, which has its {@code place} among so many columns.
   * A value counts once in each world that has any row with it.
   */
  private Block distinctValues(
      Masked input, List<Integer> keys, AggregateCall call, int place, int width) {
    Block rows = query.open(input).withId(null);
    Block wanted = call.hasFilter() ? rows.filter(rows.field(call.filterArg)) : rows;
    Masked values =
        SetLowering.distinct(query, query.name(wanted.keep(Sql.concat(keys, call.getArgList()))));
    Block counted =
        query.open(group(values, Util.range(keys.size()), list(count(col(keys.size())))));
    return counted.withFields(
        Sql.map(
            Util.range(width),
            i ->
                i < keys.size()
                    ? counted.fields().get(i)
                    : i == place ? counted.fields().get(keys.size()) : Block.Field.NULL));
  }

  /**
   * A whole-table aggregate has a row even in a world with no input. So each world gets a row of
   * NULLs, and one more attribute tells it from the real ones.
   */
  private Masked withFiller(Masked rows) {
    Block real = query.open(rows).plus(TRUE);
    List<Block.Field> nulls = Collections.nCopies(real.fields().size(), Block.Field.NULL);
    return query.union(List.of(real, query.from().withFields(nulls).withId(lit(0))));
  }

  private Masked group(Masked rows, List<Integer> keys, Exprs results) {
    Exprs groups = cols(keys).of("r");
    Expr mask = rows.masked() ? MASK.of("r") : query.masks().full();
    // Without a function or a key, it would not be an aggregate at all.
    Select grouped =
        select(
                groups.plus(results).byPosition(),
                mask.as(MASK),
                onlyIf(results.isEmpty(), count().as("n")))
            .from(rows.rows().as("r"))
            .groupBy(groups, onlyIf(rows.masked(), mask));
    return new Masked(grouped, keys.size() + results.size(), rows.masked());
  }
}
