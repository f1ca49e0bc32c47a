package dev.sunstone.analysis;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.select;

import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.placement.TestCounts;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.catalog.Staged;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Activity;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An open product, for questions about its tables and ports that need no estimate. */
public final class Inspection implements AutoCloseable {
  private final Run run;

  public Inspection(Product product, Activity activity, Warnings warnings) {
    this.run = new Run(product, Instant.now(), Source.Copying.ON_REQUEST, activity, warnings);
  }

  public Source source() {
    return run.source();
  }

  /** The columns of a port, or the error that it has. */
  public List<Column> columns(Output port) {
    return query(port).columns();
  }

  /** The columns of a client's result. */
  public List<Column> labelledColumns(Output query) {
    return SuspectRows.labelled(columns(query), false);
  }

  /** There is none if the port's own SELECT is opaque. */
  public Optional<TrackedRel> plan(Output port) {
    return Optional.of(query(port))
        .filter(own -> own.definition().opaque().isEmpty())
        .map(PortQuery::plan);
  }

  /**
   * The cell of a query that has one row and one column, as text. The source evaluates it if it
   * can.
   */
  public Optional<String> value(Text sql) {
    Staged result =
        Problem.at(sql.place(), () -> source().result(source().sql(Output.adHoc(sql, null))));
    List<Optional<String>> rows =
        source()
            .embedded()
            .list(
                select(col(0).asText()).from(result.table()).limit(2),
                row -> Optional.ofNullable(row.getString(1)));
    if (rows.size() != 1 || result.columns().size() != 1) {
      throw Problem.input(sql.place(), "this must give one row and one column. Aggregate it.");
    }
    return rows.get(0);
  }

  public Stream<InputColumn> columnsRead(Output port) {
    return Coverage.columnsRead(run, query(port).plan());
  }

  /** How a test was carried, once it was held to its SQL. */
  public Optional<DataTest.Reading> readingOf(DataTest test) {
    return run.placement().readingOf(test);
  }

  public Optional<TestCounts> tests() {
    return run.tests();
  }

  public List<TableCheck> checks() {
    run.checkedPorts();
    return run.checks();
  }

  /** Runs the checks. */
  public List<CheckCount> checkCounts() {
    run.copy(List.of());
    return run.checkCounts();
  }

  @Override
  public void close() {
    run.close();
  }

  private PortQuery query(Output port) {
    return Problem.at(port.sql().place(), () -> new PortQuery(run, port, null));
  }
}
