package dev.sunstone.worlds;

import dev.sunstone.count.Comparison;
import dev.sunstone.count.Masks;
import dev.sunstone.count.Shape;
import dev.sunstone.count.Tally;
import dev.sunstone.label.LabelledTable;
import dev.sunstone.label.Labels;
import dev.sunstone.source.Dialect;
import dev.sunstone.source.Engine;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/** The {@code rerun} method: runs a port's own SQL once in each repair. It needs no plan. */
public final class Rerun {
  private static final Pattern READS_PAST_THE_CATALOGUE =
      Pattern.compile("read_\\w+|\\w+_scan|query|query_table");

  private static final String WORLD = "world";

  /** The results of a batch of worlds are kept, and compared together. */
  private static final long MOST_ROWS_KEPT = 2_000_000;

  private final Engine engine;
  private final Source source;
  private final Labels labels;
  private final Draws draws;
  private final int count;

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
        if ((isCall && READS_PAST_THE_CATALOGUE.matcher(name).matches())
            || (mayBeTable && name.matches(".*\\.(csv|tsv|parquet|json|duckdb|db)(\\.gz)?'?"))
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
    List<String> result = new ArrayList<>();
    source.withReplaced(
        reordered, () -> result.add(engine.store("SELECT * FROM " + Sql.enclose(sql))));
    Double quality = Comparison.of(engine, shape, observed, result.get(0)).mean().quality();
    engine.drop(result.get(0));
    return quality == null || quality == 1;
  }

  private static String unflagged(LabelledTable table) {
    List<Integer> columns = Util.range(table.columns().size());
    return "SELECT %s FROM %s WHERE %s IS NOT TRUE"
        .formatted(Sql.list(columns, Sql::column), table.rows(), table.isFlagged(columns));
  }

  /** Tallies the SQL's results, and tells {@code progress} the share of the worlds that is done. */
  public Tally evaluate(String sql, String observed, Shape shape, DoubleConsumer progress) {
    int size =
        (int) Math.max(1, Math.min(Masks.MOST, MOST_ROWS_KEPT / (1 + engine.count(observed))));
    List<Tally> tallies = new ArrayList<>();
    for (Batch batch : Batch.covering(count, size)) {
      List<String> scratch = new ArrayList<>();
      Map<Table, String> repaired = new HashMap<>();
      flaggedTables(sql)
          .forEach(table -> repaired.put(table.table(), repaired(table, batch, scratch)));
      String results =
          engine.store(
              "SELECT *, %s AS m FROM %s AS o(%s)"
                  .formatted(
                      Masks.only(0), observed, Sql.list(Sql.columns(shape.columns().size()))));
      scratch.add(results);
      source.withReplaced(
          repaired,
          () -> {
            for (int world = 1; world <= batch.count(); world++) {
              engine.run(Dialect.setVariable(WORLD, Masks.only(world)));
              engine.run(
                  "INSERT INTO %s SELECT *, %s FROM %s"
                      .formatted(results, Masks.only(world), Sql.enclose(sql)));
              progress.accept((double) (batch.skipped() + world) / count);
            }
          });
      tallies.add(new Comparison(engine, shape, batch.masks()).of(results));
      scratch.forEach(engine::drop);
    }
    return tallies.stream().reduce(Tally::and).orElseThrow();
  }

  /**
   * The table as it is in the current world of a batch. It adds what it stores to {@code scratch}.
   */
  private String repaired(LabelledTable table, Batch batch, List<String> scratch) {
    List<Integer> columns = Util.range(table.columns().size());
    List<Integer> flagged = Draws.flagged(table, columns);
    String rows = table.flaggedRows(columns);
    String kept = unflagged(table);
    if (flagged.isEmpty()) {
      return kept;
    }
    String drawn = engine.store("SELECT * FROM " + draws.repairs(table, flagged, batch, List.of()));
    scratch.add(drawn);
    return "%s UNION ALL SELECT %s FROM %s AS r JOIN %s AS d ON d.id = r.id WHERE d.bit = %s"
        .formatted(
            kept,
            Sql.list(
                columns, column -> (flagged.contains(column) ? "d." : "r.") + Sql.column(column)),
            rows,
            drawn,
            Dialect.variable(WORLD));
  }
}
