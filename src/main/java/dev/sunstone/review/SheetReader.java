package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Predicate;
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
  private final SheetStrata strata;

  /**
   * Where a line has each column of the table, and the true value of each that is not in the key.
   */
  private final Map<Integer, Integer> shownAt = new HashMap<>();

  private final Map<Integer, Integer> trueAt = new TreeMap<>();

  /** A line, and a row of the table that it may speak of. */
  private record Match(Sheet.Line line, TodaysRows.Row row) {}

  SheetReader(LabelledTable table, Sheet sheet) {
    this.table = table;
    this.sheet = sheet;
    this.todays = new TodaysRows(table);
    this.verdict = sheet.find(Sheet.VERDICT).orElseThrow();
    this.strata = new SheetStrata(sheet);
    table.key().forEach(column -> locate(column, "which is in the key of " + table));
    for (int column : Util.range(table.columns().size())) {
      OptionalInt truth = sheet.find(Sheet.TRUE + name(column));
      if (!table.key().contains(column) && Review.isPossible(table, column) && truth.isPresent()) {
        locate(column, "which goes with " + Sheet.TRUE + name(column));
        trueAt.put(column, truth.getAsInt());
      }
    }
  }

  /** The identities of the rows that the sheet lists, with a verdict or without. */
  Stream<String> listed() {
    return find(sheet.lines()).stream().flatMap(Optional::stream).map(TodaysRows.Row::id);
  }

  boolean isAimed() {
    return strata.isAimed();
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
    List<Match> matches = new ArrayList<>();
    Ord.forEach(
        lines, (line, i) -> found.get(i).ifPresent(row -> matches.add(new Match(line, row))));
    Map<Integer, SheetColumn> columns = readers(trueAt.keySet(), matches);
    columns.values().forEach(column -> column.warnIfRounded(warnings));
    if (lines.isEmpty()) {
      warnings.add(
          "review-incomplete",
          "%s: no row has a verdict, so this sheet does not count. Set `%s` to ok in each row that has been checked."
              .formatted(sheet.place(), Sheet.VERDICT));
    }
    strata.warnOfSkippedLines(lines, warnings);
    List<Double> weights = strata.weights(lines);
    return Util.range(lines.size()).stream()
        .map(i -> row(lines.get(i), weights.get(i), found.get(i), columns))
        .toList();
  }

  private ReviewedRow row(
      Sheet.Line line,
      double weight,
      Optional<TodaysRows.Row> today,
      Map<Integer, SheetColumn> columns) {
    Map<Integer, @Nullable String> observed = new HashMap<>();
    table
        .key()
        .forEach(
            column -> observed.put(column, todays.readings(column, text(line, column)).get(0)));
    today.ifPresent(row -> observed.putAll(row.cells()));
    Map<Integer, ReviewedRow.Cell> cells = new HashMap<>();
    columns.forEach(
        (column, reader) -> {
          String text = text(line, column);
          String typed = typed(line, column);
          boolean isHeld = today.filter(row -> reader.holds(shown(line, row, column))).isPresent();
          if (!isHeld && (text.isBlank() || !reader.readings(text).isEmpty())) {
            observed.put(column, text.isBlank() ? null : reader.readings(text).iterator().next());
          }
          boolean isRight = isSpurious(line) || reader.agree(text, typed);
          if (!isRight && typed.strip().equals(Sheet.UNKNOWN)) {
            cells.put(column, new ReviewedRow.Cell(null, true, false, isHeld));
            return;
          }
          String truth = isRight ? observed.get(column) : reader.trueValue(line.place(), typed);
          boolean isWrong = !Objects.equals(truth, observed.get(column));
          cells.put(column, new ReviewedRow.Cell(truth, isWrong, true, isHeld));
        });
    String name =
        Sql.list(
            table.key().isEmpty()
                ? key(line)
                : Sql.map(table.key(), column -> String.valueOf(observed.get(column))));
    return new ReviewedRow(line.place(), name, weight, isSpurious(line), today, observed, cells);
  }

  private List<Optional<TodaysRows.Row>> find(List<Sheet.Line> lines) {
    return table.key().isEmpty() ? findByName(lines) : findByKey(lines);
  }

  private List<Optional<TodaysRows.Row>> findByName(List<Sheet.Line> lines) {
    for (Sheet.Line line : lines) {
      if (!TodaysRows.isName(key(line).get(0))) {
        throw Problem.input(
            line.place(),
            "`%s` in %s is not what `sunstone review` wrote there. Put that back, or remove the line."
                .formatted(key(line).get(0), Sheet.ID));
      }
    }
    ListMultimap<Integer, TodaysRows.Row> found =
        todays.byName(Sql.map(lines, line -> key(line).get(0)));
    return Sql.map(Util.range(lines.size()), i -> found.get(i).stream().findFirst());
  }

  private List<Optional<TodaysRows.Row>> findByKey(List<Sheet.Line> lines) {
    for (Sheet.Line line : lines) {
      for (int column : table.key()) {
        String text = text(line, column);
        if (todays.readings(column, text).isEmpty() || text.matches("[\\d.,]+E\\+\\d+")) {
          throw Problem.input(
              line.place(),
              "`%s` is not a whole value of the key column %s. Did a spreadsheet round it? Open the sheet with its columns as text."
                  .formatted(text, name(column)));
        }
      }
    }
    ListMultimap<Integer, TodaysRows.Row> found =
        Problem.at(sheet.place(), () -> todays.byKey(Sql.map(lines, this::key)));
    Map<Integer, SheetColumn> readers =
        readers(
            table.key(),
            Sql.map(found.entries(), hit -> new Match(lines.get(hit.getKey()), hit.getValue())));
    return Util.range(lines.size()).stream()
        .map(i -> choose(lines.get(i), found.get(i), readers))
        .toList();
  }

  /** Where a key may mean several rows, as 7 may mean 007, the other cells decide. */
  private Optional<TodaysRows.Row> choose(
      Sheet.Line line, List<TodaysRows.Row> candidates, Map<Integer, SheetColumn> readers) {
    ToLongFunction<TodaysRows.Row> likeness =
        row -> {
          Predicate<Integer> isAsToday =
              column -> text(line, column).equals(Objects.toString(row.cells().get(column), ""));
          return 2 * trueAt.keySet().stream().filter(isAsToday).count()
              + (table.key().stream().allMatch(isAsToday) ? 1 : 0);
        };
    List<TodaysRows.Row> ranked =
        candidates.stream()
            .filter(
                row ->
                    readers.entrySet().stream()
                        .allMatch(key -> key.getValue().holds(shown(line, row, key.getKey()))))
            .sorted(Comparator.comparingLong(likeness).reversed())
            .toList();
    if (ranked.size() > 1
        && likeness.applyAsLong(ranked.get(0)) == likeness.applyAsLong(ranked.get(1))) {
      throw Problem.input(
          line.place(),
          "the key %s fits several rows of %s. Write it as the table has it. If the table repeats it, add a `unique` check."
              .formatted(Sql.list(key(line)), table));
    }
    return ranked.stream().findFirst();
  }

  private void requireOwnKeys(List<Sheet.Line> lines, List<Optional<TodaysRows.Row>> found) {
    Map<Object, Place> seen = new HashMap<>();
    for (Ord<Sheet.Line> line : Ord.zip(lines)) {
      Object identity = found.get(line.i).<Object>map(TodaysRows.Row::id).orElse(key(line.e));
      Place earlier = seen.put(identity, line.e.place());
      if (earlier != null) {
        throw Problem.input(
            line.e.place(),
            "the key %s is on line %d too. Keep one of the two lines."
                .formatted(Sql.list(key(line.e)), earlier.line()));
      }
    }
  }

  private void warnOfForgottenVerdicts(Warnings warnings) {
    List<Sheet.Line> forgotten =
        sheet.lines().stream()
            .filter(
                line ->
                    !hasVerdict(line)
                        && trueAt.keySet().stream()
                            .anyMatch(column -> !text(line, column).equals(typed(line, column))))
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

  private Map<Integer, SheetColumn> readers(Collection<Integer> columns, List<Match> matches) {
    return Maps.toMap(
        columns,
        column ->
            new SheetColumn(
                name(column),
                table.columns().get(column).type(),
                Sql.map(matches, match -> shown(match.line, match.row, column))));
  }

  private SheetColumn.Shown shown(Sheet.Line line, TodaysRows.Row row, int column) {
    return new SheetColumn.Shown(line.place(), text(line, column), row.cells().get(column));
  }

  private List<String> key(Sheet.Line line) {
    return table.key().isEmpty()
        ? List.of(
            line.cell(position(Sheet.ID, "by which a table with no key is reviewed"))
                .strip()
                .toLowerCase(Locale.ROOT))
        : Sql.map(table.key(), column -> text(line, column));
  }

  private String typed(Sheet.Line line, int column) {
    return Unseen.typedOver(text(line, column), line.cell(requireNonNull(trueAt.get(column))));
  }

  private String text(Sheet.Line line, int column) {
    return line.cell(requireNonNull(shownAt.get(column)));
  }

  private void locate(int column, String why) {
    shownAt.put(column, position(name(column), why));
  }

  private int position(String name, String why) {
    return sheet
        .find(name)
        .orElseThrow(
            () ->
                Problem.input(
                    sheet.place(),
                    "the sheet has no column `%s`, %s. Put it back, or write a new sheet with `sunstone review`."
                        .formatted(name, why)));
  }

  private String name(int column) {
    return CaseTwins.plain(table.columns().get(column).name());
  }
}
