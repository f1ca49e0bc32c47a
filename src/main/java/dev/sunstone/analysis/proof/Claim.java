package dev.sunstone.analysis.proof;

import dev.sunstone.plan.TrackedRel;
import java.util.List;

/** A property of a port's plan. */
public sealed interface Claim {
  TrackedRel port();

  /** The port's attributes that it is about. */
  List<Integer> columns();

  /** Each row of the query is in these columns of some row of the port. */
  record Contains(TrackedRel port, List<Integer> columns, TrackedRel query) implements Claim {}

  /** No two rows of the port agree on these columns. */
  record Unique(TrackedRel port, List<Integer> columns) implements Claim {}

  default List<TrackedRel> plans() {
    return this instanceof Contains contains ? List.of(port(), contains.query()) : List.of(port());
  }
}
