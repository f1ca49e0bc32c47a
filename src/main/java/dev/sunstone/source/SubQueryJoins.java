package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.ScalarQuery;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts joins in the place of a value's sub-queries. Values that share a sub-query share its join.
 */
final class SubQueryJoins {
  private final InPlaceSource source;
  private final Map<Key, Joined> known = new HashMap<>();

  /** The query is an {@link Expr}, since a port's name may come to stand for other rows. */
  private record Key(Table table, Expr query) {}

  SubQueryJoins(InPlaceSource source) {
    this.source = source;
  }

  Joined of(Table table, String reached) {
    Joined asWritten = new Joined(source.value(reached), List.of());
    ScalarQuery.Holes holes = ScalarQuery.in(Sql.enclose(reached));
    List<Joined> parts = Sql.map(holes.queries(), query -> ofQuery(table, query));
    List<Lookup> lookups =
        parts.stream().flatMap(part -> part.lookups().stream()).distinct().toList();
    if (lookups.isEmpty()) {
      return asWritten;
    }
    // What is left may name tables too, so it becomes the user's text again.
    List<String> fillings =
        Sql.map(parts, part -> Sql.enclose(source.engine().dialect().print(part.value())));
    Joined joined = new Joined(source.value(holes.around().fill(fillings)), lookups);
    return source.accepts(joined.addTo(source.allOf(table).withItems(joined.value())))
        ? joined
        : asWritten;
  }

  private Joined ofQuery(Table table, String query) {
    return known.computeIfAbsent(
        new Key(table, source.value(query)),
        absent ->
            SubQueryJoin.of(source, table, query)
                .orElseGet(() -> new Joined(user(query), List.of())));
  }
}
