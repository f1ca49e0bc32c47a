package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A table in all worlds. A row that no world changes appears once, with every bit. */
final class ScanLowering {
  /** A larger table would take too much of the server's space. */
  private static final long MOST_STORED_ROWS = 2_000_000;

  private final Engine engine;
  private final QueryBuilder query;
  private final boolean marksDraws;
  private final boolean keepsStatistics;
  private final IdentityHashMap<Scan, List<RexNode>> filters = new IdentityHashMap<>();

  ScanLowering(Engine engine, QueryBuilder query, TrackedRel plan, boolean marksDraws) {
    this.engine = engine;
    // A choice by cost: only a join of the source's own tables has statistics and indexes to lose.
    this.keepsStatistics =
        query.dialect().has(Dialect.Capability.PLANS_BY_TABLES)
            && plan.nodes(Scan.class).size() > 1;
    this.query = query;
    this.marksDraws = marksDraws && query.dialect().has(Dialect.Capability.DIVIDES_BY_ZERO);
  }

  /** Whether a plan needs to know which of its values were drawn. */
  static boolean divides(TrackedRel node) {
    return node.expressions().stream().anyMatch(ScanLowering::divides);
  }

  private static boolean divides(RexNode expression) {
    return expression instanceof RexCall call
        && ((call.getOperator() instanceof SourceOperator operator && operator.divides())
            || call.getOperands().stream().anyMatch(ScanLowering::divides));
  }

  /** Announces the filter directly above a scan. */
  void expect(Scan scan, RexNode condition) {
    filters.put(scan, RelOptUtil.conjunctions(condition));
  }

  Block observed(Scan scan, boolean identified) {
    return today(scan, scan.columns(), null, identified);
  }

  Block inWorlds(Scan scan, BatchRun run, boolean identified) {
    WorldSource worlds = run.worlds();
    Batch batch = run.batch();
    LabelledTable table = scan.table();
    WorldSource.Variation varied = worlds.of(table, scan.columns(), batch);
    if (keepsStatistics && !identified && varied.foundByKey().isPresent()) {
      return lookUp(scan, worlds.of(table, Sql.concat(table.key(), scan.flaggedColumns()), batch));
    }
    Expr mask = when(varied.isVarying(), varied.keptIn(), query.masks().full());
    List<Block> parts = new ArrayList<>();
    parts.add(
        varied
            .ownRows()
            .map(rows -> read(scan, rows, mask, identified, column -> null))
            .orElseGet(() -> today(scan, needed(scan, varied), mask, identified)));
    Function<Integer, @Nullable Expr> drawn =
        column ->
            marksDraws && scan.flaggedColumns().contains(column) ? varied.mayChange(column) : null;
    varied
        .copies(mayPass(scan, varied))
        .ifPresent(copies -> parts.add(read(scan, copies, BIT, identified, drawn)));
    Masked rows = query.union(parts);
    if (keepsStatistics && engine.keepsRows() && table.rowCount() <= MOST_STORED_ROWS) {
      // As a table, the union gets statistics of its own.
      rows = rows.with(run.stored(rows.rows()));
    }
    return query.open(rows);
  }

  /** A flagged row has the identity that its repairs are drawn for, whichever columns are read. */
  private Block today(Scan scan, List<Integer> needed, @Nullable Expr mask, boolean identified) {
    LabelledTable table = scan.table();
    Relation rows = identified ? table.rowsAsDrawn(needed) : table.rows(needed);
    return read(scan, rows, mask, identified, column -> null);
  }

  /**
   * The same rows as a join of the table to its varying rows' copies. Through a union, PostgreSQL
   * sees no statistics and no index, and may then join tables in a ruinous order.
   */
  private Block lookUp(Scan scan, WorldSource.Variation varied) {
    LabelledTable table = scan.table();
    List<Integer> changed = scan.flaggedColumns();
    Exprs cells = cols(Sql.concat(table.key(), changed));
    List<Select> copies = new ArrayList<>();
    copies.add(
        select(cells, varied.keptIn().as(BIT))
            .from(varied.foundByKey().orElseThrow().as("r"))
            .where(varied.isVarying()));
    varied
        .copies(mayPass(scan, varied))
        .ifPresent(rows -> copies.add(select(cells, BIT).from(rows)));
    String own = query.alias();
    String copy = query.alias();
    From from =
        table
            .rows(Sql.concat(table.key(), needed(scan, varied)))
            .as(own)
            .joinedTo(
                JoinRelType.LEFT,
                unionAll(copies).as(copy),
                equal(copy, own, cols(table.key())),
                onlyIf(!table.keyIsPrimary(), varied.isVarying()));
    Exprs values =
        each(
            scan.columns(),
            c ->
                changed.contains(c)
                    ? when(BIT.of(copy).isNull(), col(own, c), col(copy, c))
                    : col(own, c));
    Expr mask = coalesce(BIT.of(copy), query.masks().full());
    return query.reopen(
        query.from(from).withFields(Sql.map(values, Block.Field::new)).withMask(mask));
  }

  /** A row that fails a condition on steady cells fails it in every world, and needs no copies. */
  private Exprs mayPass(Scan scan, WorldSource.Variation varied) {
    ExpressionSql sql = new ExpressionSql(query.dialect(), i -> col("r", scan.columns().get(i)));
    List<Integer> changed = scan.flaggedColumns();
    Exprs conditions = Exprs.NONE;
    for (RexNode condition : filters.getOrDefault(scan, List.of())) {
      List<Integer> varying =
          ExpressionSql.columnsOf(condition).stream()
              .map(scan.columns()::get)
              .filter(changed::contains)
              .toList();
      // One that reads every varying cell would rule out no row.
      if (RexUtil.isDeterministic(condition)
          && (changed.isEmpty() || !varying.containsAll(changed))) {
        conditions = conditions.plus(or(each(varying, varied::mayChange), sql.of(condition)));
      }
    }
    return conditions;
  }

  private static List<Integer> needed(Scan scan, WorldSource.Variation varied) {
    return varied.keepsToItsColumns() ? scan.columns() : Util.range(scan.table().columns().size());
  }

  private Block read(
      Scan scan,
      Relation rows,
      @Nullable Expr mask,
      boolean identified,
      Function<Integer, @Nullable Expr> drawn) {
    String alias = query.alias();
    return query
        .from(rows.as(alias))
        .withFields(Sql.map(scan.columns(), c -> new Block.Field(col(alias, c), drawn.apply(c))))
        .withMask(mask)
        .withId(identified ? LabelledTable.ID.of(alias) : null);
  }
}
