package dev.sunstone.review;

import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.check.RowTests;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/**
 * The reviewed rows of all a table's sheets, each with the checks that it failed when it was
 * reviewed.
 */
final class ReviewedSample {
  /** A uniform sample has so many flagged rows by chance once in this many times. */
  private static final double UNLIKELY = 1e-4;

  private final LabelledTable table;
  private final List<ReviewedRow> rows = new ArrayList<>();
  private final Set<Integer> columns = new TreeSet<>();
  private final Supplier<Relation> relation = Suppliers.memoize(this::load);

  /**
   * For each check, the changed rows that would fail it. It is empty where the engine cannot tell.
   */
  private final Map<Integer, Optional<Set<Integer>>> failing = new HashMap<>();

  ReviewedSample(LabelledTable table, List<SheetReader> sheets, Warnings warnings) {
    this.table = table;
    Map<String, ReviewedRow> byId = new HashMap<>();
    sheets.forEach(sheet -> sheet.rows(warnings).forEach(row -> add(row, byId)));
    if (rows.size() > Sheet.MOST_ROWS) {
      throw Problem.input(
          rows.get(Sheet.MOST_ROWS).place(),
          "the sheets of %s have over %d reviewed rows. List fewer."
              .formatted(table, Sheet.MOST_ROWS));
    }
    // The order of the lines must not change a draw.
    rows.sort(Comparator.comparing(ReviewedRow::name));
    rows.stream()
        .filter(row -> !row.isSpurious())
        .forEach(row -> columns.addAll(row.cells().keySet()));
    columns.forEach(this::requireType);
    if (sheets.stream().noneMatch(SheetReader::isAimed)) {
      warnIfChosen(sheets.stream().anyMatch(SheetReader::hasOpenLines), warnings);
    }
  }

  List<ReviewedRow> rows() {
    return rows;
  }

  Set<Integer> columns() {
    return columns;
  }

  static Expr truthOf(int column) {
    return col("t" + column);
  }

  /** The rows as they were, with their {@link RowTests#NUMBER} and {@link #truthOf} each column. */
  Relation relation() {
    return relation.get();
  }

  /** Those of some checks that a row failed, or nothing if that is not known. */
  Optional<List<TableCheck>> failed(int number, List<TableCheck> checks) {
    ReviewedRow row = rows.get(number);
    List<TableCheck> failed = new ArrayList<>();
    for (TableCheck check : checks) {
      Optional<Boolean> fails =
          row.isUnchanged()
              ? row.today().map(today -> today.failed().contains(check.index()))
              : failing
                  .computeIfAbsent(check.index(), index -> table.tests().failing(index, relation()))
                  .map(numbers -> numbers.contains(number));
      if (fails.isEmpty()) {
        return Optional.empty();
      }
      if (fails.get()) {
        failed.add(check);
      }
    }
    return Optional.of(failed);
  }

  private void add(ReviewedRow row, Map<String, ReviewedRow> byId) {
    ReviewedRow earlier =
        row.today()
            .filter(any -> row.isUnchanged())
            .map(today -> byId.putIfAbsent(today.id(), row))
            .orElse(null);
    if (earlier == null) {
      rows.add(row);
    } else if (earlier.isSpurious() != row.isSpurious()
        || !Maps.difference(earlier.cells(), row.cells()).entriesDiffering().isEmpty()) {
      throw Problem.input(
          row.place(),
          "this row is reviewed at "
              + earlier.place()
              + " too, with another result. Keep one of the two lines.");
    } else {
      row.cells().forEach(earlier.cells()::putIfAbsent);
    }
  }

  /** Only the engine knows the bounds of a type. Halving finds the line that it refuses. */
  private void requireType(int column) {
    List<ReviewedRow> corrected = rows.stream().filter(row -> row.corrects(column)).toList();
    if (table.columns().get(column).type().isText() || converts(corrected, column)) {
      return;
    }
    while (corrected.size() > 1) {
      List<ReviewedRow> half = corrected.subList(0, corrected.size() / 2);
      corrected = converts(half, column) ? Util.skip(corrected, half.size()) : half;
    }
    Column own = table.columns().get(column);
    throw Problem.input(
        corrected.get(0).place(),
        new SheetColumn(CaseTwins.plain(own.name()), own.type(), List.of())
            .notOfType(String.valueOf(corrected.get(0).truth(column))));
  }

  private boolean converts(List<ReviewedRow> some, int column) {
    if (some.isEmpty()) {
      return true;
    }
    Relation values =
        Lookup.of(V, table.columns().get(column).type())
            .load(
                table.engine(),
                some.stream().map(row -> Collections.singletonList(row.truth(column))).toList());
    try {
      table.engine().count(select(V).from(values).distinct());
      return true;
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return false;
    }
  }

  private void warnIfChosen(boolean hasOpenLines, Warnings warnings) {
    List<TodaysRows.Row> held = rows.stream().flatMap(row -> row.today().stream()).toList();
    Set<Integer> flagging =
        table.tableChecks().stream()
            .filter(check -> check.gap().isEmpty())
            .map(TableCheck::index)
            .collect(Collectors.toSet());
    int flagged =
        (int) held.stream().filter(row -> !Collections.disjoint(row.failed(), flagging)).count();
    if (flagged == 0) {
      return;
    }
    Relation allFlagged = selectAll(table.flaggedRows(List.of())).where(table.failsAnyCheck());
    double share = (double) table.engine().count(allFlagged) / table.rowCount();
    double chance =
        1 - new BinomialDistribution(null, held.size(), share).cumulativeProbability(flagged - 1);
    if (chance < UNLIKELY || (hasOpenLines && flagged == held.size() && chance < 0.5)) {
      warnings.add(
          "review-not-uniform",
          "%d of the %d reviewed rows of %s are flagged, and only %d in 100 of the table's. That is no uniform sample, and says little of the errors that no check finds. Review every row of a sheet, from the top down."
              .formatted(flagged, held.size(), table, Math.round(100 * share)));
    }
  }

  private Relation load() {
    List<ColumnType> types = Column.types(table.columns());
    List<Integer> all = Util.range(types.size());
    Lookup names = Lookup.of(RowTests.NUMBER, Lookup.INTEGER);
    for (int column : all) {
      names =
          names.with(
              col(column), Review.isPossible(table, column) ? types.get(column) : ColumnType.TEXT);
    }
    for (int column : columns) {
      names = names.with(truthOf(column), types.get(column));
    }
    List<List<@Nullable String>> lines = new ArrayList<>();
    for (Ord<ReviewedRow> row : Ord.zip(rows)) {
      List<@Nullable String> line = new ArrayList<>(List.of(Integer.toString(row.i)));
      all.forEach(column -> line.add(row.e.observed().get(column)));
      columns.forEach(column -> line.add(row.e.truth(column)));
      lines.add(line);
    }
    return names.load(table.engine(), lines);
  }
}
