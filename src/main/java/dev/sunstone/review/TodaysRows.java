package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that the lines of a sheet speak of. They are found by their key, or else by a
 * digest of their cells and their place among identical rows.
 */
final class TodaysRows {
  /** In a table with no key, what a sheet calls a row. */
  static final Expr NAME = col("name");

  static final Expr PLACE = col("place");

  private static final Expr LINE = col("line");
  private static final int DIGEST_LENGTH = 16;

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

  /** Those that can go through a sheet. */
  List<Integer> columns() {
    return columns;
  }

  /** The rows that a sheet can have. A duplicate is taken at the word of its check. */
  Relation reviewable() {
    Exprs name = onlyIf(table.key().isEmpty(), name(cols(columns), ID).as(NAME));
    return selectAll(table.rowsAsDrawn(Util.range(table.columns().size())))
        .plus(name)
        .where(cols(table.key()).map(Expr::isNotNull), isDuplicate(table).isNotTrue())
        .view();
  }

  /** Each row's {@link #NAME} with its {@link #PLACE} among a file's rows, counted from 1. */
  Optional<Relation> places() {
    Relation numbered =
        select(each(columns, column -> table.table().cell(column).as(col(column))))
            .plus(rowNumber().as(PLACE))
            .from(table.unlabelledRows());
    return Optional.<Relation>of(select(name(cols(columns), PLACE).as(NAME), PLACE).from(numbered))
        .filter(any -> table.table().files().size() == 1 && table.tests().ofInput().isEmpty());
  }

  static boolean isName(String text) {
    return text.matches("r\\p{XDigit}{" + DIGEST_LENGTH + "}-\\d+");
  }

  /** It starts with a letter, so that no spreadsheet takes it for a number. */
  private static Expr name(Exprs cells, Expr order) {
    Exprs texts = cells.map(cell -> coalesce(Op.CONCAT.of(cell.asText(), lit("|")), lit("~")));
    Expr digest = Op.SUBSTR.of(Op.MD5.of(Op.CONCAT.of(texts)), lit(1), lit(DIGEST_LENGTH));
    return Op.CONCAT.of(
        lit("r"), digest, lit("-"), rowNumber(partitionBy(digest), orderBy(order)).asText());
  }

  static Expr isDuplicate(LabelledTable table) {
    return or(
        each(
            table.tableChecks().stream().filter(check -> check.type().equals("unique")).toList(),
            TableCheck::failed));
  }

  /** Takes the key's cells of each line, and gives for each line the rows that they may mean. */
  ListMultimap<Integer, Row> byKey(List<List<String>> keys) {
    List<Integer> key = table.key();
    Lookup wanted = Lookup.of(LINE, Lookup.INTEGER);
    for (int column : key) {
      wanted = wanted.with(col(column), type(column));
    }
    List<List<@Nullable String>> meanings = new ArrayList<>();
    for (Ord<List<String>> line : Ord.zip(keys)) {
      List<List<String>> cells = new ArrayList<>(List.of(List.of(Integer.toString(line.i))));
      Ord.forEach(key, (column, i) -> cells.add(readings(column, line.e.get(i))));
      Lists.cartesianProduct(cells).forEach(meant -> meanings.add(new ArrayList<>(meant)));
    }
    return find(wanted.load(engine, meanings), each(key, this::loose));
  }

  /** The same for the {@link #NAME} on each line. */
  ListMultimap<Integer, Row> byName(List<String> names) {
    return find(
        Lookup.of(LINE, Lookup.INTEGER)
            .with(NAME, ColumnType.TEXT)
            .load(
                engine,
                Sql.map(Ord.zip(names), name -> Arrays.asList(Integer.toString(name.i), name.e))),
        list(NAME));
  }

  private ListMultimap<Integer, Row> find(Relation lines, Exprs on) {
    Exprs items =
        list(
            LINE.of("k"),
            list(ID, cols(columns)).map(Expr::asText),
            each(table.tableChecks(), check -> check.failed().isTrue()));
    ListMultimap<Integer, Row> found = ArrayListMultimap.create();
    engine.list(
        select(items.of("r").byPosition())
            .from(reviewable().as("r"))
            .join(lines.as("k"), equal("r", "k", on)),
        row -> found.put(row.getInt(1), read(row)));
    return found;
  }

  List<String> readings(int column, String text) {
    return List.copyOf(SheetColumn.readings(text, Notation.of(type(column))));
  }

  /** A spreadsheet drops a code's leading zeros. */
  private Expr loose(int column) {
    Expr cell = col(column);
    return type(column).isText() ? Op.WITHOUT_LEADING_ZEROS.of(Op.TRIM.of(cell)) : cell;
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
