package dev.sunstone.source;

import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Session;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sees to it that a run reads one state of its remote tables, or says that it cannot. */
record Snapshots(Catalog catalog, Warnings warnings) {

  /** Takes the product's inputs, and the SQL of a port. */
  void hold(Product product, Map<Table, Input> inputs, Function<Output, Text> sql) {
    Set<Table> read = new LinkedHashSet<>(inputs.keySet());
    inputs
        .values()
        .forEach(input -> add(read, () -> catalog.consultedBy(input.sql(), input.checks())));
    product
        .outputs()
        .forEach(
            port ->
                add(read, () -> catalog.readBy(sql.apply(port).value(), catalog.defaultSchema())));
    Optional.ofNullable(product.staging()).ifPresent(staging -> add(read, () -> staged(staging)));
    read.stream()
        .flatMap(table -> RemoteTable.of(table).stream())
        .collect(
            Collectors.groupingBy(
                RemoteTable::database,
                LinkedHashMap::new,
                Collectors.mapping(RemoteTable::ownName, Collectors.toList())))
        .forEach((database, tables) -> database.vendor().holdSteady(database.session(), tables));
    if (read.stream().anyMatch(table -> mayBeUnversioned(table) || table instanceof ModelView)) {
      Traverser.forGraph(this::tablesOfView).breadthFirst(read).forEach(this::warnIfUnversioned);
    }
  }

  /** A table that was not known at the start, such as one in a function, may have been missed. */
  static void requireHeld(Session session) {
    List<String> replaced = session.vendor().replacedTables(session);
    if (!replaced.isEmpty()) {
      throw Problem.of(
          Problem.Kind.SOURCE,
          "table "
              + replaced.get(0)
              + " was truncated or replaced during the run, which may have seen it empty. Run"
              + " again.",
          null);
    }
  }

  private List<Table> staged(Staging staging) {
    Stream<Text> logs =
        staging.tables().values().stream()
            .flatMap(
                changes ->
                    changes instanceof Staging.ByLog by ? Stream.of(by.log()) : Stream.empty());
    return Stream.concat(staging.tables().keySet().stream(), logs).map(catalog::table).toList();
  }

  private List<Table> tablesOfView(Table table) {
    return mayBeUnversioned(table) || table instanceof ModelView
        ? table.definition().map(view -> catalog.readBy(view, table.home())).orElse(List.of())
        : List.of();
  }

  private void warnIfUnversioned(Table table) {
    if (mayBeUnversioned(table)) {
      RemoteTable remote = RemoteTable.of(table).orElseThrow();
      remote
          .database()
          .vendor()
          .unversionedStorage(remote.database().session(), remote.ownSchema(), remote.toString())
          .ifPresent(
              engine ->
                  warnings.add(
                      "no-snapshot",
                      "Table %s is stored by %s, which has no snapshot. If it is being written, the counts may include distortions that never existed."
                          .formatted(table, engine)));
    }
  }

  private static boolean mayBeUnversioned(Table table) {
    return RemoteTable.of(table)
        .filter(remote -> remote.database().vendor().hasUnversionedTables())
        .isPresent();
  }

  private static void add(Set<Table> read, Supplier<List<Table>> tables) {
    try {
      read.addAll(tables.get());
    } catch (Problem wrong) {
      // It is reported in its turn, at its own place.
      wrong.rethrowIfOutage();
    }
  }
}
