package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.plan.OuterJoin;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.mapping.Mappings;

/** An outer join is the inner join, and the anti-join of each kept side padded with NULLs. */
final class OuterJoinLowering {
  private OuterJoinLowering() {}

  static Block lower(Lowering lowering, OuterJoin join, Block leftRows, Block rightRows) {
    QueryBuilder query = lowering.query();
    Masked left = query.name(leftRows);
    Masked right = query.name(rightRows);
    boolean keepsLeft = join.type().generatesNullsOnRight();
    boolean keepsRight = join.type().generatesNullsOnLeft();
    if (!(keepsLeft && right.masked()) && !(keepsRight && left.masked())) {
      return unchanged(query, join, query.open(left), query.open(right));
    }
    List<Block> parts =
        new ArrayList<>(
            List.of(
                RowLowering.filter(
                    lowering.pairs(join.input(), query.open(left), join.right(), query.open(right)),
                    join.condition())));
    if (keepsLeft) {
      Block alone =
          new Matches(query, query.open(right), join.condition()).keep(query.open(left), false);
      parts.add(alone.inBranch(lit("left")).plus(nulls(right)));
    }
    if (keepsRight) {
      int width = join.width();
      RexNode swapped =
          RexUtil.apply(
              Mappings.target(i -> (i + right.width()) % width, width, width), join.condition());
      Block alone =
          new Matches(query, query.open(left), swapped)
              .keep(query.open(right), false)
              .inBranch(lit("right"));
      parts.add(alone.withFields(nulls(left)).plus(alone.fields()));
    }
    return query.open(query.union(parts));
  }

  /** Where the partners are the same in every world, the database's own outer join is right. */
  private static Block unchanged(QueryBuilder query, OuterJoin join, Block left, Block right) {
    Block pairs = left.times(right);
    List<From> from =
        left.join(join.type(), right, pairs.expressions().of(join.condition())).from();
    return query.reopen(
        new Block(query, from, Exprs.NONE, pairs.fields(), pairs.mask(), pairs.id()));
  }

  private static List<Block.Field> nulls(Masked relation) {
    return Collections.nCopies(relation.width(), Block.Field.NULL);
  }
}
