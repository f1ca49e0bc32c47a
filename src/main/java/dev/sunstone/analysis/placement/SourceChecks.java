package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Labels;
import dev.sunstone.check.TableCheck;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds checks to the source's tables. Those that flag the same cells for one reason become one. */
final class SourceChecks {
  private final Source source;

  private final ListMultimap<List<Object>, Placed> byDemand = ArrayListMultimap.create();
  private final Set<Placed> declared = new HashSet<>();
  private final Map<List<Object>, Moved> origins = new HashMap<>();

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

  /** Gives an input the checks of the product file, which keep their names and their rows. */
  void start(Table table, Input input) {
    source.redeclare(table, input);
    for (Check check : input.checks()) {
      Placed own = Placed.own(table, check);
      declared.add(own);
      alike(table, check).add(own);
    }
  }

  void add(ProductScope scope, Placed added) {
    Table table = added.table();
    Input input = declare(scope, table, added.check().place());
    List<Check> checks = new ArrayList<>(input.checks());
    int at = checks.size();
    List<Placed> alike = alike(table, added.check());
    Placed placed = added;
    for (Placed earlier : List.copyOf(alike)) {
      Optional<Placed> both = merged(scope, earlier, placed);
      if (both.isPresent()) {
        placed = both.get();
        alike.remove(earlier);
        at = Math.min(at, checks.indexOf(earlier.check()));
        checks.remove(earlier.check());
        if (declared.contains(earlier)) {
          declared.add(placed);
          break;
        }
      }
    }
    alike.add(placed);
    checks.add(at, placed.check());
    List<Object> place = List.of(table, placed.check());
    placed.origin().ifPresent(origin -> origins.put(place, origin));
    source.redeclare(table, input.with(keyGiven(table, added.check()).orElse(input.key()), checks));
  }

  /** Whether an earlier check leaves nothing to add. It takes the conditions of the `where`. */
  boolean covers(Table table, Check check, Collection<Expr> conditions, boolean isWider) {
    Demands demands = new Demands(source, table);
    return alike(table, check).stream()
        .filter(earlier -> earlier.covers(conditions, isWider))
        .map(Placed::check)
        .filter(earlier -> keyGiven(table, earlier).isEmpty())
        .anyMatch(
            earlier -> demands.settling(earlier, earlier, check).equals(Optional.of(earlier)));
  }

  Optional<Moved> originOf(TableCheck check) {
    return check.declaration().map(own -> origins.get(List.of(check.table().table(), own)));
  }

  private List<Placed> alike(Table table, Check check) {
    return byDemand.get(new Demands(source, table).of(check));
  }

  private Optional<Placed> merged(ProductScope scope, Placed earlier, Placed later) {
    Demands demands = new Demands(source, later.table());
    return overBoth(scope, earlier, later)
        .flatMap(
            both -> demands.settling(both.check(), earlier.check(), later.check()).map(both::with));
  }

  /** The wider of two, or else the first over the rows of both, if they share a name or a flag. */
  private Optional<Placed> overBoth(ProductScope scope, Placed earlier, Placed later) {
    if (earlier.covers(later)) {
      return Optional.of(earlier);
    } else if (declared.contains(earlier)) {
      return Optional.empty();
    } else if (later.covers(earlier)) {
      return Optional.of(later);
    } else if (!earlier.canJoin(later)) {
      return Optional.empty();
    }
    Table table = later.table();
    Dialect dialect = source.engine().dialect();
    Exprs scopes = list(earlier.looksAt(), later.looksAt());
    boolean overlap =
        earlier.check().nameOn("").equals(later.check().nameOn(""))
            || (!table.isRemote()
                && flags(scope, table, later.within(and(scopes), dialect).check()));
    return overlap ? Optional.of(earlier.within(or(scopes), dialect)) : Optional.empty();
  }

  /** A `unique` check on plain columns of all rows gives a key to a table that has none. */
  private Optional<List<Text>> keyGiven(Table table, Check check) {
    Input input = source.inputs().get(table);
    boolean needsKey = (input == null || input.key().isEmpty()) && table.primaryKey().isEmpty();
    Predicate<Text> isColumn =
        part -> Names.matches(part.value(), Column.names(table.columns())).size() == 1;
    return needsKey
            && check.where() == null
            && check.rule() instanceof Check.Unique rule
            && rule.by().stream().allMatch(isColumn)
        ? Optional.of(rule.by())
        : Optional.empty();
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
}
