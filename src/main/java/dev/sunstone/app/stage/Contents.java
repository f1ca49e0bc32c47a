package dev.sunstone.app.stage;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import dev.sunstone.source.CutOffFlags;
import dev.sunstone.source.Source;
import dev.sunstone.source.TableFetcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
    source
        .inputs()
        .forEach(
            (table, input) -> {
              add(table);
              catalog.consultedBy(input.sql(), input.checks()).forEach(this::add);
            });
    product
        .ports()
        .forEach(
            port ->
                catalog
                    .readBy(source.sql(port).value(), catalog.defaultSchema())
                    .forEach(this::add));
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
  Optional<String> originOf(Table table) {
    CutOffFlags cutOff = new CutOffFlags(source);
    return Streams.stream(
            Traverser.<Table>forGraph(
                    each ->
                        Stream.concat(
                                cutOff.into(each).stream().map(CutOffFlags.CutOff::from),
                                cutOff.aliasesOf(each).stream().filter(each::sharesRowsWith))
                            .toList())
                .breadthFirst(table))
        .filter(below -> !below.equals(table) && source.inputs().containsKey(below))
        .map(Table::qualifiedName)
        .reduce((one, other) -> one + ", " + other)
        .map(inputs -> "SELECT * FROM " + inputs);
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
    tables.add(
        new CopiedTable(
            table,
            fetcher,
            key.stream().map(fetcher::position).distinct().toList(),
            listed.getOrDefault(table, new Staging.BySnapshot()),
            source.embedded()));
  }
}
