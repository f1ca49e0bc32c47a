package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import java.util.Set;

/** The warnings about one port. */
public record Cautions(Run run, PortQuery query, Shape shape) {

  void splitIsInexact(String doubt) {
    query.warn(
        "split-inexact",
        "`split` is not exact here, because "
            + doubt
            + ". Its counts may be off. Use --method worlds or auto.");
  }

  void noInterval(String cause) {
    query.warn("no-interval", "it has no interval, because " + cause + ".");
  }

  public void fellToRerun(String cause) {
    query.warn(
        "fell-to-rerun",
        "its SQL is run once for each world, because "
            + cause
            + ". That is slower, and gives no counts inside the plan.");
  }

  void ranInEachWorld(Opaque part) {
    query.warn(
        "fell-to-rerun",
        "a part of its SQL is run once for each world, because "
            + part.sql().reason()
            + ". That is slower.");
    part.sql().mentions().openChoice().ifPresent(choice -> openChoice(choice, "rerunning"));
  }

  /**
   * A plan settles ties by identity, where the database may well follow the order that the rows
   * had.
   */
  void aboutSortedInput(Port plan) {
    if (plan.nodes(Named.class).stream().anyMatch(node -> node.definition().readsSortedRows())
        && !query.flaggedTables().isEmpty()) {
      String effect =
          " leaves ties, which the database may settle by an ORDER BY or a list's order below it. A"
              + " flag that changes that order is not counted. Order by a unique key there.";
      OpenChoices.in(plan).ifPresent(choice -> query.warn("open-choice", choice + effect));
    }
  }

  void aboutDrawnValues(Port plan) {

    aboutUnreviewedColumns(plan);
    aboutVolatility();
    if (query.mentions().hasOpenPivot()) {
      query.warn(
          "columns-may-change",
          "its PIVOT takes its columns from the data. The counts are for today's columns, and miss"
              + " one that a repair would add. List the values with IN (...).");
    }
  }

  public void openChoice(String choice, String method) {
    query.warn(
        "open-choice",
        "%s may leave the database a choice among rows, and %s counts a different choice as a distortion. Order by a unique key."
            .formatted(choice, method));
  }

  public void aboutVolatility() {
    String effect =
        "() changes from call to call, so the counts depend on the method and mean little. Leave it"
            + " out of the port.";
    query.volatileFunction().ifPresent(name -> query.warn("open-choice", name + effect));
  }

  void choseOtherwise(String choice) {
    query.warn(
        "open-choice",
        choice
            + " leaves a choice among rows, and the counts are for another choice than the"
            + " database's own. Order by a unique key there.");
  }

  void dependsOnRowOrder() {
    query.warn(
        "open-choice",
        "its result changes when the same rows come in another order, as rounded sums and"
            + " approximate functions can, and that counts as a distortion. Use decimals or a"
            + " tolerance.");
  }

  /** For a list of rows, in which a made-up key would pass for a real one. */
  public void aboutListedKeys(Port plan) {
    String message =
        "nothing tells which %s a missing row has, so the one that is listed is made up.";
    ColumnLineage.of(plan).attributes().stream()
        .flatMap(Set::stream)
        .filter(origin -> origin.use() == ColumnLineage.Use.IDENTITY)
        .map(ColumnLineage.Origin::column)
        .distinct()
        .filter(column -> column.table().missedRows().freshIn(column.position()) > 0)
        .forEach(column -> query.warn("made-up-keys", message.formatted(column)));
  }

  void aboutComparison(Tally tally) {
    for (int column : shape.values()) {
      if (tally.cells().get(column).barelyWrong() > 0) {
        query.warn(
            "rounding-noise",
            shape.columns().get(column).name()
                + " counts as wrong where it is off by less than a millionth, which may be rounding"
                + " in a sum near zero. Give it an absolute tolerance.");
      }
    }
    if (tally.doubtfulPairs()) {
      query.warn(
          "key-not-unique",
          "several rows share a key and are compared within a tolerance, so a few more may be"
              + " right than were counted. Give it a unique `key`.");
    }
  }

  private void aboutUnreviewedColumns(Port plan) {
    for (InputColumn column : Coverage.columnsRead(run, plan).toList()) {
      int at = column.position();
      if (!column.table().key().contains(at)
          && column.table().review().filter(review -> !review.covers(at)).isPresent()) {
        String message =
            "No sheet has %s, which a port reads, so its checks are taken at their word. Restore"
                + " its true_ column, or review some more rows.";
        run.warnings().add("review-incomplete", message.formatted(column));
      }
    }
  }
}
