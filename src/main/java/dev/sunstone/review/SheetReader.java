package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one sheet that have a verdict into reviewed rows of its table. */
final class SheetReader {
  private final LabelledTable table;
  private final Sheet sheet;
  private final TodaysRows todays;
  private final int verdict;
  private final List<Integer> key;

  /** For each column of the table that the sheet has, where its value and its true value are. */
  private final Map<Integer, int[]> pairs = new TreeMap<>();

  SheetReader(LabelledTable table, Sheet sheet) {
    this.table = table;
    this.sheet = sheet;
    this.todays = new TodaysRows(table);
    this.verdict = sheet.find(Sheet.VERDICT).orElseThrow();
    this.key =
        table.key().stream()
            .map(
                column ->
                    sheet
                        .find(name(column))
                        .orElseThrow(() -> lacks(name(column), "which is in the key of " + table)))
            .toList();
    for (int column : Util.range(table.columns().size())) {
      OptionalInt truth = sheet.find(Sheet.TRUE + name(column));
      if (!table.key().contains(column) && Review.isPossible(table, column) && truth.isPresent()) {
        pairs.put(
            column,
            new int[] {
              sheet
                  .find(name(column))
                  .orElseThrow(
                      () -> lacks(name(column), "which goes with " + Sheet.TRUE + name(column))),
              truth.getAsInt()
            });
      }
    }
  }

  /** The identities of the rows that the sheet lists, with a verdict or without. */
  Stream<String> listed() {
    return find(sheet.lines()).stream().flatMap(Optional::stream).map(TodaysRows.Row::id);
  }

  boolean hasOpenLines() {
    return !sheet.lines().stream().allMatch(this::hasVerdict);
  }

  List<ReviewedRow> rows(Warnings warnings) {
    warnOfForgottenVerdicts(warnings);
    List<Sheet.Line> lines = sheet.lines().stream().filter(this::hasVerdict).toList();
    lines.forEach(this::isSpurious);
    List<Optional<TodaysRows.Row>> found = find(lines);
    requireOwnKeys(lines, found);
    Map<Integer, SheetColumn> columns = new HashMap<>();
    pairs.forEach(
        (column, pair) ->
            columns.put(
                column,
                new SheetColumn(
                    name(column),
                    type(column),
                    Util.range(lines.size()).stream()
                        .flatMap(
                            i ->
                                found
                                    .get(i)
                                    .map(row -> shown(lines.get(i), pair[0], row, column))
                                    .stream())
                        .toList())));
    pairs.keySet().forEach(column -> requireNonNull(columns.get(column)).warnIfRounded(warnings));
    if (lines.isEmpty()) {
      warnings.add(
          "review-incomplete",
          "%s: no row has a verdict, so this sheet does not count. Set `%s` to ok in each row that has been checked."
              .formatted(sheet.place(), Sheet.VERDICT));
    }
    return Util.range(lines.size()).stream()
        .map(i -> row(lines.get(i), found.get(i), columns))
        .toList();
  }

  private ReviewedRow row(
      Sheet.Line line, Optional<TodaysRows.Row> today, Map<Integer, SheetColumn> columns) {
    Map<Integer, @Nullable String> observed = new HashMap<>();
    for (Ord<Integer> column : Ord.zip(table.key())) {
      observed.put(column.e, todays.readings(column.e, line.cell(key.get(column.i))).get(0));
    }
    today.ifPresent(row -> observed.putAll(row.cells()));
    Map<Integer, ReviewedRow.Cell> cells = new HashMap<>();
    pairs.forEach(
        (column, pair) -> {
          SheetColumn reader = requireNonNull(columns.get(column));
          String text = line.cell(pair[0]);
          boolean isHeld =
              today.filter(row -> reader.holds(shown(line, pair[0], row, column))).isPresent();
          if (!isHeld && (text.isBlank() || !reader.readings(text).isEmpty())) {
            observed.put(column, text.isBlank() ? null : reader.readings(text).iterator().next());
          }
          boolean isRight = isSpurious(line) || reader.agree(text, line.cell(pair[1]));
          String truth =
              isRight ? observed.get(column) : reader.trueValue(line.place(), line.cell(pair[1]));
          cells.put(
              column,
              new ReviewedRow.Cell(truth, !Objects.equals(truth, observed.get(column)), isHeld));
        });
    return new ReviewedRow(line.place(), isSpurious(line), today, observed, cells);
  }

  private List<Optional<TodaysRows.Row>> find(List<Sheet.Line> lines) {
    for (Sheet.Line line : lines) {
      for (Ord<Integer> column : Ord.zip(table.key())) {
        String text = line.cell(key.get(column.i));
        if (todays.readings(column.e, text).isEmpty() || text.matches("[\\d.,]+E\\+\\d+")) {
          throw Problem.input(
              line.place(),
              "`%s` is not a whole value of the key column %s. Did a spreadsheet round it? Open the sheet with its columns as text."
                  .formatted(text, name(column.e)));
        }
      }
    }
    ListMultimap<Integer, TodaysRows.Row> found =
        Problem.at(
            sheet.place(),
            () -> todays.find(lines.stream().map(line -> Sql.map(key, line::cell)).toList()));
    List<SheetColumn> readers =
        Util.range(key.size()).stream()
            .map(
                k ->
                    new SheetColumn(
                        name(table.key().get(k)),
                        type(table.key().get(k)),
                        found.entries().stream()
                            .map(
                                hit ->
                                    shown(
                                        lines.get(hit.getKey()),
                                        key.get(k),
                                        hit.getValue(),
                                        table.key().get(k)))
                            .toList()))
            .toList();
    return Util.range(lines.size()).stream()
        .map(i -> choose(lines.get(i), found.get(i), readers))
        .toList();
  }

  /** Where a key may mean several rows, as 7 may mean 007, the other cells decide. */
  private Optional<TodaysRows.Row> choose(
      Sheet.Line line, List<TodaysRows.Row> candidates, List<SheetColumn> readers) {
    ToLongFunction<TodaysRows.Row> likeness =
        row ->
            2
                    * pairs.entrySet().stream()
                        .filter(pair -> isAsToday(line, pair.getValue()[0], row, pair.getKey()))
                        .count()
                + (Util.range(key.size()).stream()
                        .allMatch(k -> isAsToday(line, key.get(k), row, table.key().get(k)))
                    ? 1
                    : 0);
    List<TodaysRows.Row> ranked =
        candidates.stream()
            .filter(
                row ->
                    Util.range(key.size()).stream()
                        .allMatch(
                            k ->
                                readers
                                    .get(k)
                                    .holds(shown(line, key.get(k), row, table.key().get(k)))))
            .sorted(Comparator.comparingLong(likeness).reversed())
            .toList();
    if (ranked.size() > 1
        && likeness.applyAsLong(ranked.get(0)) == likeness.applyAsLong(ranked.get(1))) {
      throw Problem.input(
          line.place(),
          "the key %s fits several rows of %s. Write it as the table has it. If the table repeats it, add a `unique` check."
              .formatted(Sql.list(key, line::cell), table));
    }
    return ranked.stream().findFirst();
  }

  private void requireOwnKeys(List<Sheet.Line> lines, List<Optional<TodaysRows.Row>> found) {
    Map<Object, Place> seen = new HashMap<>();
    for (Ord<Sheet.Line> line : Ord.zip(lines)) {
      Object identity =
          found.get(line.i).<Object>map(TodaysRows.Row::id).orElse(Sql.map(key, line.e::cell));
      Place earlier = seen.put(identity, line.e.place());
      if (earlier != null) {
        throw Problem.input(
            line.e.place(),
            "the key %s is on line %d too. Keep one of the two lines."
                .formatted(Sql.list(key, line.e::cell), earlier.line()));
      }
    }
  }

  private void warnOfForgottenVerdicts(Warnings warnings) {
    List<Sheet.Line> forgotten =
        sheet.lines().stream()
            .filter(
                line ->
                    !hasVerdict(line)
                        && pairs.values().stream()
                            .anyMatch(pair -> !line.cell(pair[0]).equals(line.cell(pair[1]))))
            .toList();
    if (!forgotten.isEmpty()) {
      warnings.add(
          "review-incomplete",
          "%s: this line has a correction but no verdict, and so is not counted (%d such in all). Set its `%s` to ok."
              .formatted(forgotten.get(0).place(), forgotten.size(), Sheet.VERDICT));
    }
  }

  private boolean hasVerdict(Sheet.Line line) {
    return !line.cell(verdict).isBlank();
  }

  private boolean isSpurious(Sheet.Line line) {
    String word = line.cell(verdict).strip();
    if (!word.matches("(?i)ok|spurious")) {
      throw Problem.input(
          line.place(),
          "unknown verdict `"
              + word
              + "`. Write ok if the row is checked, corrected or not, or spurious if it should not"
              + " exist.");
    }
    return word.equalsIgnoreCase("spurious");
  }

  private static boolean isAsToday(Sheet.Line line, int at, TodaysRows.Row row, int column) {
    return line.cell(at).equals(Objects.toString(row.cells().get(column), ""));
  }

  private static SheetColumn.Shown shown(Sheet.Line line, int at, TodaysRows.Row row, int column) {
    return new SheetColumn.Shown(line.place(), line.cell(at), row.cells().get(column));
  }

  private Problem lacks(String name, String why) {
    return Problem.input(
        sheet.place(),
        "the sheet has no column `%s`, %s. Put it back, or write a new sheet with `sunstone review`."
            .formatted(name, why));
  }

  private String name(int column) {
    return CaseTwins.plain(table.columns().get(column).name());
  }

  private ColumnType type(int column) {
    return table.columns().get(column).type();
  }
}
