package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.OpaqueSql;
import dev.sunstone.plan.Opaque;
import dev.sunstone.source.Queries;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Runs an opaque node's SQL once in each world in which its inputs differ, and folds the results
 * back into masks. A row is identified by its cells, and its ordinal among equal rows.
 */
record OpaqueLowering(BatchRun run, QueryBuilder query, Opaque node) {
  private static final long ALL_REPAIRS = -2;

  static Block observed(QueryBuilder query, Opaque node, boolean identified) {
    Select own =
        selectAll(node.sql().runnable().as("opaque", Sql.columns(node.width())))
            .plus(query.masks().full().as(MASK));
    Block rows = query.open(new Masked(own, node.width(), false));
    if (!identified) {
      return rows;
    }
    Block comparable = rows.withFields(fields(node, i -> rows.field(i).comparable(type(node, i))));
    return identify(query, node, numbered(query.name(comparable)));
  }

  Block lower() {
    Source source = run.source();
    List<Relation> inputs = Sql.map(node.definitions(), run::table);
    Map<Table, Function<Expr, Relation>> varied =
        run.worlds().inWorlds(node.tables(), run.batch(), run::hold);
    BiFunction<Expr, Queries, Relation> sql = inWorld(inputs);
    // Where the engine keeps no rows, a look at the inputs would cost as much as it could save.
    long differing =
        node.tables().stream().noneMatch(run.worlds()::onAny) && source.engine().keepsRows()
            ? differing(inputs)
            : ALL_REPAIRS;
    List<Integer> worlds =
        Util.range(1, query.masks().references() + 1).stream()
            .filter(world -> (differing >> world & 1) == 1)
            .toList();
    List<Relation> results = new ArrayList<>();
    results.add(
        source.resultsIn(
            List.of(query.masks().full().bitAndNot(lit(differing))),
            bit -> Map.of(),
            (alike, queries) -> sql.apply(Masks.only(0), queries)));
    if (!worlds.isEmpty()) {
      results.add(
          source.resultsIn(
              each(worlds, Masks::only),
              bit -> Maps.transformValues(varied, in -> in.apply(bit)),
              sql));
    }
    results.forEach(run::hold);
    Masked all = new Masked(unionAll(results), node.width(), true);
    return identify(query, node, SetLowering.distinct(query, numbered(all)));
  }

  /** Gives the node's rows in the world of a bit. */
  private BiFunction<Expr, Queries, Relation> inWorld(List<Relation> inputs) {
    OpaqueSql sql = node.sql();
    Shape shape = new Shape(sql.columns(), List.of(), Map.of());
    UnaryOperator<Relation> held = sql.mentions().holdingColumns(sql::runnable);
    Function<Expr, Map<String, UnaryOperator<Relation>>> edits =
        PortEdits.byEntry(node.tables(), run.worlds(), run.batch());
    return (bit, queries) -> {
      Map<String, Relation> given = new LinkedHashMap<>();
      Ord.forEach(
          sql.inputs(),
          (input, i) -> given.put(input.spelling(), inWorld(input.columns(), inputs.get(i), bit)));
      return shape.select(held.apply(queries.editing(edits.apply(bit)).of(sql.text(), given)));
    };
  }

  /** An input as it is in one world, with the names and types that the database gives it. */
  private static Relation inWorld(List<Column> columns, Relation table, Expr bit) {
    return select(each(Ord.zip(columns), own -> col(own.i).cast(own.e.type()).as(own.e.name())))
        .from(table)
        .where(MASK.bitAnd(bit).ne(0));
  }

  /** The mask of the worlds that lack an observed row of the inputs, or have another. */
  private long differing(List<Relation> inputs) {
    Expr worlds = when(MASK.bitAnd(lit(1)).eq(0), MASK, query.masks().full().bitAndNot(MASK));
    return inputs.stream()
        .map(
            table ->
                run.source().engine().one(select(bitOr(worlds)).from(table), row -> row.getLong(1)))
        .reduce(0L, (one, other) -> one | other);
  }

  private static Masked numbered(Masked rows) {
    Exprs cells = cols(rows.width());
    Expr ordinal = rowNumber(partitionBy(cells, MASK), orderBy(MASK));
    return new Masked(
        select(cells, ordinal.as(col(rows.width())), MASK).from(rows.rows()),
        rows.width() + 1,
        rows.masked());
  }

  private static Block identify(QueryBuilder query, Opaque node, Masked numbered) {
    Block rows = query.open(numbered);
    return rows.withId(hash(rows.values()))
        .withFields(fields(node, i -> rows.field(i).restored(type(node, i))));
  }

  private static List<Block.Field> fields(Opaque node, Function<Integer, Expr> cell) {
    return Util.range(node.width()).stream().map(cell).map(Block.Field::new).toList();
  }

  private static ColumnType type(Opaque node, int column) {
    return node.sql().columns().get(column).type();
  }
}
