package dev.sunstone.check;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A {@code reference} with {@code fault: parent}: one row for each distinct orphan value. */
final class LostParents implements Gap {
  private final TableCheck check;
  private final LabelledTable parent;
  private final List<Integer> to;
  private final Supplier<String> groups = Suppliers.memoize(this::find);
  private final Supplier<Long> count = Suppliers.memoize(() -> table().engine().count(groups()));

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
  public String within() {
    return "TRUE";
  }

  @Override
  public String groups() {
    return groups.get();
  }

  @Override
  public long count() {
    return count.get();
  }

  /** An orphan in an extra row, or one that another check calls wrong, is no sign of a parent. */
  private String find() {
    LabelledTable child = check.table();
    Engine engine = child.engine();
    List<Integer> cells = check.subject();
    String orphans =
        engine.store(
            "SELECT DISTINCT %s FROM %s WHERE %s AND %s IS NOT TRUE"
                .formatted(
                    Sql.list(cells, Sql::column),
                    child.rows(),
                    check.failed(),
                    child.isFlagged(cells)));
    List<String> items = new ArrayList<>();
    for (int i = 0; i < to.size(); i++) {
      Column key = parent.columns().get(to.get(i));
      requireConvertible(orphans, cells.get(i), key);
      items.add(key.type().cast(Sql.column(cells.get(i))) + " AS " + Sql.column(to.get(i)));
    }
    return GapScope.within(
        scopes(),
        engine.store(
            "SELECT %s, %s AS n FROM %s"
                .formatted(Sql.list(items), ColumnType.BIGINT.cast("1"), orphans)));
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

  private void requireConvertible(String orphans, int column, Column key) {
    Column own = check.table().columns().get(column);
    String cell = Sql.column(column);
    String cause = "";
    try {
      if (own.type().equals(key.type())
          || !parent
              .engine()
              .exists(
                  "SELECT 1 FROM %s WHERE %s <> %s"
                      .formatted(orphans, own.type().cast(key.type().cast(cell)), cell))) {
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
