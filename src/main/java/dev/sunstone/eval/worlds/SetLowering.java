package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.plan.SetOperation;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/** UNION ALL, DISTINCT, INTERSECT and EXCEPT. A row of a set is identified by its values. */
final class SetLowering {
  private SetLowering() {}

  static Block unionAll(QueryBuilder query, List<Block> branches) {
    return query.open(
        query.union(Sql.map(Util.range(branches.size()), i -> branches.get(i).inBranch(lit(i)))));
  }

  /** Each distinct row, in every world that one of its copies is in. */
  static Masked distinct(QueryBuilder query, Masked rows) {
    Exprs columns = cols(rows.width());
    Select merged = select(columns, bitOr(MASK).as(MASK)).from(rows.rows()).groupBy(columns);
    return new Masked(merged, rows.width(), rows.masked() || columns.isEmpty());
  }

  static Block lower(QueryBuilder query, SetOperation operation, Block left, Block right) {
    Masked both = query.union(List.of(left.plus(TRUE).withId(null), right.plus(FALSE)));
    Block rows = query.open(operation.all() ? bags(query, operation, both) : sets(operation, both));
    return rows.keep(Util.range(operation.width())).withId(hash(rows.values()));
  }

  private static Masked sets(SetOperation operation, Masked both) {
    Exprs columns = cols(operation.width());
    Expr isLeft = col(operation.width());
    Expr left = bitOr(MASK, isLeft);
    Expr right = bitOr(MASK, not(isLeft));
    Expr mask = operation.isIntersect() ? left.bitAnd(right) : left.bitAndNot(right);
    Select merged = select(columns, mask.as(MASK)).from(both.rows()).groupBy(columns);
    return new Masked(selectAll(merged).where(MASK.ne(0)), operation.width(), both.masked());
  }

  /**
   * Counts each side's copies in each world. The copies that remain are numbered, which identifies
   * them.
   */
  private static Masked bags(QueryBuilder query, SetOperation operation, Masked both) {
    int width = operation.width();
    Exprs columns = cols(width);
    Expr isLeft = col("r", width);
    Select counted =
        select(columns.plus(count().filter(isLeft), count().filter(not(isLeft))).byPosition(), MASK)
            .from(both.rows().as("r"))
            .groupBy(columns, MASK);
    Masked byWorld = query.spread(new Masked(counted, width + 2, both.masked()), Util.range(width));
    Expr left = sum(col(width));
    Expr right = sum(col(width + 1));
    Expr remaining = operation.isIntersect() ? least(left, right) : left.minus(right);
    Expr copies = col("copies");
    Select totals =
        select(columns, MASK, remaining.asBigint().as(copies))
            .from(byWorld.rows())
            .groupBy(columns, MASK);
    Select numbered =
        select(columns, Op.EACH_OF.of(lit(1), copies).as(col(width)), MASK)
            .from(totals)
            .where(copies.gt(0));
    return distinct(query, new Masked(numbered, width + 1, both.masked()));
  }
}
