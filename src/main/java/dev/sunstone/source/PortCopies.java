package dev.sunstone.source;

import dev.sunstone.catalog.PortEntries;
import dev.sunstone.frontend.text.OpenPivot;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Stands a stored table in for each port that a query reads, where there are many below it.
 * Otherwise each model of a large project would have all those upstream planned and run again.
 */
final class PortCopies {
  private static final int MOST_INLINED = 8;

  private final Source source;
  private final UnaryOperator<Relation> store;
  private final Queries overCopies;
  private final Map<String, Optional<Relation>> copies = new HashMap<>();

  /** Takes what makes a table of a port's query. */
  PortCopies(Source source, UnaryOperator<Relation> store) {
    this.source = source;
    this.store = store;
    this.overCopies = new Queries(source, Map.of(), this::copy, Map.of());
  }

  /** The way to read a query's ports. */
  Queries queriesFor(String reached) {
    List<PortEntries.Entry> below = source.ports().below(reached);
    // A PIVOT may take its columns from the rows, which a copy for describing lacks.
    return below.size() <= MOST_INLINED
            || Sql.concat(Sql.map(below, PortEntries.Entry::sql), reached).stream()
                .anyMatch(OpenPivot::isIn)
        ? source.observed
        : overCopies;
  }

  /** Takes a table that has a port's rows already. */
  void offer(String entry, Relation table) {
    copies.putIfAbsent(entry, Optional.of(table));
  }

  private Optional<Relation> copy(String entry) {
    if (!copies.containsKey(entry)) {
      try {
        copies.put(entry, Optional.of(store.apply(overCopies.of(source.reachedPort(entry)))));
      } catch (Problem failure) {
        // It may have failed in a column or a row that its reader does not need.
        failure.rethrowIfOfSource();
        copies.put(entry, Optional.empty());
      }
    }
    return copies.getOrDefault(entry, Optional.empty());
  }
}
