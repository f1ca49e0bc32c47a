package dev.sunstone.app.monitor;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.TableCheck;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which ports read which tables, and which tables each check is about. A table is named {@code
 * product/table}.
 */
final class Reach {
  private final String product;
  private final Catalog catalog;
  private final Map<String, Set<String>> tablesOfPort = new LinkedHashMap<>();
  private final Map<String, String> tableOfCheck = new HashMap<>();
  private final Map<String, Set<String>> consultedByCheck = new HashMap<>();

  Reach(Product product, Inspection inspection) {
    this.product = product.name();
    Source source = inspection.source();
    this.catalog = source.catalog();
    for (Output port : product.outputs()) {
      try {
        tablesOfPort.put(port.name(), tables(source.sql(port).value()));
      } catch (Problem failsWhenAssessed) {
        tablesOfPort.put(port.name(), Set.of());
      }
    }
    for (TableCheck check : inspection.checks()) {
      List<Check> declared =
          Stream.ofNullable(source.inputs().get(check.table().table()))
              .flatMap(input -> input.checks().stream())
              .filter(each -> declares(each, check))
              .toList();
      List<Text> conditions = declared.stream().flatMap(Reach::condition).toList();
      if (check.table().isPort()) {
        tablesOfPort.computeIfPresent(
            check.table().toString(),
            (port, read) -> Sets.union(read, Set.of(label(check.table().table()))));
      }
      tableOfCheck.put(check.name(), label(check.damaged().table()));
      consultedByCheck.put(
          check.name(),
          Set.copyOf(Sql.map(catalog.consultedBy(conditions, declared), this::label)));
    }
  }

  /** One entry of a file may declare several checks, which differ in their columns. */
  private static boolean declares(Check declared, TableCheck check) {
    if (!declared.place().equals(check.place())) {
      return false;
    }
    List<Integer> columns =
        check.isOfNestedField()
            ? check.subject()
            : declared.columns().stream().map(check.table().table()::column).toList();
    return columns.equals(check.type().equals("missing") ? List.of() : check.subject());
  }

  private static Stream<Text> condition(Check check) {
    if (check.rule() instanceof Check.Missing rule) {
      return Stream.of(rule.expected());
    }
    return check.rule() instanceof Check.Consistency rule
        ? Stream.of(rule.condition())
        : Stream.empty();
  }

  String label(Table table) {
    return table.upstream().orElse(product) + "/" + table;
  }

  /** The tables and views that SQL reads, at any depth. */
  Set<String> tables(String sql) {
    SuccessorsFunction<Table> behind =
        table ->
            table.definition().map(view -> catalog.readBy(view, table.home())).orElse(List.of());
    Iterable<Table> read =
        Traverser.forGraph(behind).breadthFirst(catalog.readBy(sql, catalog.defaultSchema()));
    return Streams.stream(read)
        .map(this::label)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  List<String> portsReading(Set<String> tables) {
    return List.copyOf(
        Maps.filterValues(tablesOfPort, read -> !Collections.disjoint(read, tables)).keySet());
  }

  String tableOf(String check) {
    return tableOfCheck.getOrDefault(check, check);
  }

  /** A check that looks in another table fails when that one is behind. */
  Set<String> consultedBy(String check) {
    return consultedByCheck.getOrDefault(check, Set.of());
  }
}
