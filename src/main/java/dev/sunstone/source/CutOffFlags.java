package dev.sunstone.source;

import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import java.util.List;

/** Warns where flags on a table do not reach those who read its rows under another name. */
record CutOffFlags(Source source, Warnings warnings) {
  /** Flags belong to a table's name, and a partition's rows can be read under two. */
  void guardInheritance(Text query) {
    for (String sql : source.withViews(query.value())) {
      for (Table read : source.catalog().mentionedIn(sql)) {
        if (!source.inputs().containsKey(read)) {
          source
              .inputs()
              .forEach(
                  (input, declared) -> {
                    if (!declared.checks().isEmpty() && read.sharesRowsWith(input)) {
                      warnings.add(
                          "rows-under-two-names",
                          "Table %s shares rows with %s, but flags on %2$s do not reach its readers. Select from %2$s, or put the checks on %1$s."
                              .formatted(read, input));
                    }
                  });
        } else if (RemoteTable.of(read).filter(RemoteTable::hasHeirs).isPresent()
            && TableNames.followsOnly(sql, read.toString())) {
          throw Problem.input(
              query.place(),
              "input %s has the rows of the tables that inherit from it, so ONLY cannot be applied. Check and read a view that says ONLY."
                  .formatted(read));
        }
      }
    }
  }

  /** A view under `inputs` hides the checks on its tables. */
  void warnIfHiding(Table view) {
    for (Table below : view.definition().map(source.catalog()::mentionedIn).orElse(List.of())) {
      Input input = source.inputs().get(below);
      if (below != view && input != null && !input.checks().isEmpty()) {
        warnings.add(
            "view-not-expanded",
            "View %s is under `inputs`, so it counts as a table, and flags on %s do not reach its readers. Keep the checks on one of the two."
                .formatted(view, below));
      }
    }
  }

  void warnNotExpanded(Table view, String reason) {
    warnings.add(
        "view-not-expanded",
        "View %s %s, so flags on its tables do not reach its readers. Select from its tables, or put checks on the view."
            .formatted(view, reason));
  }
}
