package dev.sunstone.connector;

import dev.sunstone.sql.Column;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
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

  public abstract Activity activity();

  public abstract Dialect dialect();

  public abstract Functions functions();

  public abstract NullCollation nullOrder();

  /** Gives {@code reader} the whole result, before its first row. It may run other statements. */
  public abstract <T> T read(String select, RowReader<T> reader);

  /** The columns of a query, found without running it. */
  public abstract List<Column> describe(String select);

  /**
   * A query as the database's own parser reads it, with each operator in parentheses, if it tells.
   */
  public Optional<String> reprint(String select) {
    return Optional.empty();
  }

  /** A query as a relation that needs no alias, and that is computed wherever it is read. */
  public abstract String view(String select);

  /** A query as a table that is computed once, or once in each statement that reads it. */
  public abstract String store(String select);

  /** Whether {@link #store} computes once in all, so that a look at its rows costs little. */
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

  /**
   * Keeps a client's SQL from files, other servers, the engine's settings, and anything that
   * writes. It closes what the engine can close, and gives the names, in lower case, that SQL must
   * not use.
   *
   * @param files those of the source's tables
   */
  public abstract Set<String> confine(List<Path> files);

  /** Frees what {@link #store} or {@link #load} holds. What was stored from it stays. */
  public abstract void drop(String table);

  /** Stores rows of text, in columns named by position. */
  public abstract String load(int width, RowWriter writer);

  /** Whether an entry of a WITH clause can be computed once for all its readers. */
  public boolean sharesWithItems() {
    return true;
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

  /**
   * Stores a query over drawn values, by the time that its table is asked for. An engine may start
   * on it at once.
   */
  public Supplier<String> storeAhead(String select) {
    return () -> overDrawnValues(() -> store(select));
  }

  /** The same, with the summaries of that table which will be asked for. */
  public Supplier<String> storeAhead(String select, Function<String, List<Summary>> then) {
    return storeAhead(select);
  }

  /** The rows of each summary. They share what they read of stored tables. */
  public List<List<double[]>> summarise(List<Summary> summaries) {
    return summaries.stream()
        .map(
            summary -> {
              int width = summary.items().size();
              return list(summary.select(dialect(), width, "0"), row -> Summary.read(row, width));
            })
        .toList();
  }

  /** Announces a summary that will be asked for. An engine may start on it, beside other work. */
  public void expect(Summary summary) {}

  /** The numbers of a summary that has one row. */
  public double[] summarise(Summary summary) {
    return summarise(List.of(summary)).get(0).get(0);
  }

  /** Reads a result that is small. */
  public <T> List<T> list(String select, RowReader<T> reader) {
    return read(select, rows -> all(rows, reader));
  }

  public final <T> T one(String select, RowReader<T> reader) {
    return list(select, reader).get(0);
  }

  public final long count(String from) {
    return one("SELECT count(*) FROM " + from, row -> row.getLong(1));
  }

  public final boolean exists(String select) {
    return !list("SELECT 1 FROM (" + select + ") AS found LIMIT 1", row -> true).isEmpty();
  }

  /** Stores a query's rows while {@code use} runs. */
  public final <T> T withStored(String select, Function<String, T> use) {
    String table = store(select);
    try {
      return use.apply(table);
    } finally {
      drop(table);
    }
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
