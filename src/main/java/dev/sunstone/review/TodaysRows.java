package dev.sunstone.review;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The rows of a table that the lines of a sheet speak of, found by their key. */
final class TodaysRows {
  private final LabelledTable table;
  private final Engine engine;
  private final List<Integer> columns;

  /**
   * A row as it is today.
   *
   * @param cells as text, by column
   * @param failed the positions of the checks that it fails
   */
  record Row(String id, Map<Integer, @Nullable String> cells, Set<Integer> failed) {}

  TodaysRows(LabelledTable table) {
    this.table = table;
    this.engine = table.engine();
    this.columns =
        Util.range(table.columns().size()).stream()
            .filter(column -> Review.isPossible(table, column))
            .toList();
  }

  /** The rows that a sheet can have. A duplicate is taken at the word of its check. */
  static String reviewable(LabelledTable table) {
    return Sql.and(
        Sql.concat(
            Sql.map(table.key(), column -> Sql.column(column) + " IS NOT NULL"),
            isDuplicate(table) + " IS NOT TRUE"));
  }

  static String isDuplicate(LabelledTable table) {
    return Sql.or(
        table.tableChecks().stream()
            .filter(check -> check.type().equals("unique"))
            .map(TableCheck::failed)
            .toList());
  }

  /** Takes the key's cells of each line, and gives for each line the rows that they may mean. */
  ListMultimap<Integer, Row> find(List<List<String>> keys) {
    List<Integer> key = table.key();
    Dialect dialect = engine.dialect();
    String wanted =
        engine.load(
            key.size() + 1,
            sink -> {
              for (Ord<List<String>> line : Ord.zip(keys)) {
                for (List<String> meant :
                    Lists.cartesianProduct(
                        Util.range(key.size()).stream()
                            .map(i -> readings(key.get(i), line.e.get(i)))
                            .toList())) {
                  sink.add(new ArrayList<>(Sql.concat(meant, Integer.toString(line.i))));
                }
              }
            });
    List<String> matches =
        Sql.map(
            Util.range(key.size()),
            i ->
                loose("r." + Sql.column(key.get(i)), key.get(i))
                    + " = "
                    + loose(type(key.get(i)).cast("k." + Sql.column(i)), key.get(i)));
    List<String> items =
        new ArrayList<>(List.of("k." + Sql.column(key.size()), dialect.text("r.id")));
    columns.forEach(column -> items.add(dialect.text("r." + Sql.column(column))));
    table.tableChecks().forEach(check -> items.add("r." + check.failed() + " IS TRUE"));
    ListMultimap<Integer, Row> found = ArrayListMultimap.create();
    engine.list(
        "SELECT %s FROM (SELECT * FROM %s WHERE %s) AS r JOIN %s AS k ON %s"
            .formatted(
                Sql.list(Sql.asColumns(items)),
                table.rowsAsDrawn(Util.range(table.columns().size())),
                reviewable(table),
                wanted,
                Sql.and(matches)),
        row -> found.put(Integer.valueOf(row.getString(1)), read(row)));
    return found;
  }

  List<String> readings(int column, String text) {
    return Notation.of(type(column)).stream()
        .flatMap(notation -> notation.read(text).stream())
        .distinct()
        .toList();
  }

  /** A spreadsheet drops a code's leading zeros. */
  private String loose(String cell, int column) {
    return type(column).isText() ? "trim(LEADING '0' FROM trim(" + cell + "))" : cell;
  }

  private Row read(ResultSet row) throws SQLException {
    Map<Integer, @Nullable String> cells = new HashMap<>();
    for (Ord<Integer> column : Ord.zip(columns)) {
      cells.put(column.e, row.getString(3 + column.i));
    }
    Set<Integer> failed = new HashSet<>();
    for (int check = 0; check < table.checks().size(); check++) {
      if (row.getBoolean(3 + columns.size() + check)) {
        failed.add(check);
      }
    }
    return new Row(row.getString(2), cells, failed);
  }

  private ColumnType type(int column) {
    return table.columns().get(column).type();
  }
}
