package dev.sunstone.source;

import dev.sunstone.catalog.Table;
import dev.sunstone.sql.Relation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The user's SQL as relations, in one state of the tables. A port that several read is one relation
 * for all of them.
 */
public final class Queries {
  private final Source source;
  private final Map<Table, Relation> replaced;
  private final Function<String, Optional<Relation>> copies;
  private final Map<String, UnaryOperator<Relation>> edits;
  private final Map<String, Relation> ports = new HashMap<>();

  /** Takes the tables that differ from today's. */
  Queries(Source source, Map<Table, Relation> replaced) {
    this(source, replaced, entry -> Optional.empty(), Map.of());
  }

  /** With {@code copies}, which may give a port's stored rows by the name of its entry. */
  Queries(
      Source source,
      Map<Table, Relation> replaced,
      Function<String, Optional<Relation>> copies,
      Map<String, UnaryOperator<Relation>> edits) {
    this.source = source;
    this.replaced = replaced;
    this.copies = copies;
    this.edits = edits;
  }

  /** The same, with the rows of some ports changed, each by the name of its entry. */
  public Queries editing(Map<String, UnaryOperator<Relation>> changes) {
    return new Queries(source, replaced, copies, changes);
  }

  /** Takes what {@link Source#reach} gave. */
  public Relation of(String reached) {
    return of(reached, Map.of());
  }

  /** The same for SQL that is to find more relations under names. These hide ports and tables. */
  public Relation of(String reached, Map<String, Relation> given) {
    Map<String, Relation> names = new LinkedHashMap<>(given);
    for (String entry : source.ports().readBy(reached)) {
      if (!names.containsKey(entry)) {
        names.put(entry, port(entry));
      }
    }
    return source.overTables(new Relation.UserQuery(reached, names), replaced);
  }

  private Relation port(String entry) {
    Relation known = ports.get(entry);
    if (known == null) {
      UnaryOperator<Relation> edit = edits.getOrDefault(entry, UnaryOperator.identity());
      known =
          copies
              .apply(entry)
              .orElseGet(() -> edit.apply(of(source.reachedPort(entry))).definition());
      ports.put(entry, known);
    }
    return known;
  }
}
