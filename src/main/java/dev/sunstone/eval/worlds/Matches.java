package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Collections2;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.Equality;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * Semi- and anti-joins. An outer row has a match in the worlds that any of its matches is in, so
 * their masks are ORed. The matches are grouped by the outer values that the condition reads, which
 * keeps identical outer rows apart without identifying them.
 */
final class Matches {
  private final QueryBuilder query;
  private final Block inner;
  private final RexNode condition;

  /** The condition is over the outer attributes followed by the inner ones. */
  Matches(QueryBuilder query, Block inner, RexNode condition) {
    this.query = query;
    this.inner = inner;
    this.condition = condition;
  }

  /** The outer rows, each in the worlds where it has a match, or where it has none. */
  Block keep(Block outer, boolean matched) {
    if (inner.mask() == null) {
      ExpressionSql pair = outer.times(inner).expressions();
      Select rows = inner.select(list(lit(1)));
      return outer.filter(test(condition, outer.fields().size(), pair, rows, matched));
    }
    int width = outer.fields().size();
    List<Equality> keys = Equality.across(condition, width);
    if (keys.size() < RelOptUtil.conjunctions(condition).size()) {
      Masked rows = query.name(outer);
      return apply(query.open(rows), byOuterValues(rows), matched);
    }
    Block keyed = inner.keep(keys.stream().map(key -> key.second() - width).toList());
    Hits hits = new Hits(merge(List.of(keyed)), keys);
    if (!matched) {
      return apply(query.reopen(outer), hits, false);
    }
    Block found = query.open(hits.rows());
    return outer
        .times(found)
        .filter(hits.on(outer, found))
        .withFields(outer.fields())
        .withId(outer.id());
  }

  /** The plain test, for an inner side that is the same in every world. */
  static Expr test(
      RexNode condition, int outerWidth, ExpressionSql sql, Select inner, boolean matched) {
    Exprs tests = Exprs.NONE;
    for (List<RexNode> way : ways(condition)) {
      // Inside the sub-query, a test of the outer row alone may be repeated for every inner row.
      Predicate<RexNode> isOuter =
          test ->
              test.isA(SqlKind.IS_NULL) && RelOptUtil.InputFinder.bits(test).length() <= outerWidth;
      Expr found =
          exists(inner.where(each(Collections2.filter(way, isOuter.negate()::test), sql::of)));
      tests = tests.plus(and(each(Collections2.filter(way, isOuter::test), sql::of), found));
    }
    return matched ? or(tests) : and(tests.map(Dsl::not));
  }

  /** For each key, the worlds in which it has a match. */
  private record Hits(Masked rows, List<Equality> keys) {
    Expr on(Block outer, Block found) {
      return and(
          each(
              Util.range(keys.size()),
              i ->
                  (keys.get(i).nullsMatch() ? Op.AGREE : Op.EQUAL)
                      .of(outer.field(keys.get(i).first()), found.field(i))));
    }
  }

  private Block apply(Block outer, Hits hits, boolean matched) {
    Block found = query.open(hits.rows());
    Expr worlds = coalesce(query.mask(found), lit(0));
    return outer
        .join(JoinRelType.LEFT, found, hits.on(outer, found))
        .within(matched ? worlds : query.masks().full().bitAndNot(worlds));
  }

  private Hits byOuterValues(Masked outer) {
    List<Integer> read =
        ExpressionSql.columnsOf(condition).stream()
            .filter(column -> column < outer.width())
            .toList();
    Block values = query.open(merge(List.of(query.open(outer).keep(read))));
    List<Block.Field> asOuter =
        new ArrayList<>(Collections.nCopies(outer.width(), Block.Field.NULL));
    IntStream.range(0, read.size()).forEach(i -> asOuter.set(read.get(i), values.fields().get(i)));
    Block pairs = values.withFields(asOuter).times(reduced(outer.width()));
    List<Block> matches =
        ways(condition).stream()
            .map(way -> pairs.filter(and(each(way, pairs.expressions()::of))).keep(read))
            .toList();
    return new Hits(
        merge(matches), read.stream().map(column -> new Equality(column, column, true)).toList());
  }

  /**
   * Without a key to hash on, every pair is compared, so equal inner rows are worth merging first.
   */
  private Block reduced(int outerWidth) {
    return Equality.across(condition, outerWidth).isEmpty()
        ? query.open(merge(List.of(inner)))
        : inner;
  }

  /** The distinct rows, each in every world that any of its copies is in. */
  private Masked merge(List<Block> rows) {
    return SetLowering.distinct(query, query.union(rows));
  }

  /**
   * The condition, as alternatives that the database can each hash or filter on. NOT IN matches on
   * an equal value, or on a NULL on either side.
   */
  private static List<List<RexNode>> ways(RexNode condition) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    for (RexNode conjunct : conjuncts) {
      if (conjunct.isA(SqlKind.IS_NOT_FALSE)
          && ((RexCall) conjunct).getOperands().get(0) instanceof RexCall comparison) {
        return Stream.concat(
                comparison.getOperands().stream()
                    .map(side -> RexBuilder.DEFAULT.makeCall(SqlStdOperatorTable.IS_NULL, side)),
                Stream.of(comparison))
            .map(
                way ->
                    conjuncts.stream().map(other -> other.equals(conjunct) ? way : other).toList())
            .toList();
      }
    }
    return List.of(conjuncts);
  }
}
