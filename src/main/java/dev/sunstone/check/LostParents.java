package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The parents that a {@code reference} misses: one row for each distinct orphan value. */
final class LostParents implements Gap {
  private final TableCheck check;
  private final LabelledTable parent;
  private final List<Integer> to;
  private final Supplier<Relation> groups = Suppliers.memoize(this::find);
  private final Supplier<Long> count = Suppliers.memoize(this::countRows);

  LostParents(TableCheck check, LabelledTable parent, List<Integer> to) {
    this.check = check;
    this.parent = parent;
    this.to = to;
  }

  @Override
  public TableCheck check() {
    return check;
  }

  @Override
  public LabelledTable table() {
    return parent;
  }

  @Override
  public List<Integer> known() {
    return to;
  }

  @Override
  public List<Integer> by() {
    return List.of();
  }

  @Override
  public Expr within() {
    return TRUE;
  }

  @Override
  public Relation groups() {
    return groups.get();
  }

  @Override
  public long count() {
    return count.get();
  }

  /** A review of the cells settles the reading, and so do orphans that no parent could have. */
  private long countRows() {
    if (isReading()
        && (check.flagged() == 0
            || check
                .table()
                .review()
                .filter(own -> check.subject().stream().anyMatch(own::covers))
                .isPresent())) {
      return 0;
    }
    try {
      return table().engine().count(groups());
    } catch (Problem unfit) {
      unfit.rethrowIfOfSource();
      if (!isReading()) {
        throw unfit;
      }
      return 0;
    }
  }

  /** An orphan in an extra row, or one that another check calls wrong, is no sign of a parent. */
  private Relation find() {
    LabelledTable child = check.table();
    List<Integer> cells = check.subject();
    List<TableCheck> others =
        child.tableChecks().stream()
            .filter(
                other ->
                    other.bound().flagsExtraRows()
                        || (other
                                .orphans()
                                .filter(own -> own.fault() == Check.Fault.UNSAID)
                                .isEmpty()
                            && !Collections.disjoint(other.columns(), cells)))
            .toList();
    Expr isWrong = or(each(others, TableCheck::failsInEveryWorld));
    Relation orphans =
        select(cols(cells))
            .distinct()
            .from(child.rows())
            .where(check.failed(), isWrong.isNotTrue())
            .kept();
    List<Expr> keys = new ArrayList<>();
    for (int i = 0; i < to.size(); i++) {
      Column key = parent.columns().get(to.get(i));
      requireConvertible(orphans, cells.get(i), key);
      keys.add(col("o", cells.get(i)).cast(key.type()).as(col(to.get(i))));
    }
    return GapScope.within(
        scopes(), select(list(keys), lit(1).asBigint().as(N)).from(orphans.as("o")).kept());
  }

  private List<GapScope> scopes() {
    return GapScope.of(parent, to, Optional.empty());
  }

  @Override
  public void warn(Warnings warnings) {
    scopes().stream()
        .filter(scope -> count() > 0 && !scope.isDecided())
        .forEach(scope -> scope.warn(check, warnings));
  }

  private void requireConvertible(Relation orphans, int column, Column key) {
    Column own = check.table().columns().get(column);
    Expr cell = col(column);
    Relation changed = selectAll(orphans).where(cell.cast(key.type()).cast(own.type()).ne(cell));
    String cause = "";
    try {
      if (own.type().equals(key.type()) || !parent.engine().exists(changed)) {
        return;
      }
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      cause = " (" + refused.getMessage() + ")";
    }
    throw Problem.input(
        check.place(),
        "some orphans in %s are no values of %s.%s, whose type is %s%s. Flag those with a `domain` check, or write `fault: child`."
            .formatted(own.name(), parent, key.name(), key.type().sql(), cause));
  }
}
