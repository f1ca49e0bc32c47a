package dev.sunstone.sql;

import org.apache.calcite.rel.core.JoinRelType;

/** An item of a FROM clause. */
public sealed interface From {
  /** Rows under a name. */
  record Aliased(Rows rows, String alias) implements From {}

  /** A join of the type INNER, LEFT, RIGHT or FULL. */
  record Joined(From left, JoinRelType type, From right, String on) implements From {}

  default From join(JoinRelType type, From right, String on) {
    return new Joined(this, type, right, on);
  }
}
