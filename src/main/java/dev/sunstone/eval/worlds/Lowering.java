package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.RowTrace;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.core.JoinRelType;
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
  private final @Nullable RowTrace trace;
  private final WorldJoin worldJoin = new WorldJoin();
  private final Multiset<TrackedRel> readers = HashMultiset.create();
  private final Map<TrackedRel, Masked> shared = new HashMap<>();

  /** Without a {@code run}, there is only the observed world. */
  Lowering(Engine engine, @Nullable BatchRun run, TrackedRel plan, boolean marksDraws) {
    this(engine, run, plan, marksDraws, null);
  }

  /** With a {@code trace}, each row has the identity of the row that it follows. */
  Lowering(
      Engine engine,
      @Nullable BatchRun run,
      TrackedRel plan,
      boolean marksDraws,
      @Nullable RowTrace trace) {
    this.trace = trace;
    this.engine = engine;
    this.run = run;
    this.query =
        new QueryBuilder(engine, run == null ? new Masks(0) : run.batch().masks(), trace != null);
    this.scans =
        new ScanLowering(
            engine, query, plan, marksDraws || plan.nodes().anyMatch(ScanLowering::divides));
    plan.nodes().forEach(node -> readers.addAll(node.children()));
  }

  /** A node's observed rows, with its attributes by position and then one more column. */
  public static Relation observed(Engine engine, TrackedRel node) {
    Block rows = new Lowering(engine, null, node, false).lower(node, false);
    return rows.select(rows.values()).plus(TRUE.as("present"));
  }

  /**
   * Whether a collapse keeps an outer row. The columns are those of that row and of {@code inner}.
   */
  public static Expr hasMatch(From inner, Collapse collapse, ExpressionSql columns) {
    Select rows = select(lit(1)).from(inner);
    return Matches.test(collapse.condition(), collapse.width(), columns, rows, !collapse.negated());
  }

  QueryBuilder query() {
    return query;
  }

  boolean areOftenHarmless() {
    return run != null && run.worlds().areOftenHarmless();
  }

  /** A node's rows, with their identity if {@code identified}. */
  Block lower(TrackedRel node, boolean identified) {
    if (trace != null && (!trace.reaches(node) || node instanceof Aggregation)) {
      Lowering plain = new Lowering(engine, run, node, false);
      Block rows = query.open(plain.query.name(plain.lower(node, false)));
      return trace.reaches(node)
          ? withOwners(rows, (Aggregation) node)
          : rows.withId(NULL.asBigint());
    }
    return node.accept(new OperatorLowering(this, query, identified));
  }

  /** Gives each group that has only one traced row the identity of that row. */
  private Block withOwners(Block groups, Aggregation node) {
    Block input = lower(node.input(), true);
    Exprs keys = cols(node.groups().size());
    Expr id = LabelledTable.ID;
    Relation owners =
        select(keys, min(id).as(id))
            .from(input.select(each(node.groups(), input::field)).plus(input.identity().as(id)))
            .groupBy(keys)
            .having(min(id).eq(max(id)));
    String alias = query.alias();
    Expr on = and(each(Util.range(keys.size()), i -> groups.field(i).agreesWith(col(alias, i))));
    return query.reopen(
        groups.join(JoinRelType.LEFT, query.from(owners.as(alias)), on).withId(id.of(alias)));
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
        ? scans.inWorlds(scan, run, identified)
        : scans.observed(scan, identified);
  }

  /**
   * A definition with one reader stays part of that reader's block, where the database can optimise
   * both together.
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
        : OpaqueLowering.observed(query, node, identified);
  }

  Block ownFlags(OwnFlags node, Block input) {
    PortEdits edits =
        run == null ? null : run.worlds().editsOf(node.today().table(), run.batch()).orElse(null);
    if (edits == null || trace != null) {
      return input;
    }
    List<ColumnType> types = Column.types(node.today().table().columns());
    List<Block.Field> typed =
        Sql.map(
            Ord.zip(input.fields()),
            own -> new Block.Field(own.e.value().cast(types.get(own.i)), own.e.drawn()));
    Masked rows = query.name(input.withFields(typed));
    Set<Integer> drawn = new TreeSet<>(Sets.union(rows.drawn(), Set.copyOf(edits.edited())));
    Relation edited = edits.apply(rows.rows(), rows.drawn(), rows.identified());
    return query.open(new Masked(edited, rows.width(), drawn, true, rows.identified()));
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
