package dev.sunstone.source;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.DatabaseTable;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sees to it that a run reads one state of its remote tables, or says that it cannot. */
record Snapshots(Catalog catalog, Warnings warnings) {

  /** Takes the product's inputs, and the SQL of a port. */
  void hold(Product product, Map<Table, Input> inputs, Function<Output, Text> sql) {
    Set<Table> read = new LinkedHashSet<>(inputs.keySet());
    for (Input input : inputs.values()) {
      add(read, () -> catalog.consultedBy(input.sql(), input.checks()));
    }
    for (Output port : product.outputs()) {
      add(read, () -> catalog.readBy(sql.apply(port).value(), catalog.defaultSchema()));
    }
    Optional.ofNullable(product.staging()).ifPresent(staging -> add(read, () -> staged(staging)));
    Map<Session, List<String>> held = new LinkedHashMap<>();
    for (DatabaseTable table : Iterables.filter(read, DatabaseTable.class)) {
      held.computeIfAbsent(table.database().session(), absent -> new ArrayList<>())
          .add(table.ownName());
    }
    held.forEach((session, tables) -> session.vendor().holdSteady(session, tables));
    Traverser.forGraph(this::tablesOfView).breadthFirst(read).forEach(this::warnIfUnversioned);
  }

  /** A table that was not known at the start, such as one in a function, may have been missed. */
  static void requireHeld(Session session) {
    List<String> replaced = session.vendor().replacedTables(session);
    if (!replaced.isEmpty()) {
      throw Problem.source(
          "table %s was truncated or replaced during the run, which may have seen it empty. Run again."
              .formatted(replaced.get(0)),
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
      DatabaseTable own = (DatabaseTable) table;
      Session session = own.database().session();
      String message =
          "Table %s is stored by %s, which has no snapshot. If it is being written, the counts may"
              + " include distortions that never existed.";
      session
          .vendor()
          .unversionedStorage(session, own.ownSchema(), own.toString())
          .ifPresent(engine -> warnings.add("no-snapshot", message.formatted(table, engine)));
    }
  }

  private static boolean mayBeUnversioned(Table table) {
    return table instanceof DatabaseTable own
        && own.database().vendor().has(Vendor.Trait.UNVERSIONED_TABLES);
  }

  /** A fault is passed over here, and reported later at its own place. */
  private static void add(Set<Table> read, Supplier<List<Table>> tables) {
    EngineFault.isAccepted(() -> read.addAll(tables.get()));
  }
}
