package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Warnings;
import java.util.Arrays;

/** Warns of what the sample cannot tell about a flagged column's true values. */
record BlindSpots(LabelledTable table, TableSample sample, int column, Warnings warnings) {
  private static final int FEWEST_CELLS = 20;
  private static final double NOTABLE_SHARE = 0.25;

  void warn() {
    if (sample.columns().size() < table.columns().size()) {
      warnings.add(
          "wide-table",
          "The prior for %s is learned from only %d of its %d columns. Name any later one that matters under `given`."
              .formatted(table, sample.columns().size(), table.columns().size()));
    }
    int[] evenFlagged = sample.evenFlagged(column).stream().toArray();
    int[] donors = sample.donors(column).stream().toArray();
    sample.columns().stream()
        .filter(other -> other != column && losesWholeGroups(other, evenFlagged, donors))
        .findFirst()
        .ifPresent(
            other ->
                warnings.add(
                    "whole-group-flagged",
                    "For some value of %s, every %s is flagged, so those cells take their values from other rows. If that group differs from the rest, the estimate is off."
                        .formatted(name(other), table + "." + name(column))));
  }

  /** Only groups in the even sample count, since flagged rows are sampled more densely. */
  private boolean losesWholeGroups(int other, int[] evenFlagged, int[] donors) {
    int[] values = sample.ranks(other);
    int[] flagged = new int[sample.values(other) + 1];
    int most = 0;
    for (int row : evenFlagged) {
      most = Math.max(most, values[row] == 0 ? 0 : ++flagged[values[row]]);
    }
    if (most < FEWEST_CELLS) {
      return false;
    }
    for (int row : donors) {
      flagged[values[row]] = 0;
    }
    int lost = Arrays.stream(flagged).skip(1).filter(cells -> cells >= FEWEST_CELLS).sum();
    return lost > 0 && lost >= NOTABLE_SHARE * evenFlagged.length;
  }

  private String name(int position) {
    return CaseTwins.plain(table.columns().get(position).name());
  }
}
