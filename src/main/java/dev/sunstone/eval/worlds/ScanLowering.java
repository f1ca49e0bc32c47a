package dev.sunstone.eval.worlds;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Query;
import dev.sunstone.sql.Rows;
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
  private final QueryBuilder query;
  private final boolean marksDraws;
  private final boolean keepsStatistics;
  private final IdentityHashMap<Scan, List<RexNode>> filters = new IdentityHashMap<>();

  ScanLowering(Engine engine, QueryBuilder query, TrackedRel plan, boolean marksDraws) {
    this.keepsStatistics = !engine.keepsRows() && plan.nodes(Scan.class).size() > 1;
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
    List<Block> parts = today(scan, scan.columns(), null, identified);
    return parts.size() == 1 ? parts.get(0) : query.open(query.union(parts));
  }

  Block inWorlds(Scan scan, WorldSource worlds, Batch batch, boolean identified) {
    LabelledTable table = scan.table();
    WorldSource.Variation varied = worlds.of(table, scan.columns(), batch);
    if (keepsStatistics && !identified && varied.foundByKey().isPresent()) {
      return lookUp(scan, worlds.of(table, Sql.concat(table.key(), changed(scan)), batch));
    }
    String mask =
        "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(varied.isVarying(), varied.keptIn(), query.masks().full());
    List<Block> parts =
        new ArrayList<>(
            varied
                .ownRows()
                .map(rows -> List.of(read(scan, rows, mask, identified, column -> null)))
                .orElseGet(() -> today(scan, needed(scan, varied), mask, identified)));
    varied
        .copies(mayPass(scan, varied))
        .ifPresent(
            copies ->
                parts.add(
                    read(
                        scan,
                        "(" + copies + ")",
                        "bit",
                        identified,
                        column ->
                            marksDraws && changed(scan).contains(column)
                                ? varied.mayChange(column)
                                : null)));
    return query.open(query.union(parts));
  }

  /** A flagged row has the identity that its repairs are drawn for, whichever columns are read. */
  private List<Block> today(
      Scan scan, List<Integer> needed, @Nullable String mask, boolean identified) {
    LabelledTable table = scan.table();
    Function<String, Block> read = rows -> read(scan, rows, mask, identified, column -> null);
    return identified && table.hasFlaggedRows()
        ? List.of(
            read.apply(table.wholeIdentifiedRows())
                .filter(table.isFlagged(Util.range(table.columns().size())) + " IS NOT TRUE"),
            read.apply(table.flaggedRows(needed)))
        : List.of(read.apply(identified ? table.identifiedRows(needed) : table.rows(needed)));
  }

  /**
   * The same rows as a join of the table to its varying rows' copies. Through a union, PostgreSQL
   * sees no statistics and no index, and may then join tables in a ruinous order.
   */
  private Block lookUp(Scan scan, WorldSource.Variation varied) {
    LabelledTable table = scan.table();
    List<Integer> changed = changed(scan);
    Select cells = Select.of(Sql.map(Sql.concat(table.key(), changed), Sql::column));
    List<Select> copies = new ArrayList<>();
    copies.add(
        cells
            .and(varied.keptIn(), "bit")
            .from(new Rows.Given(varied.foundByKey().orElseThrow()).as("r"))
            .where(varied.isVarying()));
    varied
        .copies(mayPass(scan, varied))
        .ifPresent(
            rows ->
                copies.add(
                    cells.and("r.bit", "bit").from(new Rows.Given("(" + rows + ")").as("r"))));
    String own = query.alias();
    String copy = query.alias();
    List<String> same =
        Sql.map(table.key(), c -> "%s.%s = %s.%2$s".formatted(copy, Sql.column(c), own));
    List<Block.Field> fields =
        scan.columns().stream()
            .map(
                c ->
                    (changed.contains(c)
                            ? "CASE WHEN %2$s.bit IS NULL THEN %1$s.%3$s ELSE %2$s.%3$s END"
                            : "%1$s.%3$s")
                        .formatted(own, copy, Sql.column(c)))
            .map(Block.Field::new)
            .toList();
    From from =
        new Rows.Given(table.rows(Sql.concat(table.key(), needed(scan, varied))))
            .as(own)
            .join(
                JoinRelType.LEFT,
                new Query.Union(copies).as(copy),
                Sql.and(table.keyIsPrimary() ? same : Sql.concat(same, varied.isVarying())));
    return query.open(
        query.name(
            new Block(
                query.dialect(),
                List.of(from),
                List.of(),
                fields,
                "coalesce(" + copy + ".bit, " + query.masks().full() + ")",
                null)));
  }

  /** A row that fails a condition on steady cells fails it in every world, and needs no copies. */
  private List<String> mayPass(Scan scan, WorldSource.Variation varied) {
    ExpressionSql sql =
        new ExpressionSql(query.dialect(), i -> "r." + Sql.column(scan.columns().get(i)));
    return filters.getOrDefault(scan, List.of()).stream()
        .filter(RexUtil::isDeterministic)
        // One that reads every varying cell would rule out no row.
        .filter(
            condition ->
                changed(scan).isEmpty()
                    || !ExpressionSql.columnsOf(condition).stream()
                        .map(scan.columns()::get)
                        .toList()
                        .containsAll(changed(scan)))
        .map(
            condition ->
                Sql.or(
                    Sql.concat(
                        ExpressionSql.columnsOf(condition).stream()
                            .map(scan.columns()::get)
                            .filter(changed(scan)::contains)
                            .map(varied::mayChange)
                            .toList(),
                        sql.of(condition))))
        .toList();
  }

  private static List<Integer> needed(Scan scan, WorldSource.Variation varied) {
    return varied.keepsToItsColumns() ? scan.columns() : Util.range(scan.table().columns().size());
  }

  private static List<Integer> changed(Scan scan) {
    return Util.range(scan.width()).stream()
        .filter(i -> scan.attributes().get(i).flagged())
        .map(scan.columns()::get)
        .toList();
  }

  private Block read(
      Scan scan,
      String rows,
      @Nullable String mask,
      boolean identified,
      Function<Integer, @Nullable String> drawn) {
    String alias = query.alias();
    List<Block.Field> fields =
        scan.columns().stream()
            .map(column -> new Block.Field(alias + "." + Sql.column(column), drawn.apply(column)))
            .toList();
    return new Block(
        query.dialect(),
        List.of(new Rows.Given(rows).as(alias)),
        List.of(),
        fields,
        mask,
        identified ? alias + "." + LabelledTable.ID : null);
  }
}
