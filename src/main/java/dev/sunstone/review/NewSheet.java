package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
    List<Integer> shown =
        read.stream()
            .filter(column -> !table.key().contains(column) && Review.isPossible(table, column))
            .sorted()
            .toList();
    Relation rows = TodaysRows.reviewable(table, Sql.concat(table.key(), shown));
    Exprs key = cols(table.key());
    if (!table.keyIsPrimary()
        && engine.exists(select(key).from(rows).groupBy(key).having(count().gt(1)))) {
      throw Problem.input(
          named,
          "several rows of "
              + table
              + " share a key, so a sheet could not tell them apart. Add a `unique` check, or give"
              + " it another `key`.");
    }
    Relation listed =
        Lookup.of(ID, ColumnType.BIGINT)
            .load(
                engine,
                earlier.stream()
                    .flatMap(sheet -> new SheetReader(table, Sheet.read(sheet)).listed())
                    .map(Collections::<@Nullable String>singletonList)
                    .toList());
    Exprs pairs = cols(shown.stream().flatMap(column -> Stream.of(column, column)).toList());
    Exprs items = list(key, NULL, pairs).of("r").map(Expr::asText);
    Relation sample =
        select(items.byPosition())
            .from(rows.as("r"))
            .leftJoin(listed.as("listed"), equal("listed", "r", ID))
            .where(ID.of("listed").isNull())
            .orderBy(hash(ID.of("r"), lit("review " + seed)))
            .limit(size);
    return new NewSheet(
        header(table, shown, named),
        engine.list(sample, row -> Engine.cells(row, 1, items.size())));
  }

  private static List<Column> header(LabelledTable table, List<Integer> shown, Place named) {
    List<Column> own = CaseTwins.plain(table.columns());
    List<Column> header = new ArrayList<>(table.key().stream().map(own::get).toList());
    header.add(new Column(Sheet.VERDICT, ColumnType.TEXT));
    for (Column column : Sql.map(shown, own::get)) {
      header.addAll(List.of(column, new Column(Sheet.TRUE + column.name(), column.type())));
    }
    Set<String> seen = new HashSet<>();
    for (String name : Column.names(header)) {
      if (!seen.add(name)) {
        throw Problem.input(
            named,
            "the sheet would have two columns called `%s`. Review a view that renames the table's own."
                .formatted(name));
      }
    }
    return header;
  }
}
