package dev.sunstone.connector;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;

/**
 * A source that evaluates in place. It may be one in which nothing can be created, so views are
 * kept here, and each statement gets those that it reads as a WITH clause.
 */
public abstract class RemoteEngine extends Engine {
  private final Session session;
  private final Map<String, Object> values;
  private final Map<String, Definition> definitions = new LinkedHashMap<>();
  private int names;

  private record Definition(String select, Set<String> reads, boolean shared) {}

  /**
   * A query as the database is to get it.
   *
   * @param readsShared whether it reads a stored table, of which the database has no statistics
   */
  public record Bound(String sql, List<Object> values, boolean readsShared) {}

  public RemoteEngine(Session session, Parameters parameters) {
    this.session = session;
    this.values = new HashMap<>(parameters.values());
  }

  /** The schemas in which the database looks for a table, in order. */
  public abstract List<String> searchPath();

  /** The name that the database takes a word or a quoted name for, if letter case matters to it. */
  public Optional<String> exactName(String name, boolean isQuoted) {
    return Optional.empty();
  }

  /** Whether the word cannot be a name without quotes. */
  public boolean reserves(String word) {
    return false;
  }

  /** The columns of a table that have a collation of their own. */
  public Set<String> collatedColumns(String table) {
    return Set.of();
  }

  @Override
  public final Activity activity() {
    return session.activity();
  }

  @Override
  public final OptionalInt mostRerunsAtOnce() {
    return OptionalInt.of(8);
  }

  @Override
  public final String view(String select) {
    return define(select, false);
  }

  /** One statement, since a second would compute the stored tables again, or wait its turn. */
  @Override
  public final List<List<double[]>> summarise(List<Summary> summaries) {
    int width = summaries.stream().mapToInt(summary -> summary.items().size()).max().orElse(0);
    List<Integer> tags = Util.range(summaries.size());
    List<double[]> rows =
        list(
            Sql.unionAll(
                Sql.map(tags, tag -> summaries.get(tag).select(dialect(), width, tag.toString()))),
            row -> Summary.read(row, width + 1));
    return tags.stream()
        .map(
            tag ->
                rows.stream()
                    .filter(row -> row[width] == tag)
                    .map(row -> Arrays.copyOf(row, summaries.get(tag).items().size()))
                    .toList())
        .toList();
  }

  /** The query with all that it reads. It keeps its line numbers, for the database's errors. */
  public final Bound bind(String select) {
    Set<String> needed = reads(select);
    Deque<String> items = new ArrayDeque<>();
    boolean readsShared = false;
    for (String name : Lists.reverse(List.copyOf(definitions.keySet()))) {
      if (needed.contains(name)) {
        Definition definition = requireNonNull(definitions.get(name));
        needed.addAll(definition.reads());
        readsShared |= definition.shared();
        items.push(dialect().withItem(name, definition.select(), definition.shared()));
      }
    }
    List<Object> bound = new ArrayList<>();
    String sql =
        new Parameters(values)
            .mark(
                spelling()
                    .apply(dialect().with(List.copyOf(items), SqlText.withoutComments(select))),
                name -> {
                  bound.add(requireNonNull(values.get(name)));
                  return placeholder(Util.last(bound));
                });
    return new Bound(sql, bound, readsShared);
  }

  protected final Session session() {
    return session;
  }

  protected final String newName() {
    return Sql.name("$sunstone" + names++);
  }

  protected final String define(String select, boolean shared) {
    String name = newName();
    definitions.put(name, new Definition(SqlText.onOneLine(select), reads(select), shared));
    return name;
  }

  /** Adds a parameter of the engine's own, and gives its name. */
  protected final String parameter(Object value) {
    String name = "sunstone_value_" + names++;
    values.put(name, value);
    return name;
  }

  protected final void forget(String table, Collection<String> parameters) {
    definitions.remove(table);
    parameters.forEach(values::remove);
  }

  /** How the driver is to get the SQL. */
  protected abstract Spelling spelling();

  protected abstract String placeholder(Object value);

  private Set<String> reads(String select) {
    return SqlText.spelledNames(select)
        .map(Sql::name)
        .filter(definitions::containsKey)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
