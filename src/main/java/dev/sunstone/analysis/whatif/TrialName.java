package dev.sunstone.analysis.whatif;

import dev.sunstone.catalog.Table;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.InputColumn;
import org.jspecify.annotations.Nullable;

/**
 * A trial in the user's names, by which two versions of a product know it alike.
 *
 * @param column null if it strikes whole rows
 */
public record TrialName(String table, @Nullable String column, Mishap mishap) {
  public static TrialName of(Trial trial) {
    return new TrialName(
        of(trial.table().table()),
        trial.column().isEmpty()
            ? null
            : new InputColumn(trial.table(), trial.column().getAsInt()).name(),
        trial.mishap());
  }

  public static String of(Table table) {
    return table.upstream().map(product -> product + "/").orElse("")
        + CaseTwins.plain(table.fullName());
  }

  public String place() {
    return table + (column == null ? "" : "." + column);
  }

  @Override
  public String toString() {
    return switch (mishap.kind()) {
          case NULL -> "NULLs in ";
          case SWAP -> "other rows' values in ";
          case SCALE -> "values multiplied by " + mishap.factor().toPlainString() + " in ";
          case TYPO -> "typos in ";
          case DUPLICATE -> "duplicate rows in ";
          case DROP -> "lost rows in ";
        }
        + place();
  }
}
