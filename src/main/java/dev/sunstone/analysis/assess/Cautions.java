package dev.sunstone.analysis.assess;

import dev.sunstone.catalog.Staged;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.SettledColumns;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.syntax.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** The warnings about one port. */
public record Cautions(Run run, PortQuery query, Shape shape) {

  void splitIsInexact(String doubt) {
    warn(
        "split-inexact",
        "`split` is not exact here, because "
            + doubt
            + ". Its counts may be off. Use --method worlds or auto.");
  }

  void noInterval(String cause) {
    warn("no-interval", "it has no interval, because " + cause + ".");
  }

  public void fellToRerun(String cause) {
    warn(
        "fell-to-rerun",
        "its SQL is run once for each world, because "
            + cause
            + ". That is slower, and gives no counts inside the plan.");
  }

  void ranInEachWorld(Opaque part) {
    warn(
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
      OpenChoices.in(plan)
          .ifPresent(
              choice ->
                  warn(
                      "open-choice",
                      choice
                          + " leaves ties, which the database may settle by an ORDER BY or a list's"
                          + " order below it. A flag that changes that order is not counted. Order"
                          + " by a unique key there."));
    }
  }

  void aboutDrawnValues(Port plan) {
    aboutFreshValues(plan);
    aboutUnreviewedColumns(plan);
    aboutFreshKeys(plan);
    aboutFreshErrors(plan);
    aboutVolatility();
    aboutFunctions();
    aboutCollations(plan);
    if (query.mentions().hasOpenPivot()) {
      warn(
          "columns-may-change",
          "its PIVOT takes its columns from the data. The counts are for today's columns, and miss"
              + " one that a repair would add. List the values with IN (...).");
    }
  }

  /** The observed rows may agree with the source's, and a drawn text still compare otherwise. */
  private void aboutCollations(Port plan) {
    ColumnLineage lineage = ColumnLineage.of(plan);
    Stream.concat(lineage.rows().stream(), lineage.attributes().stream().flatMap(Set::stream))
        .filter(origin -> origin.use() != ColumnLineage.Use.IDENTITY)
        .map(ColumnLineage.Origin::column)
        .distinct()
        .filter(
            column ->
                column.table().flaggedCells(column.position()) > 0
                    && query.mentions().has(column.name()))
        .forEach(
            column ->
                column
                    .table()
                    .table()
                    .ownComparison(column.position())
                    .ifPresent(
                        rule ->
                            warn(
                                "source-differs",
                                "the values drawn for "
                                    + column
                                    + " compare letter by letter, where the source compares them by"
                                    + " "
                                    + rule
                                    + ".")));
  }

  public void openChoice(String choice, String method) {
    warn(
        "open-choice",
        "%s may leave the database a choice among rows, and %s counts a different choice as a distortion. Order by a unique key."
            .formatted(choice, method));
  }

  public void aboutVolatility() {
    query
        .volatileFunction()
        .ifPresent(
            name ->
                warn(
                    "open-choice",
                    name
                        + "() changes from call to call, so the counts depend on the method and"
                        + " mean little. Leave it out of the port."));
  }

  /** The observed rows may agree with the source's, and a drawn value still be read otherwise. */
  private void aboutFunctions() {
    query.mentions().functions().stream()
        .filter(run.source()::meansOtherwise)
        .forEach(
            name ->
                warn(
                    "source-differs",
                    name
                        + "() means something else in the source than in DuckDB, as on a NULL, and"
                        + " the counts are for DuckDB's."));
  }

  void choseOtherwise(String choice) {
    warn(
        "open-choice",
        choice
            + " leaves a choice among rows, and the counts are for another choice than the"
            + " database's own. Order by a unique key there.");
  }

  void dependsOnRowOrder() {
    warn(
        "open-choice",
        "its result changes when the same rows come in another order, as rounded sums and"
            + " approximate functions can, and that counts as a distortion. Use decimals or a"
            + " tolerance.");
  }

  void aboutErrorGate(Measurement measured) {
    double whole = measured.counts().missed() + measured.counts().extra();
    if (whole >= 0.5 && !query.maxError(shape).isEmpty()) {
      warn(
          "gate-skips-rows",
          "its maxError does not count the "
              + Numbers.count(whole, "missing or spurious row")
              + ". Give it a `failUnder` too.");
    }
  }

  /** For a list of rows, in which a made-up key would pass for a real one. */
  public void aboutListedKeys(Port plan) {
    ColumnLineage lineage = ColumnLineage.of(plan);
    lineage.attributes().stream()
        .flatMap(Set::stream)
        .filter(origin -> origin.use() == ColumnLineage.Use.IDENTITY)
        .map(ColumnLineage.Origin::column)
        .distinct()
        .filter(column -> column.table().missedRows().freshIn(column.position()) > 0)
        .forEach(
            column ->
                warn(
                    "made-up-keys",
                    "nothing tells which "
                        + column
                        + " a missing row has, so the one that is listed is made up."));
  }

  void aboutComparison(Tally tally) {
    for (int column : shape.values()) {
      if (tally.cells().get(column).barelyWrong() > 0) {
        warn(
            "rounding-noise",
            shape.columns().get(column).name()
                + " counts as wrong where it is off by less than a millionth, which may be rounding"
                + " in a sum near zero. Give it an absolute tolerance.");
      }
    }
    if (tally.doubtfulPairs()) {
      warn(
          "key-not-unique",
          "several rows share a key and are compared within a tolerance, so a few more may be"
              + " right than were counted. Give it a unique `key`.");
    }
  }

  private void aboutUnreviewedColumns(Port plan) {
    Coverage.columnsRead(run, plan)
        .filter(
            column ->
                !column.table().key().contains(column.position())
                    && column
                        .table()
                        .review()
                        .filter(review -> !review.covers(column.position()))
                        .isPresent())
        .forEach(
            column ->
                run.warnings()
                    .add(
                        "review-incomplete",
                        "No sheet has "
                            + column
                            + ", which a port reads, so its checks are taken at their word. Restore"
                            + " its true_ column, or review some more rows."));
  }

  private void aboutFreshValues(Port plan) {
    plan.nodes()
        .flatMap(node -> node.decidingAttributes().stream())
        .flatMap(attribute -> attribute.sources().stream())
        .distinct()
        .filter(Cautions::takesFreshValues)
        .forEach(
            column ->
                warn(
                    "fresh-value",
                    "a filter, join or grouping reads %s, whose flagged cells take made-up values because %s. The counts are a guess."
                        .formatted(
                            column,
                            column.table().isWholeKey(column.position())
                                ? "it is the table's key"
                                : "it has no other unflagged value")));
  }

  private void aboutFreshKeys(Port plan) {
    ColumnLineage.of(plan).rows().stream()
        .map(ColumnLineage.Origin::column)
        .distinct()
        .filter(
            column ->
                column.table().missedRows().freshIn(column.position()) > 0
                    && query.mentions().has(column.name()))
        .forEach(
            column ->
                warn(
                    "fresh-value",
                    "a filter, join or grouping reads "
                        + column
                        + ", which is made up in the rows that are missing, because it is in the"
                        + " table's key. The counts are a guess."));
  }

  private void aboutFreshErrors(Port port) {
    shape.values().stream()
        .filter(shape::isMeasured)
        .map(port.attributes()::get)
        .filter(shown -> shown.sources().stream().anyMatch(Cautions::takesFreshValues))
        .forEach(
            shown ->
                warn(
                    "fresh-value",
                    "flagged cells behind "
                        + shown.name()
                        + " take made-up values, so its relative error is a guess."));
  }

  /**
   * The engine works on a copy, and may round, average or collate otherwise than the source does.
   *
   * @return whether the source was seen to give other rows
   */
  public boolean compareWithRemoteSource(TrackedRel plan) {
    Optional<Staged> own;
    try {
      own = run.source().resultOfOriginal(query.text());
    } catch (Problem refusal) {
      refusal.rethrowIfOfSource();
      warn(
          "source-differs",
          "the source cannot run this SQL ("
              + refusal.getMessage()
              + "), so the counts are for DuckDB's reading of it.");
      return false;
    }
    if (own.isEmpty()) {
      return false;
    }
    Engine engine = run.engine();
    String copy = Sql.enclose(query.sql());
    List<Column> common =
        engine.describe("SELECT * FROM " + own.get().table() + " UNION ALL SELECT * FROM " + copy);
    Function<List<Integer>, Counts> compare =
        positions -> compareBags(common, positions, own.get().table(), copy);
    Counts counts = compare.apply(Util.range(common.size()));
    boolean differs = counts.missed() + counts.extra() > 0;
    Optional<String> choice = OpenChoices.in(plan).or(query::volatileFunction);
    boolean isExcused =
        differs
            && choice.isPresent()
            && SettledColumns.of(plan).stream()
                .map(compare)
                .allMatch(settled -> settled.missed() + settled.extra() == 0);
    engine.drop(own.get().table());
    if (differs) {
      warn(
          isExcused ? "open-choice" : "source-differs",
          "the source returns %s and Sunstone's copy %d, of which %d agree. %s, and the counts are for the copy."
              .formatted(
                  Numbers.count(counts.observed(), "row"),
                  Math.round(counts.similar() + counts.missed()),
                  Math.round(counts.similar()),
                  isExcused ? choice.get() + " may leave each a choice" : whyOtherRows()));
    }
    return differs && !isExcused;
  }

  private String whyOtherRows() {
    Source source = run.source();
    String sql = String.join("\n", source.withViews(query.sql()));
    List<String> rules =
        source.catalog().mentionedIn(sql).stream()
            .flatMap(table -> table.ownComparisons(sql).stream())
            .toList();
    return "The two round, average or compare differently"
        + (rules.isEmpty() ? "" : " (the source compares " + Sql.list(rules) + ")");
  }

  /** Compares two relations by the columns at some positions. With none, it counts their rows. */
  private Counts compareBags(
      List<Column> columns, List<Integer> positions, String one, String other) {
    UnaryOperator<String> shown =
        rows ->
            "(SELECT %s FROM %s AS whole(%s))"
                .formatted(
                    Sql.list(Sql.concat(Sql.map(positions, Sql::column), "TRUE")),
                    rows,
                    Sql.list(Sql.columns(columns.size())));
    List<Column> compared =
        Sql.concat(
            positions.stream().map(columns::get).toList(),
            List.of(new Column("present", ColumnType.BOOLEAN)));
    return Comparison.of(
            run.engine(),
            new Shape(compared, Util.range(compared.size()), Map.of()),
            shown.apply(one),
            shown.apply(other))
        .mean();
  }

  private void warn(String code, String message) {
    run.warnings().add(code, "Port " + query.name() + ": " + message);
  }

  private static boolean takesFreshValues(InputColumn column) {
    return column.table().flaggedCells(column.position()) > 0
        && column.table().prior().trueValues(column.position()).hasFresh();
  }
}
