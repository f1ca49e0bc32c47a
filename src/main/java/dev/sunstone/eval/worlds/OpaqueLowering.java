package dev.sunstone.eval.worlds;

import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.OpaqueSql;
import dev.sunstone.plan.Opaque;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.apache.jena.query.Query;

/**
 * Runs an opaque node's SQL once in each world in which its inputs differ, and folds the results
 * back into masks. A row is identified by its cells, and its ordinal among equal rows.
 */
record OpaqueLowering(BatchRun run, QueryBuilder query, Opaque node) {
  static Block observed(Engine engine, QueryBuilder query, Opaque node, boolean identified) {
    Masked rows =
        new Masked(
            new Rows.Given(
                engine.view(
                    "SELECT *, %s AS m FROM %s AS opaque(%s)"
                        .formatted(
                            query.masks().full(),
                            Sql.enclose(node.sql().runnable()),
                            Sql.list(Sql.columns(node.width()))))),
            node.width(),
            false);
    if (!identified) {
      return query.open(rows);
    }
    Block cells = query.open(rows);
    return identify(
        query,
        node,
        numbered(
            query,
            query.name(
                cells.withFields(
                    each(node, i -> query.dialect().comparable(cells.field(i), type(node, i)))))));
  }

  Block lower() {
    Source source = run.source();
    Dialect dialect = query.dialect();
    List<String> inputs = Sql.map(node.definitions(), run::table);
    Map<Table, UnaryOperator<String>> varied =
        run.worlds().inWorlds(node.tables(), run.batch(), run::hold);
    Shape shape = new Shape(node.sql().columns(), List.of(), Map.of());
    UnaryOperator<String> held = node.sql().mentions().holdingColumns(node.sql()::runnable);
    BinaryOperator<String> edited =
        PortEdits.inEntries(node.tables(), run.worlds(), run.batch(), run::hold);
    UnaryOperator<String> sql =
        bit ->
            shape.select(
                dialect,
                held.apply(
                    dialect.with(
                        Sql.map(
                            Util.range(inputs.size()),
                            i -> entry(node.sql().inputs().get(i), inputs.get(i), bit)),
                        edited.apply(node.sql().text(), bit))));
    long differing =
        node.tables().stream().noneMatch(run.worlds()::onAny) && source.engine().keepsRows()
            ? differing(inputs)
            : -2;
    List<String> bits =
        Util.range(1, query.masks().references() + 1).stream()
            .filter(world -> (differing >> world & 1) == 1)
            .map(Masks::only)
            .toList();
    List<String> results = new ArrayList<>();
    results.add(
        source.resultsIn(
            List.of(dialect.bitAndNot(query.masks().full(), "(" + differing + ")")),
            same -> sql.apply(Masks.only(0)),
            bit -> Map.of()));
    if (!bits.isEmpty()) {
      results.add(
          source.resultsIn(bits, sql, bit -> Maps.transformValues(varied, in -> in.apply(bit))));
    }
    results.forEach(run::hold);
    Masked all =
        new Masked(
            new Query.Union(
                results.stream().map(table -> Select.all(new Rows.Given(table).as("r"))).toList()),
            node.width(),
            true);
    return identify(query, node, SetLowering.distinct(query, numbered(query, all)));
  }

  /** An input as it is in one world, with the names and types that the database gives it. */
  private String entry(OpaqueSql.Input input, String table, String bit) {
    List<Column> columns = input.columns();
    return query
        .dialect()
        .withItem(
            input.spelling(),
            "SELECT %s FROM %s WHERE %s <> 0"
                .formatted(
                    Sql.list(
                        Util.range(columns.size()),
                        i ->
                            columns.get(i).type().cast(Sql.column(i))
                                + " AS "
                                + Sql.name(columns.get(i).name())),
                    table,
                    query.dialect().bitAnd("m", bit)),
            false);
  }

  /** The mask of the worlds that lack an observed row of the inputs, or have another. */
  private long differing(List<String> inputs) {
    Dialect dialect = query.dialect();
    String worlds =
        "CASE WHEN %s = 0 THEN m ELSE %s END"
            .formatted(dialect.bitAnd("m", "1"), dialect.bitAndNot(query.masks().full(), "m"));
    return inputs.stream()
        .map(
            table ->
                run.source()
                    .engine()
                    .one(
                        "SELECT " + dialect.bitOr(worlds, List.of()) + " FROM " + table,
                        row -> row.getLong(1)))
        .reduce(0L, (one, other) -> one | other);
  }

  private static Masked numbered(QueryBuilder query, Masked rows) {
    List<String> cells = Sql.columns(rows.width());
    String ordinal =
        "row_number() OVER (PARTITION BY " + Sql.list(Sql.concat(cells, "m")) + " ORDER BY m)";
    return new Masked(
        query.with(
            Select.columns(Sql.concat(cells, ordinal)).and("m", "m").from(rows.rows().as("r"))),
        rows.width() + 1,
        rows.masked());
  }

  private static Block identify(QueryBuilder query, Opaque node, Masked numbered) {
    Block rows = query.open(numbered);
    return rows.withId(query.dialect().hash(rows.values()))
        .withFields(each(node, i -> query.dialect().restored(rows.field(i), type(node, i))));
  }

  private static List<Block.Field> each(Opaque node, Function<Integer, String> cell) {
    return Util.range(node.width()).stream().map(cell).map(Block.Field::new).toList();
  }

  private static ColumnType type(Opaque node, int column) {
    return node.sql().columns().get(column).type();
  }
}
