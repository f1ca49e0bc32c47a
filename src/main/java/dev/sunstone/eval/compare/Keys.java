package dev.sunstone.eval.compare;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.List;

/** Tests of a key, on a relation whose columns are named by position. */
public final class Keys {
  private Keys() {}

  /** Whether there is a key, and it is never NULL and never repeated. */
  public static boolean hold(Engine engine, Relation relation, List<Integer> key) {
    Expr isBroken = or(count().gt(1), cols(key).map(Expr::isNull));
    return !key.isEmpty()
        && !engine.exists(select(cols(key)).from(relation).groupBy(cols(key)).having(isBroken));
  }

  /** A query of the values that several rows share, NULL included, and then of their number. */
  public static Select repeated(Relation relation, List<Integer> key) {
    Exprs columns = cols(key).of("whole");
    return select(columns.plus(count()).byPosition())
        .from(relation.as("whole"))
        .groupBy(columns)
        .having(count().gt(1));
  }
}
