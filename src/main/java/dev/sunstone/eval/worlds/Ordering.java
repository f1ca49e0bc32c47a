package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;

/** Sort keys with their direction and the place of their NULLs spelled out. */
final class Ordering {
  private Ordering() {}

  /** The keys over columns that are named by position. */
  static Exprs keys(List<RelFieldCollation> order) {
    return each(order, by -> key(col(by.getFieldIndex()), by.getDirection(), by.nullDirection));
  }

  static Expr key(
      Expr value, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    Expr directed = direction.isDescending() ? value.desc() : value;
    return switch (nulls) {
      case FIRST -> Op.NULLS_FIRST.of(directed);
      case LAST -> Op.NULLS_LAST.of(directed);
      case UNSPECIFIED -> directed;
    };
  }
}
