package dev.sunstone.source;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Stands a stored table in for each port that a query reads, where there are many below it.
 * Otherwise each model of a large project would have all those upstream planned and run again.
 */
final class PortCopies {
  private static final int MOST_INLINED = 8;

  private final Predicate<String> isPort;
  private final UnaryOperator<String> store;
  private final Map<String, String> shortened = new HashMap<>();
  private final Map<String, String> queries = new HashMap<>();
  private final Map<String, Optional<String>> copies = new HashMap<>();

  /** Takes what tells a port's WITH entry by its name, and what makes a table of a query. */
  PortCopies(Predicate<String> isPort, UnaryOperator<String> store) {
    this.isPort = isPort;
    this.store = store;
  }

  /** The same query over the copies, with each of its lines where it was. */
  String shortened(String sql) {
    return shortened.computeIfAbsent(sql, this::shorten);
  }

  private String shorten(String sql) {
    List<WithClause.Entry> ports =
        WithClause.of(sql).entries().stream()
            .takeWhile(entry -> isPort.test(entry.name()))
            .toList();
    int start = ports.isEmpty() ? -1 : sql.indexOf(ports.get(0).text());
    // A PIVOT may take its columns from the rows, which a copy for describing lacks.
    if (ports.size() <= MOST_INLINED || start < 0 || StringUtils.containsIgnoreCase(sql, "pivot")) {
      return sql;
    }
    ports.forEach(entry -> queries.putIfAbsent(entry.name(), entry.query()));
    String last = Util.last(ports).text();
    String rest = sql.substring(sql.indexOf(last, start) + last.length());
    return sql.substring(0, start) + Sql.list(List.copyOf(entries(rest))) + rest;
  }

  /** Takes a table that has a port's rows already. */
  void offer(String entry, String table) {
    copies.putIfAbsent(entry, Optional.of(table));
  }

  /** The entries that SQL needs, each after those that it reads. */
  private Set<String> entries(String sql) {
    Set<String> entries = new LinkedHashSet<>();
    for (String name : SqlText.names(sql)) {
      String query = queries.get(name);
      if (query != null) {
        Optional<String> copy = copy(name, query);
        entries.addAll(copy.isPresent() ? Set.of() : entries(query));
        entries.add(
            name + " AS (" + copy.map(table -> "SELECT * FROM " + table).orElse(query) + ")");
      }
    }
    return entries;
  }

  private Optional<String> copy(String name, String query) {
    if (!copies.containsKey(name)) {
      try {
        copies.put(
            name, Optional.of(store.apply(WithClause.prepend(List.copyOf(entries(query)), query))));
      } catch (Problem failure) {
        // It may have failed in a column or a row that its reader does not need.
        failure.rethrowIfOfSource();
        copies.put(name, Optional.empty());
      }
    }
    return copies.getOrDefault(name, Optional.empty());
  }
}
