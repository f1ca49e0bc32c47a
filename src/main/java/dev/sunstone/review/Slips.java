package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import java.util.List;

/** Warns of patterns that a slip with the sheet explains better than errors in the table do. */
record Slips(LabelledTable table, ReviewedSample sample, Warnings warnings) {
  private static final int FEWEST = 5;

  void warn() {
    List<ReviewedRow> rows = sample.rows();
    long changed = rows.stream().filter(row -> !row.isUnchanged()).count();
    if (2 * changed > rows.size()) {
      warnings.add(
          "review-stale",
          "%d of the %d reviewed rows of %s have changed or gone, so the review may not speak for today's rows. Review some of those."
              .formatted(changed, rows.size(), table));
    }
    sample.columns().forEach(this::warn);
  }

  private void warn(int column) {
    List<ReviewedRow> rows =
        sample.rows().stream()
            .filter(row -> row.speaksOf(column) && row.observed().get(column) != null)
            .toList();
    List<ReviewedRow> corrected = rows.stream().filter(row -> row.corrects(column)).toList();
    long emptied =
        corrected.stream().filter(row -> row.knows(column) && row.truth(column) == null).count();
    long rounded = corrected.stream().filter(row -> isRounding(row, column)).count();
    long differing =
        rows.stream()
            .filter(
                row -> row.today().isPresent() && !requireNonNull(row.cells().get(column)).isHeld())
            .count();
    if (emptied >= Math.max(FEWEST, 0.7 * rows.size())) {
      warn(
          column,
          "%d of %d cells are corrected to NULL. If they are right, leave their value in the true_ column"
              .formatted(emptied, rows.size()));
    }
    if (rounded >= Math.max(FEWEST, 0.5 * rows.size())) {
      warn(
          column,
          "%d corrections only round the value. If a spreadsheet did that, give both columns the same format"
              .formatted(rounded));
    }
    if (differing >= FEWEST && corrected.isEmpty()) {
      warn(
          column,
          "%d cells differ from the table's, and none is corrected. Unless the table has changed, type a correction into the true_ column alone"
              .formatted(differing));
    }
  }

  private boolean isRounding(ReviewedRow row, int column) {
    String observed = String.valueOf(row.observed().get(column));
    String truth = String.valueOf(row.truth(column));
    ColumnType type = table.columns().get(column).type();
    Double before = Doubles.tryParse(observed);
    Double after = Doubles.tryParse(truth);
    return type.isReal()
        ? before != null
            && after != null
            && Math.abs(before - after) <= 0.5
            && truth.length() < observed.length()
        : type.family() == ColumnType.Family.TIMESTAMP
            && observed.startsWith(truth.replaceFirst("( 00:00)?:00$", ""));
  }

  private void warn(int column, String what) {
    warnings.add(
        "review-doubtful",
        "In the review of %s.%s, %s."
            .formatted(table, CaseTwins.plain(table.columns().get(column).name()), what));
  }
}
