package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;

import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Rows to show, with their cells as text.
 *
 * @param isCut whether there are more than the limit let through
 */
public record RowList(List<Column> columns, List<List<@Nullable String>> rows, boolean isCut) {
  /** Gives {@code sink} the first rows of an ordered query, and tells whether there are more. */
  public static boolean stream(
      Engine engine,
      Select query,
      int limit,
      Engine.RowReader<List<@Nullable String>> reader,
      Consumer<List<@Nullable String>> sink) {
    // Under a huge LIMIT, a database would keep a heap where it could sort and spill.
    return engine.read(
        limit == Integer.MAX_VALUE ? query : query.limit(limit + 1L),
        rows -> {
          for (int given = 0; given < limit; given++) {
            if (!rows.next()) {
              return false;
            }
            engine.activity().check();
            sink.accept(reader.read(rows));
          }
          return rows.next();
        });
  }

  /** A repeated name gets a number, except its last use, so that the labels keep theirs. */
  public static List<Column> namedApart(List<Column> columns) {
    List<String> names = Column.names(columns);
    return Util.range(names.size()).stream()
        .map(
            i ->
                names.lastIndexOf(names.get(i)) == i
                    ? columns.get(i)
                    : new Column(names.get(i) + "." + (i + 1), columns.get(i).type()))
        .toList();
  }

  /**
   * The input rows that a check flags in some world, in the order of their key or else of their
   * cells.
   */
  public static RowSource flaggedBy(Engine engine, TableCheck check) {
    if (check.isUnfound()) {
      throw Problem.input(
          Place.option("--check"),
          "no check flags these errors. Add --expected to list the cells that are likely to be"
              + " wrong.");
    }
    if (check.gap().isPresent()) {
      return groupsOf(engine, check.gap().get());
    }
    LabelledTable table = check.table();
    List<Integer> all = Util.range(table.columns().size());
    List<Column> columns = CaseTwins.plain(table.columns());
    return ordered(
        engine, columns, selectAll(table.flaggedRows(all)).where(check.suspects()), table.key());
  }

  /** What is known of the rows that a check finds absent, and their number. */
  private static RowSource groupsOf(Engine engine, Gap gap) {
    List<Column> known =
        gap.known().stream().map(CaseTwins.plain(gap.table().columns())::get).toList();
    return ordered(
        engine,
        namedApart(Sql.concat(known, List.of(new Column("_missing", ColumnType.BIGINT)))),
        select(cols(gap.known()).plus(Gap.N).byPosition()).from(gap.groups()),
        List.of());
  }

  /**
   * The rows of a relation whose columns are named by position, in the order of a key and then of
   * all cells.
   */
  public static RowSource ordered(
      Engine engine, List<Column> columns, Relation rows, List<Integer> key) {
    return ordered(engine, columns, rows, each(key, i -> col(i).comparable(columns.get(i).type())));
  }

  /** The same, in some other order first. */
  public static RowSource ordered(Engine engine, List<Column> columns, Relation rows, Exprs first) {
    List<Integer> all = Util.range(columns.size());
    Exprs cells = each(all, i -> col(i).comparable(columns.get(i).type()));
    Select query =
        select(each(all, i -> cells.get(i).asText().as("shown" + i)))
            .from(rows)
            .orderBy(first, cells);
    return new RowSource() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
        return stream(engine, query, limit, row -> Engine.cells(row, 1, all.size()), sink);
      }
    };
  }
}
