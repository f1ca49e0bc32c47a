package dev.sunstone.connector;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
import org.jspecify.annotations.Nullable;

/** The database that evaluates a run's SQL: an embedded DuckDB, or the source itself. */
public abstract class Engine {
  private final IdentityHashMap<Relation, Relation.Table> tables = new IdentityHashMap<>();

  /** Reads the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Writes rows whose cells are text or null. */
  public interface RowWriter {
    void write(RowSink sink) throws SQLException;
  }

  /** Takes one row. */
  public interface RowSink {
    void add(List<@Nullable String> cells) throws SQLException;
  }

  /**
   * A query in the engine's dialect.
   *
   * @param sharesRows whether it reads rows that are computed once, as only Sunstone's own SQL does
   */
  public record Printed(String sql, boolean sharesRows) {}

  public abstract Activity activity();

  public abstract Dialect dialect();

  public abstract Functions functions();

  public abstract NullCollation nullOrder();

  /**
   * Keeps a client's SQL from files, other servers, the engine's settings, and anything that
   * writes. It closes what the engine can close, and gives the names, in lower case, that SQL must
   * not use.
   *
   * @param files those of the source's tables
   */
  public abstract Set<String> confine(List<Path> files);

  /** Stores rows of text, in columns named by position. */
  public abstract Relation load(int width, RowWriter writer);

  /** With {@code isSmall}, the result is to be fetched whole. */
  protected abstract <T> T execute(Printed query, boolean isSmall, RowReader<T> reader);

  protected abstract List<Column> describe(String select);

  /**
   * Makes a table of a query's rows. If it cannot, each statement that reads them computes them.
   */
  protected abstract Optional<Relation.Table> create(Printed query);

  /** Frees a table that {@link #create} or {@link #load} made. */
  protected abstract void free(Relation.Table table);

  /**
   * A query as the database's own parser reads it, with each operator in parentheses, if it tells.
   */
  public Optional<String> reprint(String select) {
    return Optional.empty();
  }

  /** Whether it has somewhere to keep rows between statements, so that a look at them is cheap. */
  public boolean keepsRows() {
    return true;
  }

  /**
   * Whether a scan gives a table's rows in their stored order, and skips those outside a range of
   * it.
   */
  public boolean keepsRowOrder() {
    return false;
  }

  /** For how many worlds at once a query is rerun, where that takes a copy of its SQL for each. */
  public OptionalInt mostRerunsAtOnce() {
    return OptionalInt.empty();
  }

  /** Whether the source's rows may come to the JVM. */
  public boolean sharesRows() {
    return true;
  }

  /** Runs statements over drawn values, whose rows may come in any order. */
  public <T> T overDrawnValues(Supplier<T> work) {
    return work.get();
  }

  /** Gives {@code reader} the whole result, before its first row. It may run other statements. */
  public final <T> T read(Relation query, RowReader<T> reader) {
    return printing(query, printed -> execute(printed, false, reader));
  }

  /** Reads a result that is small. */
  public final <T> List<T> list(Relation query, RowReader<T> reader) {
    return printing(query, printed -> execute(printed, true, rows -> all(rows, reader)));
  }

  public final <T> T one(Relation query, RowReader<T> reader) {
    return list(query, reader).get(0);
  }

  public final long count(Relation rows) {
    return one(select(Dsl.count()).from(rows), row -> row.getLong(1));
  }

  public final boolean exists(Relation rows) {
    return !list(select(lit(1)).from(rows).limit(1), row -> true).isEmpty();
  }

  /** Whether a stored table has no row that meets a condition. No other relation is run for it. */
  public final boolean isKnownEmpty(Relation rows, Expr condition) {
    return rows instanceof Relation.Table && !exists(Dsl.selectAll(rows).where(condition));
  }

  /** The columns of a query. Nothing is computed for them. */
  public final List<Column> describe(Relation query) {
    return describe(
        new SqlPrinter(dialect(), storage(query, dialect().mostSteps())).statement(query));
  }

  /** As {@link Relation#kept}, but computed now, for a caller that must see it fail or end. */
  public final Relation store(Relation query) {
    Optional<Relation> table =
        keepsRows()
            ? printing(query, printed -> create(printed).map(Relation.class::cast))
            : Optional.empty();
    return table.orElseGet(query::kept);
  }

  /** Frees a relation that is stored, kept or loaded. What was stored from it stays. */
  public final void drop(Relation rows) {
    Relation table = tables.containsKey(rows) ? tables.remove(rows) : rows;
    if (table instanceof Relation.Table own) {
      free(own);
    }
  }

  /** Stores a query's rows while {@code use} runs. */
  public final <T> T withStored(Relation query, Function<Relation, T> use) {
    Relation table = store(query);
    try {
      return use.apply(table);
    } finally {
      drop(table);
    }
  }

  /**
   * Stores a query over drawn values, by the time that its table is asked for. An engine may start
   * on it at once, and then on the summaries of that table which will be asked for.
   */
  public Supplier<Relation> storeAhead(Relation query, Function<Relation, List<Select>> then) {
    return () -> overDrawnValues(() -> store(query));
  }

  /** The rows of some queries for a few numbers each. No item has a name. NULL is read as zero. */
  public abstract List<List<double[]>> summarise(List<Select> summaries);

  /** The numbers of such a query that has one row. */
  public double[] summarise(Select summary) {
    return summarise(List.of(summary)).get(0).get(0);
  }

  /** Announces a summary that will be asked for. An engine may start on it, beside other work. */
  public void expect(Select summary) {}

  /** Makes a table of rows that are kept for the run, which no setting of the moment may change. */
  protected Optional<Relation.Table> keep(Printed query) {
    return create(query);
  }

  /** Stores what {@link Storage} decides on, and gives {@code use} the query over those tables. */
  protected final <T> T printing(Relation query, Function<Printed, T> use) {
    int steps = dialect().mostSteps();
    try {
      return printing(query, steps, use);
    } catch (Problem refused) {
      if (steps == Integer.MAX_VALUE || !EngineFault.isAboutSize(refused)) {
        throw refused;
      }
      // The size of a user's query is only guessed, so now each gets a statement to itself.
      return printing(query, Storage.STEPS_OF_A_USERS_QUERY, use);
    }
  }

  private <T> T printing(Relation query, int mostSteps, Function<Printed, T> use) {
    Storage storage = storage(query, mostSteps);
    List<Relation> passing = new ArrayList<>();
    try {
      for (Relation rows : keepsRows() ? storage.computedOnce() : List.<Relation>of()) {
        boolean isKept = storage.fate(rows) == Storage.Fate.ONCE_A_RUN;
        if (isKept || !dialect().has(Dialect.Capability.SHARES_WITH_ENTRIES)) {
          Relation body = rows instanceof Relation.Marked marked ? marked.rows() : rows;
          Printed select = print(body, storage(body, mostSteps));
          (isKept ? keep(select) : create(select)).ifPresent(table -> tables.put(rows, table));
          passing.addAll(isKept ? List.of() : List.of(rows));
        }
      }
      return use.apply(
          print(query, storage.computedOnce().isEmpty() ? storage : storage(query, mostSteps)));
    } finally {
      passing.forEach(this::drop);
    }
  }

  private Printed print(Relation query, Storage storage) {
    return new Printed(new SqlPrinter(dialect(), storage).statement(query), storage.sharesRows());
  }

  private Storage storage(Relation query, int mostSteps) {
    return Storage.of(query, tables, mostSteps);
  }

  public static <T> List<T> all(ResultSet rows, RowReader<T> reader) throws SQLException {
    List<T> result = new ArrayList<>();
    while (rows.next()) {
      result.add(reader.read(rows));
    }
    return result;
  }

  /** Some of the current row's cells, as text. */
  public static List<@Nullable String> cells(ResultSet row, int first, int count)
      throws SQLException {
    List<@Nullable String> cells = new ArrayList<>();
    while (cells.size() < count) {
      cells.add(row.getString(first + cells.size()));
    }
    return cells;
  }
}
