package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.plan.SourceRow;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** Points a {@code reference} at a table, where its {@code to} names a port. */
record Parents(ProductScope scope, Function<Output, PlannedPort> plans, Source source) {
  /** The same check, to the source columns that the port shows in full, if it does. */
  Check toTable(Check check) {
    Optional<PlannedPort> parent = portOf(check);
    if (parent.isEmpty()) {
      return check;
    }
    Check.Reference rule = (Check.Reference) check.rule();
    List<Integer> keys = keys(parent.get(), rule);
    List<SourceRow> rows = parent.get().behind(keys.get(0), source.engine().dialect());
    if (rows.size() != 1
        || !rows.get(0).filters().isEmpty()
        || rows.get(0).hazards().contains(SourceRow.Hazard.DROPPED)) {
      return check;
    }
    SourceRow row = rows.get(0);
    List<Text> to =
        keys.stream()
            .flatMap(key -> Stream.ofNullable(row.terms().get(key)))
            .filter(SourceRow.Term::isCopy)
            .map(
                term ->
                    new Text(
                        row.table().schema() + "." + row.table() + "." + term.reads().get(0),
                        check.place()))
            .toList();
    return to.size() < keys.size()
        ? check
        : check.as(check.columns(), check.where(), new Check.Reference(to, rule.fault()));
  }

  /** A reference that still names a port, as a condition. Any other check stays as it is. */
  Check settled(Check check) {
    return portOf(check).isEmpty()
        ? check
        : check.as(
            check.columns(),
            check.where(),
            condition(check, each(check.columns(), column -> col(column.value()))));
  }

  /** The demand of a reference, on these values. */
  Check.Consistency condition(Check check, Exprs values) {
    Check.Reference rule = (Check.Reference) check.rule();
    if (rule.fault() == Check.Fault.PARENT) {
      throw Problem.input(
          check.place(),
          "`fault: parent` needs plain columns of source tables at both ends. Put the check under"
              + " `inputs`.");
    }
    Optional<PlannedPort> port = portOf(check);
    List<String> keys =
        port.map(parent -> Sql.map(keys(parent, rule), PlannedPort::cell))
            .orElseGet(() -> Sql.map(Util.range(values.size()), PlannedPort::cell));
    From rows =
        port.map(parent -> parent.rows(source))
            .orElseGet(() -> parentKeys(rule).as("sunstone_parent", keys));
    Exprs matches = each(Util.range(keys.size()), i -> col(keys.get(i)).eq(values.get(i)));
    Expr holds = or(values.map(Expr::isNull), exists(select(lit(1)).from(rows).where(matches)));
    return new Check.Consistency(new Text(source.engine().dialect().print(holds), check.place()));
  }

  /** Of a table, as the product's SQL names it. */
  private static Relation parentKeys(Check.Reference rule) {
    String name =
        Splitter.on('.').limit(2).splitToStream(table(rule)).map(Sql::name).collect(joining("."));
    return select(each(rule.to(), to -> col(StringUtils.substringAfterLast(to.value(), "."))))
        .from(new Relation.Table(name));
  }

  boolean namesPort(Check check) {
    return check.rule() instanceof Check.Reference rule
        && scope.portCalled(table(rule)).isPresent();
  }

  Optional<PlannedPort> portOf(Check check) {
    return check.rule() instanceof Check.Reference rule
        ? scope.portCalled(table(rule)).map(plans)
        : Optional.empty();
  }

  private static String table(Check.Reference rule) {
    return StringUtils.substringBeforeLast(rule.to().get(0).value(), ".");
  }

  private static List<Integer> keys(PlannedPort parent, Check.Reference rule) {
    return rule.to().stream()
        .map(to -> parent.column(to.withValue(StringUtils.substringAfterLast(to.value(), "."))))
        .toList();
  }
}
