package dev.sunstone.sql;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;

/** An item of a FROM clause. It never reads a row of an outer query. */
public sealed interface From permits Relation, From.Aliased, From.Joined {
  /** Rows under a name, and with new names for all their columns or for none. */
  record Aliased(Relation rows, String alias, List<String> columns) implements From {}

  /** A join of the type INNER, LEFT, RIGHT or FULL. Without a condition it is a cross join. */
  record Joined(From left, JoinRelType type, From right, Exprs on) implements From {}

  default From joinedTo(JoinRelType type, From right, Items... on) {
    return new Joined(this, type, right, Dsl.list(on));
  }
}
