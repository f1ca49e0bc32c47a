package dev.sunstone.worlds;

import com.google.common.collect.Maps;
import dev.sunstone.count.Comparison;
import dev.sunstone.count.Masks;
import dev.sunstone.count.Shape;
import dev.sunstone.engine.Engine;
import dev.sunstone.engine.Functions;
import dev.sunstone.engine.RemoteEngine;
import dev.sunstone.label.LabelledTable;
import dev.sunstone.label.Labels;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Token;
import dev.sunstone.sql.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** The {@code rerun} method: runs a port's own SQL once in each repair. It needs no plan. */
public final class Rerun {

  /** The results of a batch of worlds are kept, and compared together. */
  private static final long MOST_ROWS_KEPT = 2_000_000;

  /**
   * A source that evaluates in place gets one statement for a batch, with a copy of the SQL for
   * each world.
   */
  private static final int MOST_COPIES = 8;

  private final Engine engine;
  private final Source source;
  private final Labels labels;
  private final Draws draws;
  private final int count;

  /** Where one batch holds every repair, all ports share it. */
  private final Map<LabelledTable, String> repairs = new HashMap<>();

  public Rerun(Source source, Labels labels, Draws draws, int count) {
    this.engine = source.engine();
    this.source = source;
    this.labels = labels;
    this.draws = draws;
    this.count = count;
  }

  /** A way in which the SQL may read a flagged table other than by its name, if it has one. */
  public Optional<String> hiddenRead(String sql) {
    Deque<String> texts = new ArrayDeque<>(source.withViews(sql));
    Set<String> macros = new HashSet<>();
    while (!texts.isEmpty()) {
      List<Token> tokens = Tokens.of(texts.pop());
      for (int i = 0; i < tokens.size(); i++) {
        String name = tokens.get(i).name().toLowerCase(Locale.ROOT);
        boolean isCall = i + 1 < tokens.size() && tokens.get(i + 1).is("(");
        boolean mayBeTable =
            i > 0
                && (tokens.get(i - 1).is("from")
                    || tokens.get(i - 1).is("join")
                    || tokens.get(i - 1).is(","));
        String macro = isCall ? source.macros().get(name) : null;
        if ((isCall && Functions.runsText(name, Tokens.names(Objects.toString(macro, ""))))
            || (mayBeTable && name.matches(".*\\.(csv|tsv|parquet|json|duckdb|db)(\\.gz)?'?"))
            || (mayBeTable
                && name.matches("csv|json|parquet|orc|delta")
                && Tokens.lowerCase(tokens, i + 1).equals("."))
            || name.startsWith("$source")
            || (macro != null && !flaggedTables(macro).isEmpty())) {
          return Optional.of(tokens.get(i).text());
        }
        if (macro != null && macros.add(name)) {
          texts.push(macro);
        }
      }
    }
    return Optional.empty();
  }

  /** The tables with flags that the SQL may read, itself or through views. */
  public List<LabelledTable> flaggedTables(String sql) {
    Set<Table> mentioned = new HashSet<>();
    source.withViews(sql).forEach(text -> mentioned.addAll(source.catalog().mentionedIn(text)));
    return labels.inputs().stream()
        .filter(table -> mentioned.contains(table.table()) && table.hasFlags())
        .toList();
  }

  /**
   * Whether the SQL gives the observed result again with the flagged rows last, where a repair has
   * them.
   */
  public boolean repeats(String sql, String observed, Shape shape) {
    Map<Table, String> reordered = new HashMap<>();
    for (LabelledTable table : flaggedTables(sql)) {
      List<Integer> columns = Util.range(table.columns().size());
      reordered.put(
          table.table(),
          unflagged(table)
              + " UNION ALL SELECT "
              + Sql.list(columns, Sql::column)
              + " FROM "
              + table.flaggedRows(columns));
    }
    String again =
        source.resultsIn(
            List.of(Masks.only(1)), shape.select(engine.dialect(), sql), bit -> reordered);
    Double quality =
        new Comparison(engine, shape, new Masks(1))
            .of(with(observed, again))
            .tally()
            .mean()
            .quality();
    engine.drop(again);
    return quality == null || quality == 1;
  }

  private static String unflagged(LabelledTable table) {
    List<Integer> columns = Util.range(table.columns().size());
    return "SELECT %s FROM %s WHERE %s IS NOT TRUE"
        .formatted(Sql.list(columns, Sql::column), table.rows(), table.isFlagged(columns));
  }

  public Sampler of(String sql, Shape shape) {
    String observed = source.runnable(shape.select(engine.dialect(), sql));
    return (apart, reader) ->
        engine.withStored(
            observed,
            stored -> {
              of(sql, stored, shape).forEachBatch(apart, reader);
              return true;
            });
  }

  /** The same, where the SQL's observed rows are stored already. */
  public Sampler of(String sql, String observed, Shape shape) {
    return (apart, reader) -> {
      long fitting =
          engine instanceof RemoteEngine
              ? MOST_COPIES
              : MOST_ROWS_KEPT / (1 + engine.count(observed));
      for (Batch batch : Batch.covering(count, (int) Math.min(Masks.MOST, fitting), apart)) {
        List<String> scratch = new ArrayList<>();
        Map<Table, UnaryOperator<String>> repaired = new HashMap<>();
        flaggedTables(sql)
            .forEach(table -> repaired.put(table.table(), repaired(table, batch, scratch)));
        String results =
            source.resultsIn(
                Sql.map(Util.range(1, batch.masks().references() + 1), Masks::only),
                shape.select(engine.dialect(), sql),
                bit -> Maps.transformValues(repaired, in -> in.apply(bit)));
        reader.accept(batch, with(observed, results));
        Sql.concat(scratch, results).forEach(engine::drop);
      }
    };
  }

  private String with(String observed, String results) {
    return engine.view(
        "SELECT *, %s AS m FROM %s UNION ALL SELECT * FROM %s"
            .formatted(Masks.only(0), observed, results));
  }

  /**
   * The table as it is in the world with a given bit. It adds what it stores to {@code scratch}.
   */
  private UnaryOperator<String> repaired(LabelledTable table, Batch batch, List<String> scratch) {
    List<Integer> columns = Util.range(table.columns().size());
    List<Integer> flagged = Draws.flagged(table, columns);
    String rows = table.flaggedRows(columns);
    UnaryOperator<String> kept =
        bit ->
            batch.apart().isEmpty()
                ? unflagged(table)
                : "%s UNION ALL SELECT %s FROM %s WHERE (%s & %s) <> 0"
                    .formatted(
                        unflagged(table),
                        Sql.list(columns, Sql::column),
                        rows,
                        batch.unrepaired(table, columns),
                        bit);
    if (flagged.isEmpty()) {
      return kept;
    }
    Supplier<String> draw = () -> engine.store(draws.repairs(table, flagged, batch, List.of()));
    boolean isOnlyBatch = batch.equals(new Batch(0, count));
    String drawn = isOnlyBatch ? repairs.computeIfAbsent(table, absent -> draw.get()) : draw.get();
    if (!isOnlyBatch) {
      scratch.add(drawn);
    }
    String cells =
        Sql.list(columns, column -> (flagged.contains(column) ? "d." : "r.") + Sql.column(column));
    return bit -> {
      String copies =
          "SELECT %s FROM %s AS r JOIN %s AS d ON d.id = r.id WHERE (d.bit & %s) <> 0"
              .formatted(cells, rows, drawn, bit);
      // PostgreSQL would join them anew for each run of a correlated sub-query.
      return kept.apply(bit)
          + " UNION ALL "
          + (engine.keepsRows() ? copies : "SELECT * FROM " + engine.store(copies));
    };
  }
}
