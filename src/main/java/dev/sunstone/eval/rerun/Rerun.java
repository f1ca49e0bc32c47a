package dev.sunstone.eval.rerun;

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
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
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

  /** SQL as {@link Source#reach} gave it, and the input tables that it may read. */
  public record Subject(String sql, List<LabelledTable> tables, Shape shape) {}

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
  public boolean repeats(Subject port, String observed) {
    Map<Table, String> reordered = new HashMap<>();
    for (LabelledTable table :
        port.tables.stream().filter(own -> worlds.onAny(own) && !own.isPort()).toList()) {
      List<Integer> columns = Util.range(table.columns().size());
      WorldSource.Variation varied = worlds.of(table, columns, new Batch(0, 1));
      reordered.put(
          table.table(),
          "SELECT %1$s FROM %2$s WHERE %3$s IS NOT TRUE UNION ALL SELECT %1$s FROM %2$s WHERE %3$s"
              .formatted(
                  Sql.list(columns, Sql::column),
                  varied.ownRows().orElseGet(table::rows),
                  varied.isVarying()));
    }
    String again = source.resultsIn(List.of(Masks.only(1)), bit -> select(port), bit -> reordered);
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
  public Sampler of(Subject port, String observed) {
    return new Runs(port, Optional.of(observed));
  }

  private final class Runs implements Sampler {
    private final Subject port;
    private final Optional<String> stored;
    private final Supplier<Integer> bits = Suppliers.memoize(this::mostKept);

    Runs(Subject port, Optional<String> stored) {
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
    public void read(Batch batch, Consumer<String> reader) {
      List<String> scratch = new ArrayList<>();
      String observed = stored.orElseGet(() -> engine.store(source.runnable(select(port))));
      if (stored.isEmpty()) {
        scratch.add(observed);
      }
      Map<Table, UnaryOperator<String>> varied = worlds.inWorlds(port.tables, batch, scratch::add);
      BinaryOperator<String> edited = PortEdits.inEntries(port.tables, worlds, batch, scratch::add);
      String results =
          source.resultsIn(
              Sql.map(Util.range(1, batch.masks().references() + 1), Masks::only),
              bit -> edited.apply(select(port), bit),
              bit -> Maps.transformValues(varied, in -> in.apply(bit)));
      reader.accept(with(observed, results));
      Sql.concat(scratch, results).forEach(engine::drop);
    }

    private int mostKept() {
      return engine
          .mostRerunsAtOnce()
          .orElseGet(
              () -> {
                long rows =
                    engine.count(
                        stored.orElseGet(() -> engine.view(source.runnable(select(port)))));
                return (int) Math.min(Masks.MOST, MOST_ROWS_KEPT / (1 + rows));
              });
    }
  }

  private String select(Subject port) {
    return port.shape.select(engine.dialect(), port.sql);
  }

  private String with(String observed, String results) {
    return engine.view(
        "SELECT *, %s AS m FROM %s UNION ALL SELECT * FROM %s"
            .formatted(Masks.only(0), observed, results));
  }
}
