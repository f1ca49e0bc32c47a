package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/** An {@link AimedSample} of the rows that no sheet has yet, laid out for a person to fill in. */
public record NewSheet(List<Column> columns, List<List<@Nullable String>> rows) {
  /** A column of the sheet, and what it shows of a row {@code r} and its choice {@code s}. */
  private record Field(Column column, Expr value, boolean showsUnseen) {
    Field(String name, ColumnType type, Expr value) {
      this(new Column(name, type), value, false);
    }
  }

  /**
   * Takes the columns that are to be checked, and the sheets whose rows to leave out.
   *
   * @param named where the user named the table
   */
  public static NewSheet of(
      LabelledTable table,
      Set<Integer> read,
      Aim aim,
      List<Text> earlier,
      int size,
      long seed,
      Place named) {
    TableReview.requireKey(table, named);
    Engine engine = table.engine();
    TodaysRows todays = new TodaysRows(table);
    Relation rows = todays.reviewable();
    requireOwnKeys(table, rows, named);
    Relation listed =
        Lookup.of(ID, ColumnType.BIGINT)
            .load(
                engine,
                earlier.stream()
                    .flatMap(sheet -> new SheetReader(table, Sheet.read(sheet)).listed())
                    .map(Collections::<@Nullable String>singletonList)
                    .toList());
    Relation open =
        select(ID.of("r"))
            .from(rows.as("r"))
            .leftJoin(listed.as("listed"), equal("listed", "r", ID))
            .where(ID.of("listed").isNull());
    List<Integer> others =
        todays.columns().stream().filter(column -> !table.key().contains(column)).toList();
    Aim within =
        new Aim(
            Sets.intersection(new TreeSet<>(others), aim.columns()),
            aim.stakes(),
            aim.isAtSomePorts());
    Select sample =
        select()
            .from(rows.as("r"))
            .join(
                new AimedSample(table, within, open, size).draw(seed).as("s"), equal("s", "r", ID))
            .orderBy(AimedSample.LINE.of("s"));
    List<Field> fields = new ArrayList<>(Sql.map(table.key(), column -> plain(table, column)));
    if (table.key().isEmpty()) {
      Optional<Relation> places = todays.places();
      if (places.isPresent()) {
        sample = sample.leftJoin(places.get().as("p"), equal("p", "r", TodaysRows.NAME));
        fields.add(new Field(Sheet.ROW, ColumnType.BIGINT, TodaysRows.PLACE.of("p")));
      }
      fields.add(new Field(Sheet.ID, ColumnType.TEXT, TodaysRows.NAME.of("r")));
    }
    fields.addAll(work(table, others, read));
    requireOwnNames(fields, named);
    return new NewSheet(
        Sql.map(fields, Field::column),
        engine.list(
            sample.withItems(each(fields, field -> field.value.asText()).byPosition()),
            row -> shown(fields, Engine.cells(row, 1, fields.size()))));
  }

  /** The verdict, why the row is there, the pairs to check, and the other columns for context. */
  private static List<Field> work(LabelledTable table, List<Integer> others, Set<Integer> read) {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field(Sheet.VERDICT, ColumnType.TEXT, NULL));
    fields.add(new Field(Sheet.WHY, ColumnType.TEXT, AimedSample.WHY.of("s")));
    fields.add(new Field(Sheet.FLAGGED, ColumnType.TEXT, flags(table).of("r")));
    for (int column : others.stream().filter(read::contains).toList()) {
      Field today = plain(table, column);
      Column truth = new Column(Sheet.TRUE + today.column.name(), today.column.type());
      fields.addAll(List.of(today, new Field(truth, today.value, true)));
    }
    // A reader would take a column of such a name for one of the sheet's own.
    others.stream()
        .filter(column -> !read.contains(column))
        .map(column -> plain(table, column))
        .filter(field -> !Sheet.isReserved(field.column.name()))
        .forEach(fields::add);
    fields.add(new Field(Sheet.FROM, ColumnType.BIGINT, AimedSample.FROM.of("s")));
    return fields;
  }

  private static Field plain(LabelledTable table, int column) {
    return new Field(CaseTwins.plain(table.columns()).get(column), col("r", column), false);
  }

  /** Each check that the row fails, after the cells that it flags. */
  private static Expr flags(LabelledTable table) {
    List<String> names = table.table().plainNames();
    Exprs parts =
        each(
            table.tableChecks().stream()
                .filter(check -> check.flagged() > 0 && check.gap().isEmpty())
                .toList(),
            check -> {
              String cells = check.flagsRows() ? "the row" : Sql.list(check.columns(), names::get);
              return when(check.failed(), lit("; %s (%s)".formatted(cells, check.name())), lit(""));
            });
    return parts.isEmpty() ? NULL : Op.SUBSTR.of(Op.CONCAT.of(parts), lit(3));
  }

  private static List<@Nullable String> shown(List<Field> fields, List<@Nullable String> cells) {
    for (Ord<Field> field : Ord.zip(fields)) {
      String cell = cells.get(field.i);
      if (cell != null && field.e.showsUnseen) {
        cells.set(field.i, Unseen.marked(cell));
      }
    }
    return cells;
  }

  private static void requireOwnKeys(LabelledTable table, Relation rows, Place named) {
    Exprs key = cols(table.key());
    if (!key.isEmpty()
        && !table.keyIsPrimary()
        && table.engine().exists(select(key).from(rows).groupBy(key).having(count().gt(1)))) {
      throw Problem.input(
          named,
          "several rows of "
              + table
              + " share a key, so a sheet could not tell them apart. Add a `unique` check, or give"
              + " it another `key` or none.");
    }
  }

  private static void requireOwnNames(List<Field> fields, Place named) {
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      if (!seen.add(field.column.name())) {
        throw Problem.input(
            named,
            "the sheet would have two columns called `%s`. Review a view that renames the table's own."
                .formatted(field.column.name()));
      }
    }
  }
}
