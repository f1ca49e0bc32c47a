package dev.sunstone.check;

import com.google.common.base.Suppliers;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Sql;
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
  private final Supplier<String> whole = Suppliers.memoize(this::label);
  private final Map<Set<Integer>, String> narrowed = new HashMap<>();

  LabelledRows(Source source, Table table, List<Text> conditions, List<BoundCheck> declared) {
    this.source = source;
    this.table = table;
    this.verdicts = source.verdicts(table, conditions);
    this.conditions = Util.range(conditions.size());
    this.conditionsAreRowWise =
        conditions.stream().allMatch(condition -> Volatility.isRowWise(condition.value()));
    this.checks = Suppliers.memoize(() -> declared.stream().map(this::settled).toList());
    LabelSql.validate(source.engine(), table, verdicts.on(this.conditions), declared);
  }

  String whole() {
    return whole.get();
  }

  String with(Collection<Integer> columns) {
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

  private String label() {
    String select =
        LabelSql.rows(
            source,
            table,
            verdicts.on(conditions),
            checks.get(),
            Util.range(checks.get().size()),
            Util.range(table.columns().size()));
    return isRowWise() ? source.engine().view(select) : source.engine().store(select);
  }

  private String narrow(Set<Integer> columns) {
    List<BoundCheck> all = checks.get();
    List<Integer> tested =
        Util.range(all.size()).stream()
            .filter(
                i ->
                    all.get(i).flagsExtraRows()
                        || !Collections.disjoint(columns, all.get(i).columns()))
            .toList();
    Set<String> read =
        tested.stream()
            .map(all::get)
            .flatMap(check -> SqlText.names(check.looksAt() + " " + check.fails()).stream())
            .map(Sql::name)
            .collect(Collectors.toSet());
    String withVerdicts =
        verdicts.on(conditions.stream().filter(i -> read.contains(Verdicts.name(i))).toList());
    return source.engine().view(LabelSql.rows(source, table, withVerdicts, all, tested, columns));
  }
}
