package dev.sunstone.source;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Select;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;

/** A LEFT JOIN that matches a row at most once. */
public record Lookup(From rows, Expr on) {
  /** Each is made once, however many values need it, and not again if the query has it. */
  public static Select addAll(Collection<Lookup> lookups, Select query) {
    if (lookups.isEmpty()) {
      return query;
    }
    // An ON clause cannot see past a comma.
    From all =
        query.from().stream()
            .reduce((left, right) -> left.joinedTo(JoinRelType.INNER, right))
            .orElseThrow();
    for (Lookup lookup : lookups) {
      if (!lookup.isIn(all)) {
        all = all.joinedTo(JoinRelType.LEFT, lookup.rows, lookup.on);
      }
    }
    return new Select(query.items(), List.of(all), query.where(), query.grouping(), query.order());
  }

  private boolean isIn(From item) {
    return item instanceof From.Joined join
        ? isIn(join.left()) || isIn(join.right())
        : item.equals(rows);
  }
}
