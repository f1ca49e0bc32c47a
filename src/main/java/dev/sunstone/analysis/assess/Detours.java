package dev.sunstone.analysis.assess;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Reads;
import dev.sunstone.catalog.Table;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Doubt;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Upstream;
import dev.sunstone.source.CutOffFlags;
import dev.sunstone.source.Definitions;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * The ways by which damage can reach a port outside its plan: through something stored, or under
 * another name. Most carry none today, and then cast no doubt.
 */
public final class Detours {
  private final Run run;
  private final Source source;
  private final Map<Table, List<Detour>> intoTables = new HashMap<>();
  private final Map<Table, List<Table>> aliases = new HashMap<>();
  private final Map<List<Object>, Optional<Start>> named = new HashMap<>();

  /** One such way, and the table or the port at its start. */
  public record Detour(Doubt doubt, Start start) {}

  /** Where damage would come from. */
  sealed interface Start {}

  /**
   * A table or a view.
   *
   * @param reads whether a column of that name is read
   * @param isAlias whether it has the reader's very cells, so that only its own flags matter
   */
  record FromTable(Table table, Predicate<String> reads, boolean isAlias) implements Start {
    FromTable(Table table, Predicate<String> reads) {
      this(table, reads, false);
    }
  }

  /** A port of one of the mesh's products. */
  record FromPort(ProductScope scope, Output port) implements Start {}

  public Detours(Run run) {
    this.run = run;
    this.source = run.source();
  }

  public List<Detour> into(PortQuery query) {
    return into(Reach.of(query));
  }

  List<Detour> into(Reach reader) {
    Stream<Detour> toTables =
        Stream.concat(
            reader.tables().stream().flatMap(table -> into(table.table()).stream()),
            reader.plan().nodes(Scan.class).stream()
                .filter(scan -> !scan.table().isPort())
                .flatMap(this::fromAliases));
    return Stream.concat(
            toTables,
            unseen(
                start ->
                    start instanceof FromPort own
                        && reader.hasPort(source.entryOf(own.port))
                        && own.scope.product().model(own.port).isPresent()))
        .toList();
  }

  List<Detour> into(Table table) {
    List<Detour> known = intoTables.get(table);
    if (known == null) {
      known =
          Streams.concat(
                  new CutOffFlags(source)
                      .into(table).stream()
                          .map(
                              cut ->
                                  new Detour(cut.doubt(), new FromTable(cut.from(), cut.reads()))),
                  unseen(start -> start instanceof FromTable own && own.table.equals(table)),
                  namesakes(table),
                  throughWhere(table))
              .toList();
      intoTables.put(table, known);
    }
    return known;
  }

  private Stream<Detour> fromAliases(Scan scan) {
    Table table = scan.table().table();
    List<String> read =
        Sql.map(scan.columns(), column -> new InputColumn(scan.table(), column).name());
    return aliases.computeIfAbsent(table, new CutOffFlags(source)::aliasesOf).stream()
        .map(
            alias ->
                new Detour(
                    new Doubt(
                        "rows-under-two-names",
                        "%s has rows of %s, and hides any damage that is found there. Select from %2$s, or put the same checks on %1$s."
                            .formatted(
                                table,
                                alias.upstream().map(product -> product + "/").orElse("") + alias)),
                    new FromTable(
                        alias, column -> read.stream().anyMatch(column::equalsIgnoreCase), true)));
  }

  /**
   * The table or the port that a dbt project calls by a schema and a name, if the source has it.
   */
  Optional<Start> named(ProductScope scope, List<String> name) {
    return named.computeIfAbsent(
        List.of(scope, name),
        absent ->
            name.get(0).equals(Product.PORTS)
                ? scope.portCalled(String.join(".", name)).map(port -> new FromPort(scope, port))
                : scope
                    .tableCalled(name)
                    .map(table -> new FromTable(source.own(table), any -> true)));
  }

  private Stream<Detour> unseen(Predicate<Start> isRead) {
    List<Detour> found = new ArrayList<>();
    for (ProductScope scope : source.scopes()) {
      DbtProject dbt = scope.product().dbt();
      for (DbtProject.Unseen unseen : dbt == null ? List.<DbtProject.Unseen>of() : dbt.unseen()) {
        if (named(scope, unseen.relation()).filter(isRead).isPresent()) {
          for (List<String> parent : unseen.parents()) {
            Doubt doubt =
                new Doubt(
                    "model-not-traced",
                    "%s, and so hides any damage in %s. %s"
                        .formatted(unseen.cause(), Util.last(parent), unseen.advice()));
            named(scope, parent).ifPresent(start -> found.add(new Detour(doubt, start)));
          }
        }
      }
    }
    return found.stream();
  }

  /** In a built warehouse, a table with a port's name is its old result, unless it is its input. */
  private Stream<Detour> namesakes(Table table) {
    return source.scopes().stream()
        .filter(scope -> scope.owns(table))
        .flatMap(
            scope ->
                scope.product().ports().stream()
                    .filter(
                        port ->
                            port.name().equalsIgnoreCase(table.toString())
                                && scope.product().model(port).isEmpty()
                                && !restsOn(scope.product(), port, table))
                    .map(
                        port ->
                            new Detour(
                                new Doubt(
                                    "port-shadowed",
                                    "the stored table %s is read in place of the port of that name, and so hides any damage in that port. Write %s.%s to read the port, or rename one of them."
                                        .formatted(table, Product.PORTS, port.name())),
                                new FromPort(scope, port))));
  }

  private boolean restsOn(Product owner, Output port, Table table) {
    Function<Upstream, Reads> reads = each -> source.reads(each.product(), each.port().sql());
    return Streams.stream(
            Traverser.<Upstream>forGraph(each -> reads.apply(each).ports())
                .breadthFirst(new Upstream(port.sql(), owner, port, null)))
        .flatMap(each -> reads.apply(each).tables().stream())
        .anyMatch(
            read ->
                read.equals(table)
                    || (read.isView()
                        && read.origin().stream()
                            .flatMap(sql -> Definitions.under(source, sql).stream())
                            .anyMatch(sql -> source.catalog().mentionedIn(sql).contains(table))));
  }

  /**
   * An input's own cells are drawn from the rows that its `where` keeps, but not another table's.
   */
  private Stream<Detour> throughWhere(Table table) {
    InputFilters filters = new InputFilters(run);
    return filters.tablesRead(table).stream()
        .filter(read -> !read.equals(table))
        .map(
            read ->
                new Detour(
                    new Doubt(
                        "where-reads-flags",
                        "the `where` or the row security of %s chooses its rows by %s as that is today, and so hides any damage there. Move the condition into the ports' SQL."
                            .formatted(table, read)),
                    new FromTable(
                        read,
                        column -> filters.words(table).contains(column.toLowerCase(Locale.ROOT)))));
  }
}
