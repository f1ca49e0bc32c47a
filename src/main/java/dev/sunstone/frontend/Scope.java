package dev.sunstone.frontend;

import com.google.common.collect.Lists;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What the names in a piece of SQL can mean: the WITH entries around it, and then a schema's
 * tables.
 *
 * @param entries the outermost first
 */
record Scope(String schema, List<Scope.Bound> entries) {
  /**
   * An entry and its plan. It has none if the database refuses it, as it may one that nothing
   * reads.
   *
   * @param clause the same for the entries of one WITH clause
   */
  record Bound(WithClause clause, WithClause.Entry entry, Optional<Definition> definition) {}

  Scope with(Bound entry) {
    return new Scope(schema, Sql.concat(entries, List.of(entry)));
  }

  /** The entries that the SQL may read itself. */
  List<Bound> namedIn(String sql) {
    Set<String> names = TableNames.candidates(sql);
    return Lists.reverse(
        Lists.reverse(entries).stream()
            .filter(bound -> names.remove(bound.entry.name().toLowerCase(Locale.ROOT)))
            .toList());
  }

  /** The SQL under the entries that it needs, so that a database can run it. */
  String close(Dialect dialect, String sql) {
    Set<String> names = TableNames.candidates(sql);
    Deque<String> items = new ArrayDeque<>();
    String closed = sql;
    for (int i = entries.size() - 1; i >= 0; i--) {
      Bound bound = entries.get(i);
      if (bound.entry.isNamedIn(names)) {
        names.addAll(TableNames.candidates(bound.entry.query()));
        items.push(bound.entry.text());
      }
      if (!items.isEmpty() && (i == 0 || !entries.get(i - 1).clause.equals(bound.clause))) {
        items.push((bound.clause.isRecursive() ? "RECURSIVE " : "") + items.pop());
        closed = dialect.with(List.copyOf(items), closed);
        items.clear();
      }
    }
    return closed;
  }
}
