package dev.sunstone.eval.worlds;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNullElse;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * One statement under construction: the aliases that it has used, and the worlds that it covers.
 */
final class QueryBuilder {
  private final Engine engine;
  private final Masks masks;
  private final boolean traces;
  private int aliases;

  /** If it {@code traces}, a row's identity is that of the one input row behind it, or NULL. */
  QueryBuilder(Engine engine, Masks masks, boolean traces) {
    this.traces = traces;
    this.engine = engine;
    this.masks = masks;
  }

  Dialect dialect() {
    return engine.dialect();
  }

  Masks masks() {
    return masks;
  }

  Expr ofPair(Expr id, Expr other) {
    return traces ? coalesce(id, other) : hash(id, other);
  }

  Expr inBranch(Expr id, Expr branch) {
    return traces ? id : hash(id, branch);
  }

  String alias() {
    return "a" + aliases++;
  }

  /** A block with no attributes yet. Without a FROM item it is one row. */
  Block from(From... items) {
    return new Block(this, List.of(items), Exprs.NONE, List.of(), null, null);
  }

  /** Ends a block, so that what reads it no longer pastes its values. */
  Masked name(Block block) {
    return union(List.of(block));
  }

  Masked union(List<Block> blocks) {
    int width = blocks.get(0).fields().size();
    Set<Integer> drawn =
        IntStream.range(0, width)
            .filter(i -> blocks.stream().anyMatch(block -> block.fields().get(i).drawn() != null))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    boolean identified = blocks.stream().allMatch(block -> block.id() != null);
    List<Select> selects = new ArrayList<>();
    for (Block block : blocks) {
      Exprs marks =
          each(
              drawn,
              i -> requireNonNullElse(block.fields().get(i).drawn(), FALSE).as(Masked.mark(i)));
      Items id = identified ? block.identity().as(ID) : Exprs.NONE;
      selects.add(block.select(block.values()).plus(marks, id, mask(block).as(MASK)));
    }
    boolean masked = blocks.stream().anyMatch(block -> block.mask() != null);
    return new Masked(unionAll(selects), width, drawn, masked, identified);
  }

  Block open(Masked relation) {
    String alias = alias();
    Function<Integer, Block.Field> field =
        i ->
            new Block.Field(
                col(alias, i), relation.drawn().contains(i) ? Masked.mark(i).of(alias) : null);
    return from(relation.rows().as(alias))
        .withFields(Sql.map(Util.range(relation.width()), field))
        .withMask(relation.masked() ? MASK.of(alias) : null)
        .withId(relation.identified() ? ID.of(alias) : null);
  }

  /** The same rows, with each value computed once however often it is read. */
  Block reopen(Block block) {
    return open(name(block));
  }

  Expr mask(Block block) {
    return requireNonNullElse(block.mask(), masks.full());
  }

  /**
   * Makes any two masks within a group equal or disjoint, so that an operator can treat the mask as
   * one more key. A group is copied only for the worlds in which it differs from today's.
   */
  Masked spread(Masked rows, List<Integer> groupBy) {
    if (!rows.masked()) {
      return rows;
    }
    Spread parts = divide(rows, groupBy);
    return rows.with(unionAll(parts.untouched().rows(), parts.byWorld().rows()));
  }

  /**
   * The rows of groups that are alike in every world, and the others' copies: one for each world
   * that changes the group, and one for all those that leave it as it is today.
   */
  record Spread(Masked untouched, Masked byWorld) {}

  Spread divide(Masked rows, List<Integer> groupBy) {
    Exprs keys = cols(groupBy);
    From all = rows.rows().as("r");
    From touched =
        select(keys, bitOr(masks.differing()).as("changing"))
            .from(all)
            .where(MASK.ne(masks.full()))
            .groupBy(keys)
            .as("t");
    Expr changing = col("t", "changing");
    Expr isItsGroup = keys.isEmpty() ? changing.ne(0) : agree("t", "r", keys);
    Select payload = select(rows.payload().of("r"));
    Expr mask = MASK.of("r");
    Select asTheyAre = payload.plus(mask).from(all);
    // Most varying rows are in one world, and need not be tried against each.
    Expr isSingle = and(mask.bitAnd(mask.minus(1)).eq(0), mask.ne(0), mask.ne(masks.full()));
    Expr bit = BIT.of("w");
    Relation ofTouched =
        payload.plus(mask, changing).from(all).join(touched, isItsGroup).where(not(isSingle));
    Select copies =
        payload
            .plus(when(bit.eq(1), masks.full().minus(col("r", "changing")), bit).as(MASK))
            .from(ofTouched.as("r"))
            .join(
                masks.worlds(0).as("w"),
                mask.bitAnd(col("r", "changing").plus(1)).bitAnd(bit).ne(0));
    Expr isTouched = exists(select(lit(1)).from(touched).where(isItsGroup));
    return new Spread(
        rows.with(asTheyAre.where(mask.eq(masks.full()), not(isTouched))),
        rows.with(unionAll(copies, asTheyAre.where(isSingle))));
  }

  /** The types of values over a relation. Nothing is computed for them. */
  List<ColumnType> types(Exprs values, Masked relation) {
    return Column.types(engine.describe(select(values.byPosition()).from(relation.rows())));
  }
}
