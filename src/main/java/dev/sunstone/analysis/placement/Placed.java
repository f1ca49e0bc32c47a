package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A check on a source table.
 *
 * @param conditions what a row must meet for the check to look at it
 * @param origin nothing unless it came from a port
 */
record Placed(Table table, Check check, Set<Expr> conditions, Optional<Moved> origin) {
  /** One that was written for the table itself. */
  static Placed own(Table table, Check check) {
    Set<Expr> conditions = check.where() == null ? Set.of() : Set.of(user(check.where().value()));
    return new Placed(table, check, conditions, Optional.empty());
  }

  /** Whether it looks at all the rows of another check with the same demand. */
  boolean covers(Placed other) {
    return covers(other.conditions, other.isWider());
  }

  /**
   * One that {@link #isWider} vouches only for its port's rows, and so for less than it seems to.
   */
  boolean covers(Collection<Expr> others, boolean isOtherWider) {
    // Among more rows, a vote or a count may come out otherwise.
    boolean needsSameRows =
        check.rule() instanceof Check.Dependency || check.rule() instanceof Check.Missing;
    return others.containsAll(conditions)
        && (!needsSameRows || conditions.containsAll(others))
        && (isOtherWider || !isWider());
  }

  /** Whether one check over the rows of both would flag no more than the two do. */
  boolean canJoin(Placed other) {
    Check.Rule rule = check.rule();
    if (rule instanceof Check.Unique) {
      return Stream.of(this, other)
          .anyMatch(one -> one.origin.filter(Moved::isPartial).isPresent());
    }
    return !(rule instanceof Check.Dependency || rule instanceof Check.Missing)
        && !isWider()
        && !other.isWider();
  }

  /** The same check, on the rows that meet a condition. */
  Placed within(Expr condition, Dialect dialect) {
    Text where = new Text(dialect.print(condition), check.place());
    return new Placed(
        table, check.as(check.columns(), where, check.rule()), Set.of(condition), origin);
  }

  Placed with(Check other) {
    return new Placed(table, other, conditions, origin);
  }

  Expr looksAt() {
    return check.where() == null ? TRUE : user(check.where().value());
  }

  /** Whether it looks also at rows that do not reach its port. */
  private boolean isWider() {
    return origin.filter(Moved::isWider).isPresent();
  }
}
