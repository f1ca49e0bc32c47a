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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a piece of SQL can mean: the WITH entries around it, then the ports, and then a
 * schema's tables.
 *
 * @param entries the outermost first
 */
record Scope(String schema, List<Scope.Bound> entries) {
  /**
   * A name and its plan. It has none if the database refuses it, as it may one that nothing reads.
   *
   * @param spelling the name with its quotes, if it has any
   * @param written where it is defined, unless it is a port
   */
  record Bound(
      String name, String spelling, Optional<Definition> definition, @Nullable Written written) {}

  /** An entry of a WITH clause. */
  record Written(WithClause clause, WithClause.Entry entry) {}

  Scope with(Bound entry) {
    return new Scope(schema, Sql.concat(entries, List.of(entry)));
  }

  /** The entries that the SQL may read itself. */
  List<Bound> namedIn(String sql) {
    Set<String> names = TableNames.candidates(sql);
    return Lists.reverse(
        Lists.reverse(entries).stream()
            .filter(bound -> names.remove(bound.name.toLowerCase(Locale.ROOT)))
            .toList());
  }

  /** The SQL under the WITH entries that it needs, so that it can run alone. */
  String close(Dialect dialect, String sql) {
    List<Written> all =
        entries.stream().flatMap(bound -> Stream.ofNullable(bound.written)).toList();
    Set<String> names = TableNames.candidates(sql);
    Deque<String> items = new ArrayDeque<>();
    String closed = sql;
    for (int i = all.size() - 1; i >= 0; i--) {
      Written written = all.get(i);
      if (written.entry.isNamedIn(names)) {
        names.addAll(TableNames.candidates(written.entry.query()));
        items.push(written.entry.text());
      }
      if (!items.isEmpty() && (i == 0 || !all.get(i - 1).clause.equals(written.clause))) {
        items.push((written.clause.isRecursive() ? "RECURSIVE " : "") + items.pop());
        closed = dialect.with(List.copyOf(items), closed);
        items.clear();
      }
    }
    return closed;
  }
}
