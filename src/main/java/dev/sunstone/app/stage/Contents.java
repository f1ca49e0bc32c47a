package dev.sunstone.app.stage;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import dev.sunstone.source.CutOffFlags;
import dev.sunstone.source.Source;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a product's copy has to hold: the tables that its ports and checks read, and the views in
 * between.
 */
final class Contents {
  final List<CopiedTable> tables = new ArrayList<>();
  final List<StageFacts.OfView> views = new ArrayList<>();

  private final Source source;
  private final Staging staging;

  private final Map<Table, Staging.Changes> listed = new LinkedHashMap<>();
  private final Set<Table> visited = new HashSet<>();

  Contents(Product product, Staging staging, Source source) {
    this.source = source;
    this.staging = staging;

    Catalog catalog = source.catalog();
    staging.tables().forEach((name, changes) -> listed.put(catalog.table(name), changes));
    listed.keySet().forEach(this::add);
    source.inputs().forEach(this::addInput);
    for (Output port : product.ports()) {
      catalog.readBy(source.sql(port).value(), catalog.defaultSchema()).forEach(this::add);
    }
    if (tables.isEmpty()) {
      throw Problem.input(
          staging.place(),
          "the product reads no table of its own source, so there is nothing to stage. Remove"
              + " `stage`.");
    }
  }

  /** Only one database can show all its tables at one moment. */
  TableFetcher fetcher(Table table) {
    return TableFetcher.of(table, source)
        .filter(fetcher -> tables.isEmpty() || fetcher.sharesDatabaseWith(tables.get(0).fetcher()))
        .orElseThrow(
            () ->
                Problem.input(
                    staging.place(),
                    "a staged copy is of one database that is read through JDBC, and table "
                        + table
                        + " is not in it. Remove `stage`."));
  }

  /** On the copy a view or a partition is a table, and only this tells where its rows came from. */
  @Nullable String originOf(Table table) {
    CutOffFlags cutOff = new CutOffFlags(source);
    SuccessorsFunction<Table> below =
        each ->
            Sql.concat(
                Sql.map(cutOff.into(each), CutOffFlags.CutOff::from),
                cutOff.aliasesOf(each).stream().filter(each::sharesRowsWith).toList());
    String inputs =
        Streams.stream(Traverser.forGraph(below).breadthFirst(table))
            .filter(each -> !each.equals(table) && source.inputs().containsKey(each))
            .map(Table::qualifiedName)
            .collect(joining(", "));
    return inputs.isEmpty() ? null : Dialect.standard().print(new Relation.Table(inputs));
  }

  private void addInput(Table table, Input input) {
    add(table);
    source.catalog().consultedBy(input.sql(), input.checks()).forEach(this::add);
  }

  private void add(Table table) {
    if (table.isUpstream() || !visited.add(table)) {
      return;
    }
    Input input = source.inputs().get(table);
    boolean isLookedThrough =
        table.isView()
            && !listed.containsKey(table)
            && (input == null || TableFetcher.of(table, source).isEmpty());
    Optional<String> definition = isLookedThrough ? table.definition() : Optional.empty();
    if (definition.isPresent()) {
      views.add(new StageFacts.OfView(table.schema(), table.name(), definition.get()));
      source.catalog().readBy(definition.get(), table.home()).forEach(this::add);
      return;
    }

    TableFetcher fetcher = fetcher(table);
    List<Text> key =
        input == null || input.key().isEmpty()
            ? table.primaryKey().stream().map(name -> new Text(name, staging.place())).toList()
            : input.key();
    List<Integer> positions = key.stream().map(fetcher::position).distinct().toList();
    Staging.Changes changes = listed.getOrDefault(table, new Staging.BySnapshot());
    tables.add(new CopiedTable(table, fetcher, positions, changes, source.embedded()));
  }
}
