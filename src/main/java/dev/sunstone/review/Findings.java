package dev.sunstone.review;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.linq4j.Ord;

/** Counts what a table's checks got wrong in its reviewed rows. */
record Findings(LabelledTable table, ReviewedSample sample, IntFunction<ColumnReview> columns) {
  ReviewSummary summary() {
    List<ReviewedRow> rows = sample.rows();
    return new ReviewSummary(
        (table.upstream() == null ? "" : table.upstream() + "/") + table,
        rows.size(),
        table.rowCount(),
        rows.stream().filter(row -> !row.isUnchanged()).count(),
        errors(TableReview.checksOf(table, List.of()), List.of()),
        sample.columns().stream()
            .map(
                column ->
                    new ReviewSummary.OfColumn(
                        CaseTwins.plain(table.columns().get(column).name()),
                        column,
                        errors(TableReview.checksOf(table, List.of(column)), List.of(column))))
            .toList(),
        table.tableChecks().stream().filter(this::isTested).map(this::of).toList());
  }

  private boolean isTested(TableCheck check) {
    return check.count().isPresent()
        && (check.flagsRows()
            ? check.type().equals("spurious")
            : sample.columns().containsAll(check.columns()));
  }

  private ReviewSummary.OfCheck of(TableCheck check) {
    return new ReviewSummary.OfCheck(
        check.name(),
        errors(List.of(check), check.columns()).falseAlarms(),
        check.columns().stream()
            .filter(any -> check.flagged() > 0)
            .mapToLong(column -> columns.apply(column).unlikeAny(check))
            .min()
            .orElse(0));
  }

  /** A row counts as wrong if one of these cells is, or with no columns if it is spurious. */
  private ReviewSummary.Errors errors(List<TableCheck> checks, List<Integer> tested) {
    List<Tally.Seen> unflagged = new ArrayList<>();
    List<Tally.Seen> flagged = new ArrayList<>();
    for (Ord<ReviewedRow> row : Ord.zip(sample.rows())) {
      Optional<List<TableCheck>> failed = sample.failed(row.i, checks);
      if (failed.isPresent() && tested.stream().allMatch(row.e::speaksOf)) {
        boolean isWrong = row.e.isSpurious() || tested.stream().anyMatch(row.e::corrects);
        (failed.get().isEmpty() ? unflagged : flagged).add(new Tally.Seen(isWrong, row.e.weight()));
      }
    }
    return new ReviewSummary.Errors(share(unflagged, true), share(flagged, false));
  }

  private static ReviewSummary.Share share(List<Tally.Seen> all, boolean isWrong) {
    List<Tally.Seen> found = all.stream().filter(seen -> seen.isWrong() == isWrong).toList();
    return new ReviewSummary.Share(
        found.size(), all.size(), all.isEmpty() ? null : weight(found) / weight(all));
  }

  private static double weight(List<Tally.Seen> rows) {
    return rows.stream().mapToDouble(Tally.Seen::weight).sum();
  }
}
