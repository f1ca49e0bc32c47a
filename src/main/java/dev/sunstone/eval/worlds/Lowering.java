package dev.sunstone.eval.worlds;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.SqlPrinter;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a tracked plan to one statement over world masks. A node with several readers is lowered
 * once.
 */
public final class Lowering {
  private final Engine engine;
  private final QueryBuilder query;
  private final ScanLowering scans;
  private final @Nullable BatchRun run;
  private final WorldJoin worldJoin = new WorldJoin();
  private final Multiset<TrackedRel> readers = HashMultiset.create();
  private final Map<TrackedRel, Masked> shared = new HashMap<>();

  /** Without a {@code run}, there is only the observed world. */
  Lowering(Engine engine, @Nullable BatchRun run, TrackedRel plan, boolean marksDraws) {
    this.engine = engine;
    this.run = run;
    this.query = new QueryBuilder(engine, run == null ? new Masks(0) : run.batch().masks());
    this.scans =
        new ScanLowering(
            engine, query, plan, marksDraws || plan.nodes().anyMatch(ScanLowering::divides));
    plan.nodes().forEach(node -> readers.addAll(node.children()));
  }

  /**
   * The SQL of a node's observed rows, with its attributes by position and then one more column.
   */
  public static String observed(Engine engine, TrackedRel node) {
    Lowering lowering = new Lowering(engine, null, node, false);
    Block rows = lowering.lower(node, false);
    return lowering.query.finish(rows.select(rows.values()).and("TRUE", "present"));
  }

  /** SQL for whether a collapse keeps an outer row, with {@code inner} as {@code inner_rows}. */
  public static String hasMatch(
      Dialect dialect, String inner, Collapse collapse, ExpressionSql columns) {
    Select rows = Select.of(List.of("1")).from(new Rows.Given("(" + inner + ")").as("inner_rows"));
    return new SqlPrinter(dialect, Map.of())
        .condition(
            Matches.exists(
                collapse.condition(), collapse.width(), columns, rows, !collapse.negated()));
  }

  QueryBuilder query() {
    return query;
  }

  /** A node's rows, with their identity if {@code identified}. */
  Block lower(TrackedRel node, boolean identified) {
    return node.accept(new OperatorLowering(this, query, identified));
  }

  /** Announces a filter, which a scan below it can use. */
  void expect(FilterBoolean filter) {
    if (filter.base() instanceof Scan scan) {
      scans.expect(scan, filter.condition());
    }
  }

  /** Every pair of two nodes' rows, in the worlds that both are in. */
  Block pairs(TrackedRel left, Block leftRows, TrackedRel right, Block rightRows) {
    return leftRows.mask() != null && rightRows.mask() != null && worldJoin.paysFor(left, right)
        ? WorldJoin.pairs(query, leftRows, rightRows)
        : leftRows.times(rightRows);
  }

  Block scan(Scan scan, boolean identified) {
    return run != null && scan.isReached()
        ? scans.inWorlds(scan, run.worlds(), run.batch(), identified)
        : scans.observed(scan, identified);
  }

  /**
   * One that only this reader has stays part of its block, so that the database sees through it.
   */
  Block named(Named node, boolean identified) {
    Optional<Block> stored = run == null ? Optional.empty() : run.shared(node, identified, query);
    if (stored.isPresent()) {
      return stored.get();
    }
    return readers.count(node) <= 1
        ? body(node, identified)
        : open(once(node, identified, () -> query.name(body(node, identified))), identified);
  }

  Block body(Named node, boolean identified) {
    return run == null
        ? lower(node.input(), identified)
        : engine
            .activity()
            .traced("lower " + node.detail(), () -> lower(node.input(), identified), unused -> "");
  }

  Block opaque(Opaque node, boolean identified) {
    return run != null && node.isReached()
        ? open(run.opaque(node), identified)
        : OpaqueLowering.observed(engine, query, node, identified);
  }

  Block ownFlags(OwnFlags node, Block input) {
    if (run == null) {
      return input;
    }
    PortEdits edits = run.edits(node.today().table());
    Masked rows =
        query.name(
            input.withFields(
                Util.range(node.width()).stream()
                    .map(
                        i ->
                            new Block.Field(
                                node.today().table().columns().get(i).type().cast(input.field(i)),
                                input.fields().get(i).drawn()))
                    .toList()));
    Set<Integer> drawn = new TreeSet<>(Sets.union(rows.drawn(), Set.copyOf(edits.edited())));
    return query.open(
        new Masked(
            query.with(edits.apply(rows.rows(), rows.drawn(), rows.identified())),
            rows.width(),
            drawn,
            true,
            rows.identified()));
  }

  Block aggregation(Aggregation node, boolean identified) {
    return AggregateLowering.open(
        query,
        node,
        once(node, false, () -> new AggregateLowering(this, node).lower()),
        identified);
  }

  private Masked once(TrackedRel node, boolean identified, Supplier<Masked> lowering) {
    Masked rows = shared.get(node);
    if (rows == null || (identified && !rows.identified())) {
      rows = lowering.get();
      shared.put(node, rows);
    }
    return rows;
  }

  private Block open(Masked rows, boolean identified) {
    return identified ? query.open(rows) : query.open(rows).withId(null);
  }
}
