package dev.sunstone.eval.rerun;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.source.Queries;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** The {@code rerun} method: runs a port's own SQL once in each world. It needs no plan. */
public final class Rerun {
  /** The results of a batch of worlds are kept, and compared together. */
  private static final long MOST_ROWS_KEPT = 2_000_000;

  private final Engine engine;
  private final Source source;
  private final WorldSource worlds;
  private final int count;

  /**
   * A port to rerun.
   *
   * @param sql as {@link Source#reach} gave it
   * @param entry the name by which its own flags are found
   * @param held keeps its rows to today's columns
   * @param tables those that it may read, and that may vary
   */
  public record Subject(
      String sql,
      String entry,
      UnaryOperator<Relation> held,
      List<LabelledTable> tables,
      Shape shape) {
    private Relation in(Queries queries, Map<String, UnaryOperator<Relation>> edits) {
      Relation rows = held.apply(queries.editing(edits).of(sql));
      return shape.select(edits.getOrDefault(entry, UnaryOperator.identity()).apply(rows));
    }
  }

  public Rerun(Source source, WorldSource worlds, int count) {
    this.engine = source.engine();
    this.source = source;
    this.worlds = worlds;
    this.count = count;
  }

  /**
   * Whether the SQL gives the observed result again with the varying rows last, where a world has
   * them.
   */
  public boolean repeats(Subject port, Relation observed) {
    Map<Table, Relation> reordered = new HashMap<>();
    for (LabelledTable table :
        port.tables.stream().filter(own -> worlds.onAny(own) && !own.isPort()).toList()) {
      List<Integer> columns = Util.range(table.columns().size());
      WorldSource.Variation varied = worlds.of(table, columns, new Batch(0, 1));
      Select all = select(cols(columns)).from(varied.ownRows().orElseGet(table::rows));
      reordered.put(
          table.table(),
          unionAll(all.where(varied.isVarying().isNotTrue()), all.where(varied.isVarying())));
    }
    Relation again =
        source.resultsIn(
            List.of(Masks.only(1)), bit -> reordered, (bit, queries) -> port.in(queries, Map.of()));
    Double quality =
        new Comparison(engine, port.shape, new Masks(1))
            .of(with(observed, again))
            .tally()
            .mean()
            .quality();
    engine.drop(again);
    return quality == null || quality == 1;
  }

  public Sampler of(Subject port) {
    return new Runs(port, Optional.empty());
  }

  /** The same, where the SQL's observed rows are stored already. */
  public Sampler of(Subject port, Relation observed) {
    return new Runs(port, Optional.of(observed));
  }

  private final class Runs implements Sampler {
    private final Subject port;
    private final Optional<Relation> stored;
    private final Supplier<Integer> bits = Suppliers.memoize(this::mostKept);

    Runs(Subject port, Optional<Relation> stored) {
      this.port = port;
      this.stored = stored;
    }

    @Override
    public int count() {
      return count;
    }

    @Override
    public int bits() {
      return bits.get();
    }

    @Override
    public void read(Batch batch, Consumer<Relation> reader) {
      List<Relation> scratch = new ArrayList<>();
      Relation observed = stored.orElseGet(() -> engine.store(today(port)));
      if (stored.isEmpty()) {
        scratch.add(observed);
      }
      Map<Table, Function<Expr, Relation>> varied =
          worlds.inWorlds(port.tables, batch, scratch::add);
      Function<Expr, Map<String, UnaryOperator<Relation>>> edits =
          PortEdits.byEntry(port.tables, worlds, batch);
      Relation results =
          source.resultsIn(
              each(Util.range(1, batch.masks().references() + 1), Masks::only),
              bit -> Maps.transformValues(varied, in -> in.apply(bit)),
              (bit, queries) -> port.in(queries, edits.apply(bit)));
      reader.accept(with(observed, results));
      scratch.add(results);
      scratch.forEach(engine::drop);
    }

    private int mostKept() {
      if (engine.mostRerunsAtOnce().isPresent()) {
        return engine.mostRerunsAtOnce().getAsInt();
      }
      long rows = engine.count(stored.orElseGet(() -> today(port)));
      return (int) Math.min(Masks.MOST, MOST_ROWS_KEPT / (1 + rows));
    }
  }

  private Relation today(Subject port) {
    return port.shape.select(port.held.apply(source.runnable(port.sql)));
  }

  private static Relation with(Relation observed, Relation results) {
    return unionAll(selectAll(observed).plus(Masks.only(0).as("m")), results).view();
  }
}
