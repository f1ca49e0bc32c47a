package dev.sunstone.assess;

import com.google.common.collect.Streams;
import dev.sunstone.count.Comparison;
import dev.sunstone.count.Shape;
import dev.sunstone.count.Tally;
import dev.sunstone.plan.Flags;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Column;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Engine;
import dev.sunstone.source.Source;
import dev.sunstone.source.Staged;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Runs one port's own SQL on the observed inputs and on a clean copy, and compares the results. */
record Audit(Run run, Source clean, Output output) {

  PortResult result(double weight) {
    Engine engine = run.engine();
    Text text = PortQuery.checked(run.product(), output);
    Staged observed = result(run.source(), text);
    Staged reference;
    try {
      reference = result(clean, text);
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "on the reference: " + problem.getMessage(), problem);
    }
    String copied =
        clean
            .engine()
            .copyTo(
                engine,
                "SELECT "
                    + Sql.list(aligned(observed.columns(), reference.columns()))
                    + " FROM "
                    + reference.table());
    clean.engine().drop(reference.table());
    // A clean file may be detected as whole numbers where the dirty one has a fraction.
    List<Column> common =
        engine.describe("SELECT * FROM " + observed.table() + " UNION ALL SELECT * FROM " + copied);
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
    query
        .openChoice(query.track(Flags.POSSIBLE))
        .ifPresent(choice -> cautions.openChoice(choice, "`audit`"));
    cautions.aboutVolatility();
    cautions.aboutComparison(tally);
    warnOfRetyping(observed.columns(), reference.columns());
    return new PortResult(
        output.name(),
        weight,
        shape.keyNames(),
        Measurement.of("audit", "a clean copy was given", shape, tally, false),
        null,
        null);
  }

  /** The source's own result, where it can run the SQL. A model's SQL may span several. */
  private static Staged result(Source source, Text text) {
    Problem refusal = null;
    try {
      Optional<Staged> remote = source.remoteResult(text);
      if (remote.isPresent()) {
        return remote.get();
      }
    } catch (Problem problem) {
      refusal = problem;
    }
    String sql = source.reach(text.value());
    List<Column> columns = PortQuery.describe(source, text, sql);
    if (refusal != null) {
      throw refusal;
    }
    return new Staged(
        source
            .engine()
            .store(
                "SELECT * FROM "
                    + Sql.enclose(sql)
                    + " AS r("
                    + Sql.list(Sql.columns(columns.size()))
                    + ")"),
        columns);
  }

  /**
   * The reference's columns in the observed order, which differs if a file's does under SELECT *.
   */
  private List<String> aligned(List<Column> observed, List<Column> reference) {
    List<String> wanted = Sql.map(observed, column -> column.name().toLowerCase(Locale.ROOT));
    List<String> given = Sql.map(reference, column -> column.name().toLowerCase(Locale.ROOT));
    if (Set.copyOf(wanted).size() == given.size() && given.containsAll(wanted)) {
      return Sql.map(wanted, name -> Sql.column(given.indexOf(name)));
    }
    if (wanted.size() != given.size()) {
      throw Problem.input(
          output.sql().place(),
          "the port has the columns (%s), but (%s) on the reference. Give both copies the same columns."
              .formatted(Sql.list(wanted), Sql.list(given)));
    }
    return Sql.columns(given.size());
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
