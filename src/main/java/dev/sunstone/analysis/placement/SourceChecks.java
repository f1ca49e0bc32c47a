package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Adds checks to the source's tables. */
final class SourceChecks {
  private final Source source;

  /** For each demand on a table, the conditions of each check that makes it. */
  private final Multimap<List<Object>, Set<Expr>> asked = ArrayListMultimap.create();

  SourceChecks(Source source) {
    this.source = source;
  }

  /** The table's input, which it gets now if the product file has none. */
  Input declare(ProductScope scope, Table table, Place place) {
    Input input = source.inputs().get(table);
    if (input == null) {
      input = Input.bare(new Text(CaseTwins.plain(table.fullName()), place), scope.owner());
      source.redeclare(table, input);
    }
    return input;
  }

  /** Takes the conditions that its `where` is made of. */
  void add(ProductScope scope, Table table, Check check, Exprs conditions) {
    asked.put(demand(table, check), Set.copyOf(conditions));
    Input input = declare(scope, table, check.place());
    boolean givesKey =
        input.key().isEmpty() && table.primaryKey().isEmpty() && check.where() == null;
    List<Text> key =
        givesKey
                && check.rule() instanceof Check.Unique rule
                && rule.by().stream()
                    .allMatch(
                        part ->
                            Names.matches(part.value(), Column.names(table.columns())).size() == 1)
            ? rule.by()
            : input.key();
    source.redeclare(table, input.with(key, Sql.concat(input.checks(), List.of(check))));
  }

  /** Whether an earlier check asks the same of these rows, or of more. */
  boolean covers(Table table, Check check, Exprs conditions) {
    return asked.get(demand(table, check)).stream().anyMatch(conditions::containsAll);
  }

  /** Fails if the check cannot run on the table. */
  void require(ProductScope scope, Table table, Check check) {
    Input input =
        Input.bare(new Text(table.toString(), check.place()), scope.owner())
            .with(List.of(), List.of(check));
    if (!table.isRemote()) {
      Labels.tryOut(source, table, input);
      return;
    }
    // Each trial on the table itself would make one more copy of it.
    Labels.tryOut(
        source,
        source.tableOf(scope, Output.adHoc(input.table(), null), table.columns(), Optional.empty()),
        input);
    Stream.concat(
            Stream.ofNullable(check.where()),
            check.rule() instanceof Check.Consistency rule
                ? Stream.of(rule.condition())
                : Stream.empty())
        .forEach(
            sql ->
                source.resultOfOriginal(
                    sql.withValue(
                        Dialect.standard().print(table.noRows().where(user(sql.value()))))));
  }

  /** Whether the check flags anything today. */
  boolean flags(ProductScope scope, Table table, Check check) {
    return Labels.flagsAny(
        source,
        table,
        Input.bare(new Text(table.toString(), check.place()), scope.owner())
            .with(List.of(), List.of(check)));
  }

  /** The text of a rule has no places in it. */
  private static List<Object> demand(Table table, Check check) {
    Check.Rule rule =
        check.rule() instanceof Check.Domain domain && domain.values() != null
            ? new Check.Domain(
                domain.values().stream().sorted(Comparator.comparing(Text::value)).toList(),
                domain.min(),
                domain.max(),
                domain.pattern())
            : check.rule();
    return List.of(table, check.columns().toString().toLowerCase(Locale.ROOT), rule.toString());
  }
}
