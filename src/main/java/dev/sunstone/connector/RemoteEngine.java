package dev.sunstone.connector;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A source that evaluates in place. */
public abstract class RemoteEngine extends Engine {
  private final Session session;
  private final Map<String, Object> values;
  private int names;

  /** A query as the driver is to get it. */
  public record Bound(String sql, List<Object> values) {}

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

  /** Frees all that it has stored, before its session ends. */
  public void close() {}

  @Override
  public final Activity activity() {
    return session.activity();
  }

  @Override
  public OptionalInt mostRerunsAtOnce() {
    return OptionalInt.of(8);
  }

  /** Where the engine can only send SQL, the rows are a list of values in each statement. */
  @Override
  public Relation load(int width, RowWriter writer) {
    List<Exprs> rows =
        Sql.map(rowsOf(writer), cells -> each(Util.range(width), i -> lit(cells.get(i))));
    Relation listed =
        new Relation.Values(rows.isEmpty() ? List.of(cols(width).map(any -> NULL)) : rows);
    return select(cols(width).map(Expr::asText).byPosition())
        .from(listed)
        .where(lit(!rows.isEmpty()))
        .view();
  }

  /** One statement, since a second would compute the shared rows again, or wait its turn. */
  @Override
  public final List<List<double[]>> summarise(List<Select> summaries) {
    int width = summaries.stream().mapToInt(summary -> summary.items().size()).max().orElse(0);
    List<Integer> tags = Util.range(summaries.size());
    List<double[]> rows =
        list(
            unionAll(
                Sql.map(tags, tag -> Summary.padded(summaries.get(tag), dialect(), width, tag))),
            row -> Summary.read(row, width + 1));
    return Sql.map(
        tags,
        tag ->
            rows.stream()
                .filter(row -> row[width] == tag)
                .map(row -> Arrays.copyOf(row, summaries.get(tag).items().size()))
                .toList());
  }

  /** Gives {@code use} the query, for a caller that runs it on the session itself. */
  public final <T> T binding(Relation query, Function<Bound, T> use) {
    return printing(query, printed -> use.apply(bind(printed.sql())));
  }

  /** The user's SQL in a statement has named parameters and comments, which a driver misreads. */
  protected final Bound bind(String sql) {
    List<Object> bound = new ArrayList<>();
    String marked =
        new Parameters(values)
            .mark(
                spelling().apply(SqlText.withoutComments(sql)),
                name -> {
                  bound.add(requireNonNull(values.get(name)));
                  return placeholder(Util.last(bound));
                });
    return new Bound(marked, bound);
  }

  protected final Session session() {
    return session;
  }

  protected final List<List<@Nullable String>> rowsOf(RowWriter writer) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    return session.attempt(
        () -> {
          writer.write(cells -> rows.add(new ArrayList<>(cells)));
          return rows;
        });
  }

  /** Adds a parameter of the engine's own, and gives its name. */
  protected final String parameter(Object value) {
    String name = "sunstone_value_" + names++;
    values.put(name, value);
    return name;
  }

  protected final void forget(Collection<String> parameters) {
    parameters.forEach(values::remove);
  }

  /** How the driver is to get the SQL. */
  protected abstract Spelling spelling();

  protected abstract String placeholder(Object value);
}
