package dev.sunstone.source;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Select;
import java.util.List;

/**
 * A user's value on a table's row, and the joins that stand in for its sub-queries. A join's alias
 * and columns start with {@code $lookup}, and are unique to the text of its sub-query.
 */
public record Joined(Expr value, List<Lookup> lookups) {
  /** Lets a query read the value. It must have the table's rows under the table's name. */
  public Select addTo(Select query) {
    return Lookup.addAll(lookups, query);
  }
}
