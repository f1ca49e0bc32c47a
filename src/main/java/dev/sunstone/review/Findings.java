package dev.sunstone.review;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.Ord;

/** Counts what a table's checks got wrong in its reviewed rows. */
record Findings(LabelledTable table, ReviewedSample sample) {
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
        table.tableChecks().stream()
            .filter(
                check ->
                    check.count().isPresent()
                        && (check.flagsRows()
                            ? check.type().equals("spurious")
                            : sample.columns().containsAll(check.columns())))
            .map(
                check -> {
                  ReviewSummary.Errors errors = errors(List.of(check), check.columns());
                  return new ReviewSummary.OfCheck(
                      check.name(), errors.flagged(), errors.falseAlarms());
                })
            .toList());
  }

  /** A row counts as wrong if one of these cells is, or with no columns if it is spurious. */
  private ReviewSummary.Errors errors(List<TableCheck> checks, List<Integer> columns) {
    long[] all = new long[2];
    long[] mistaken = new long[2];
    for (Ord<ReviewedRow> row : Ord.zip(sample.rows())) {
      Optional<List<TableCheck>> failed = sample.failed(row.i, checks);
      if (failed.isPresent() && columns.stream().allMatch(row.e::speaksOf)) {
        boolean isFlagged = !failed.get().isEmpty();
        boolean isWrong = row.e.isSpurious() || columns.stream().anyMatch(row.e::corrects);
        all[isFlagged ? 1 : 0]++;
        mistaken[isFlagged ? 1 : 0] += isFlagged == isWrong ? 0 : 1;
      }
    }
    return new ReviewSummary.Errors(all[0], mistaken[0], all[1], mistaken[1]);
  }
}
