package dev.sunstone.analysis;

import static dev.sunstone.sql.Dsl.*;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.check.ColumnsNeeded;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Peers;
import dev.sunstone.check.Review;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Some rows that fail a check, with what a reader needs to see why. */
record Evidence(Engine engine, TableCheck check) {
  private static final int ROWS = 5;
  private static final int TWINS = 6;

  /** How many columns tell a reader which row it is, or how its twins differ. */
  private static final int MORE_COLUMNS = 4;

  RowList rows() {
    if (check.isUnfound()) {
      return corrections();
    }
    List<Integer> shown = check.gap().isPresent() ? List.of() : shown();
    return shown.isEmpty()
        ? RowList.flaggedBy(engine, check).list(ROWS)
        : Peers.twins(check).map(rows -> twins(rows, shown)).orElseGet(() -> failing(shown));
  }

  /** The key, and the columns that the check looks at. */
  private List<Integer> shown() {
    LabelledTable table = check.table();
    return Stream.of(
            table.key(),
            check.subject(),
            check.columnsTested().stream().sorted().toList(),
            table.expectedColumns().stream()
                .sorted()
                .limit(table.key().isEmpty() ? MORE_COLUMNS : 0)
                .toList())
        .flatMap(List::stream)
        .distinct()
        .filter(ColumnsNeeded.of(table)::contains)
        .toList();
  }

  private Column column(int position) {
    return CaseTwins.plain(check.table().columns()).get(position);
  }

  /** A cell that is not of its type shows the file's text. */
  private RowList failing(List<Integer> shown) {
    LabelledTable table = check.table();
    List<Column> columns = new ArrayList<>();
    List<Expr> cells = new ArrayList<>();
    for (int at : shown) {
      Optional<Expr> stray =
          table.strayText(at).filter(any -> check.isImplied() && check.columns().contains(at));
      columns.add(stray.isPresent() ? text(column(at).name()) : column(at));
      cells.add(stray.orElse(col(at)));
    }
    Optional<Relation> voters = Peers.voters(check);
    if (voters.isPresent()) {
      columns.add(text("most of its group have"));
      cells.add(when(check.tie().isNull(), Peers.USUAL, lit("(a tie)")));
    }
    Select rows =
        select(list(cells).byPosition())
            .from(voters.orElseGet(() -> table.rows(shown)))
            .where(check.suspects());
    return RowList.ordered(engine, columns, rows, List.of()).list(ROWS);
  }

  /**
   * Twins stand together, with the one that stays first, and show the cells in which they differ.
   */
  private RowList twins(Relation rows, List<Integer> shown) {
    List<Integer> all = Util.range(check.table().columns().size());
    Expr verdict =
        when(
            check.tie().isNotNull(),
            lit("may be the one that stays"),
            when(check.failed().isTrue(), lit("is extra"), lit("stays")));
    List<Column> columns =
        Sql.concat(
            Sql.map(all, this::column),
            List.of(text("the row"), new Column("group", ColumnType.BIGINT)));
    RowList found =
        RowList.ordered(
                engine,
                columns,
                select(cols(all).plus(verdict, Peers.GROUP).byPosition()).from(rows),
                list(col(all.size() + 1), col(all.size()).desc()))
            .list(TWINS);
    Collection<List<List<@Nullable String>>> groups =
        found.rows().stream()
            .collect(groupingBy(row -> String.valueOf(row.get(all.size() + 1))))
            .values();
    Stream<Integer> differing =
        all.stream()
            .filter(at -> !shown.contains(at))
            .filter(at -> groups.stream().anyMatch(group -> differ(group, at)))
            .limit(MORE_COLUMNS);
    List<Integer> kept = Streams.concat(shown.stream(), differing, Stream.of(all.size())).toList();
    return new RowList(
        Sql.map(kept, columns::get),
        Sql.map(found.rows(), row -> kept.stream().<@Nullable String>map(row::get).toList()),
        found.isCut());
  }

  private static boolean differ(List<List<@Nullable String>> rows, int column) {
    return rows.stream().anyMatch(row -> !Objects.equals(row.get(column), rows.get(0).get(column)));
  }

  /** What the review has found and no check flags. */
  private RowList corrections() {
    LabelledTable table = check.table();
    List<Integer> shown =
        Stream.concat(
                table.key().stream(), (table.key().isEmpty() ? shown() : check.columns()).stream())
            .distinct()
            .toList();
    List<Review.Correction> found = table.review().orElseThrow().unflagged(check.columns());
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Review.Correction correction : Iterables.limit(found, ROWS)) {
      List<@Nullable String> row = new ArrayList<>();
      shown.forEach(at -> row.add(correction.observed().get(at)));
      row.add(correction.truth());
      rows.add(row);
    }
    return new RowList(
        Sql.concat(Sql.map(shown, this::column), List.of(text("the review says"))),
        rows,
        found.size() > ROWS);
  }

  private static Column text(String name) {
    return new Column(name, ColumnType.TEXT);
  }
}
