package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;

/**
 * A table's rows with their flags. Tests on one row cost less to repeat in each scan than to store,
 * and a scan then makes only those of the columns that it reads.
 */
final class LabelledRows {
  private final Source source;
  private final Table table;
  private final Verdicts verdicts;
  private final List<Integer> conditions;
  private final boolean conditionsAreRowWise;
  private final Supplier<List<BoundCheck>> checks;
  private final Supplier<Relation> whole = Suppliers.memoize(this::label);
  private final Map<Set<Integer>, Relation> narrowed = new HashMap<>();

  LabelledRows(Source source, Table table, List<Text> conditions, List<BoundCheck> declared) {
    this.source = source;
    this.table = table;
    this.verdicts = source.verdicts(table, conditions);
    this.conditions = Util.range(conditions.size());
    this.conditionsAreRowWise =
        conditions.stream().allMatch(condition -> Volatility.isRowWise(condition.value()));
    this.checks = Suppliers.memoize(() -> declared.stream().map(this::settled).toList());
    // The engine has to accept each `keep` now, so that a fault in one is reported at its check.
    for (BoundCheck check : declared) {
      if (check.kind() == BoundCheck.Kind.UNIQUE) {
        From rows = verdicts.on(this.conditions).as(table.name());
        Problem.at(check.place(), () -> source.engine().describe(select(check.fails()).from(rows)));
      }
    }
  }

  /** The checks as they are tested, which may take a look at the rows. */
  List<BoundCheck> checks() {
    return checks.get();
  }

  Relation whole() {
    return whole.get();
  }

  Relation with(Collection<Integer> columns) {
    return isRowWise() && Set.copyOf(columns).size() < table.columns().size()
        ? narrowed.computeIfAbsent(new TreeSet<>(columns), this::narrow)
        : whole();
  }

  private BoundCheck settled(BoundCheck check) {
    return check.kind() == BoundCheck.Kind.REFERENCE
        ? Reference.settle(source, table, check)
        : check;
  }

  private boolean isRowWise() {
    return conditionsAreRowWise
        && checks.get().stream()
            .allMatch(
                check ->
                    check.kind() == BoundCheck.Kind.ROW || check.kind() == BoundCheck.Kind.IMPLIED);
  }

  /** All the rows, to which more can be added that reads the table's own columns. */
  Select anew() {
    return LabelSql.rows(
        source,
        table,
        verdicts.on(conditions),
        checks.get(),
        Util.range(checks.get().size()),
        Util.range(table.columns().size()));
  }

  /** The user's conditions may read tables that a repair replaces, so they are stored at once. */
  private Relation label() {
    Relation rows = anew();
    return isRowWise() ? rows.view() : source.engine().store(rows);
  }

  private Relation narrow(Set<Integer> columns) {
    List<BoundCheck> all = checks.get();
    List<Integer> tested =
        LabelSql.positions(
            all,
            check -> check.flagsExtraRows() || !Collections.disjoint(columns, check.columns()));
    Set<Expr> read =
        tested.stream()
            .map(all::get)
            .flatMap(check -> and(check.looksAt(), check.fails()).parts())
            .collect(Collectors.toSet());
    Relation withVerdicts =
        verdicts.on(conditions.stream().filter(i -> read.contains(Verdicts.name(i))).toList());
    return LabelSql.rows(source, table, withVerdicts, all, tested, columns).view();
  }
}
