package dev.sunstone.source;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Select;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;

/** A user's value on a table's row, and the joins that stand in for its sub-queries. */
public record Joined(Expr value, List<Lookup> lookups) {
  /**
   * A LEFT JOIN that matches a row at most once. Its alias and the names of its columns start with
   * {@code $lookup}, and are unique to the text of its sub-query.
   */
  public record Lookup(From rows, Exprs on) {}

  /**
   * Lets a query read the value. Its FROM clause must have the table's rows under the table's name.
   * A lookup that it has already is not added again.
   */
  public Select addTo(Select query) {
    if (lookups.isEmpty()) {
      return query;
    }
    // An ON clause cannot see past a comma.
    From all =
        query.from().stream()
            .reduce((left, right) -> left.joinedTo(JoinRelType.INNER, right))
            .orElseThrow();
    for (Lookup lookup : lookups) {
      if (!has(all, lookup)) {
        all = all.joinedTo(JoinRelType.LEFT, lookup.rows(), lookup.on());
      }
    }
    return new Select(query.items(), List.of(all), query.where(), query.grouping(), query.order());
  }

  private static boolean has(From item, Lookup lookup) {
    return item instanceof From.Joined join
        ? has(join.left(), lookup) || has(join.right(), lookup)
        : item.equals(lookup.rows());
  }
}
