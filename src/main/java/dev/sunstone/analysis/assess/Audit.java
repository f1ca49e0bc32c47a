package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.unionAll;

import com.google.common.collect.Streams;
import dev.sunstone.catalog.Staged;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Runs one port's own SQL on the observed inputs and on a clean copy, and compares the results. */
public record Audit(Run run, Source clean, ReferenceKeys keys, Output output) {

  public PortResult result(double weight) {
    EmbeddedEngine engine = run.source().embedded();
    Text text = run.source().sql(output);
    Staged observed = run.source().result(text);
    Staged reference;
    try {
      // The clean source has entries of its own, so the SQL must bring the ports that it reads.
      reference = clean.result(text.withValue(run.source().ports().close(text.value())));
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "on the reference: " + problem.getMessage(), problem);
    }
    Mentions mentions = new Mentions(run.source(), run.source().reach(text.value()));
    keys.check(mentions.tables(), text.place());
    Exprs cells = aligned(observed.columns(), reference.columns(), mentions.hasOpenPivot());
    Relation copied = clean.embedded().copyTo(engine, select(cells).from(reference.table()));
    clean.embedded().drop(reference.table());
    // A clean file may be detected as whole numbers where the dirty one has a fraction.
    List<Column> common = engine.describe(unionAll(selectAll(observed.table()), selectAll(copied)));
    List<Column> columns =
        Streams.zip(
                observed.columns().stream(),
                common.stream(),
                (own, both) -> new Column(own.name(), both.type()))
            .toList();
    PortQuery query = new PortQuery(run, output, columns);
    Shape shape = query.shape();
    Tally tally = Comparison.of(engine, shape, observed.table(), copied);
    engine.drop(copied);
    engine.drop(observed.table());
    Cautions cautions = new Cautions(run, query, shape);
    OpenChoices.in(query.plan()).ifPresent(choice -> cautions.openChoice(choice, "`audit`"));
    cautions.aboutVolatility();
    cautions.aboutComparison(tally);
    warnOfRetyping(observed.columns(), reference.columns());
    return PortResult.of(
        query,
        shape,
        weight,
        Measurement.of("audit", "a clean copy was given", shape, tally, false),
        null);
  }

  /**
   * The reference's columns in the observed order, which differs if a file's does under SELECT *.
   */
  private Exprs aligned(List<Column> observed, List<Column> reference, boolean namesAreData) {
    List<String> wanted = Sql.map(observed, column -> column.name().toLowerCase(Locale.ROOT));
    List<String> given = Sql.map(reference, column -> column.name().toLowerCase(Locale.ROOT));
    if (Set.copyOf(wanted).size() == given.size() && given.containsAll(wanted)) {
      return cols(Sql.map(wanted, given::indexOf));
    }
    if (wanted.size() != given.size() || namesAreData) {
      throw Problem.input(
          output.sql().place(),
          "the port has the columns (%s), but (%s) on the reference. Give both copies the same columns."
              .formatted(Sql.list(wanted), Sql.list(given)));
    }
    return cols(given.size());
  }

  private void warnOfRetyping(List<Column> observed, List<Column> reference) {
    for (Column own : observed) {
      reference.stream()
          .filter(other -> other.name().equalsIgnoreCase(own.name()))
          .filter(
              other -> other.type().equals(ColumnType.TEXT) != own.type().equals(ColumnType.TEXT))
          .findFirst()
          .ifPresent(
              other ->
                  run.warnings()
                      .add(
                          "types-differ",
                          "Port %s: column %s is %s, but %s on the reference, so it is compared as text. Declare its type under `types`."
                              .formatted(
                                  output.name(),
                                  own.name(),
                                  own.type().sql(),
                                  other.type().sql())));
    }
  }
}
