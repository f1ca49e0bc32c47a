package dev.sunstone.review;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A uniform sample of the rows that no sheet has yet. They come in random order, so the first few
 * are one too.
 */
public record NewSheet(List<Column> columns, List<List<@Nullable String>> rows) {
  /**
   * Takes the columns that matter, and the sheets whose rows to leave out.
   *
   * @param named where the user named the table
   */
  public static NewSheet of(
      LabelledTable table,
      Set<Integer> read,
      List<Text> earlier,
      int size,
      long seed,
      Place named) {
    TableReview.requireKey(table, named);
    Engine engine = table.engine();
    Dialect dialect = engine.dialect();
    List<Integer> shown =
        read.stream()
            .filter(column -> !table.key().contains(column) && Review.isPossible(table, column))
            .sorted()
            .toList();
    List<Integer> all = Sql.concat(table.key(), shown);
    String rows =
        "(SELECT * FROM %s WHERE %s)"
            .formatted(table.rowsAsDrawn(all), TodaysRows.reviewable(table));
    if (!table.keyIsPrimary()
        && engine.exists(
            "SELECT 1 FROM %s AS r GROUP BY %s HAVING count(*) > 1"
                .formatted(rows, Sql.list(table.key(), Sql::column)))) {
      throw Problem.input(
          named,
          "several rows of "
              + table
              + " share a key, so a sheet could not tell them apart. Add a `unique` check, or give"
              + " it another `key`.");
    }
    String listed =
        Lookup.load(
            engine,
            List.of(Map.entry("id", ColumnType.BIGINT)),
            earlier.stream()
                .flatMap(sheet -> new SheetReader(table, Sheet.read(sheet)).listed())
                .map(Collections::<@Nullable String>singletonList)
                .toList());
    List<String> items =
        new ArrayList<>(Sql.map(table.key(), column -> dialect.text("r." + Sql.column(column))));
    items.add(dialect.text("NULL"));
    shown.forEach(
        column -> items.addAll(Collections.nCopies(2, dialect.text("r." + Sql.column(column)))));
    return new NewSheet(
        header(table, shown, named),
        engine.list(
            "SELECT %s FROM %s AS r LEFT JOIN %s AS listed ON listed.id = r.id WHERE listed.id IS NULL ORDER BY %s LIMIT %d"
                .formatted(
                    Sql.list(Sql.asColumns(items)),
                    rows,
                    listed,
                    dialect.hash("r.id", dialect.string("review " + seed)),
                    size),
            row -> Engine.cells(row, 1, items.size())));
  }

  private static List<Column> header(LabelledTable table, List<Integer> shown, Place named) {
    List<Column> own = CaseTwins.plain(table.columns());
    List<Column> header = new ArrayList<>(table.key().stream().map(own::get).toList());
    header.add(new Column(Sheet.VERDICT, ColumnType.TEXT));
    shown.stream()
        .map(own::get)
        .forEach(
            column ->
                header.addAll(
                    List.of(column, new Column(Sheet.TRUE + column.name(), column.type()))));
    List<String> names = Column.names(header);
    names.stream()
        .filter(name -> names.indexOf(name) != names.lastIndexOf(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Problem.input(
                  named,
                  "the sheet would have two columns called `"
                      + name
                      + "`. Review a view that renames the table's own.");
            });
    return header;
  }
}
