package dev.sunstone.analysis.assess;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.Engine;
import dev.sunstone.syntax.Sql;
import java.util.List;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Rows to show, with their cells as text.
 *
 * @param isCut whether there are more than the limit let through
 */
public record RowList(List<Column> columns, List<List<@Nullable String>> rows, boolean isCut) {
  /** Takes up to one row more than the limit. */
  static RowList of(List<Column> columns, List<List<@Nullable String>> rows, int limit) {
    return new RowList(columns, rows.subList(0, Math.min(limit, rows.size())), rows.size() > limit);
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

  /** The input rows that a check flags, in the order of their key or else of their cells. */
  public static RowList flaggedBy(Engine engine, TableCheck check, int limit) {
    LabelledTable table = check.table();
    List<Integer> all = Util.range(table.columns().size());
    List<Column> columns = Column.plain(table.columns());
    return first(
        engine, columns, table.flaggedRows(all) + " WHERE " + check.failed(), table.key(), limit);
  }

  /**
   * The first rows of a relation whose columns are named by position, in the order of a key and
   * then of all cells.
   */
  public static RowList first(
      Engine engine, List<Column> columns, String from, List<Integer> key, int limit) {
    List<Integer> all = Util.range(columns.size());
    List<String> cells =
        Sql.map(all, i -> engine.dialect().comparable(Sql.column(i), columns.get(i).type()));
    String select =
        "SELECT %s FROM %s ORDER BY %s LIMIT %s"
            .formatted(
                Sql.list(all, i -> engine.dialect().text(cells.get(i)) + " AS shown" + i),
                from,
                Sql.list(Sql.concat(Sql.map(key, cells::get), cells)),
                limit + 1L);
    return of(columns, engine.list(select, row -> Engine.cells(row, 1, all.size())), limit);
  }
}
