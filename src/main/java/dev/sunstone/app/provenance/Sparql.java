package dev.sunstone.app.provenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.jena.query.ARQ;
import org.apache.jena.query.Query;
import org.apache.jena.query.QueryCancelledException;
import org.apache.jena.query.QueryException;
import org.apache.jena.query.QueryExecution;
import org.apache.jena.query.QueryFactory;
import org.apache.jena.query.QuerySolution;
import org.apache.jena.query.ResultSet;
import org.apache.jena.query.ResultSetFormatter;
import org.apache.jena.query.Syntax;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.RDFNode;
import org.apache.jena.sparql.ARQConstants;
import org.apache.jena.sparql.function.FunctionFactory;
import org.apache.jena.sparql.function.FunctionRegistry;
import org.apache.jena.sparql.service.ServiceExecutorRegistry;
import org.jspecify.annotations.Nullable;

/** A SPARQL 1.1 query that can read the graph it is given, and nothing else. */
public final class Sparql {
  private final Query query = new Query();
  private final Place place;
  private final Activity activity;
  private boolean calledOut;

  /** The vocabulary's prefixes need not be declared. */
  public Sparql(Text text, Activity activity) {
    this.place = text.place();
    this.activity = activity;
    query.getPrefixMapping().setNsPrefixes(Statements.vocabulary());
    try {
      QueryFactory.parse(query, text.value(), null, Syntax.syntaxSPARQL_11);
    } catch (QueryException e) {
      String reason = Objects.toString(e.getMessage(), "it is nested too deeply");
      String first = reason.lines().findFirst().orElse("");
      throw Problem.input(
          place, "this is no SPARQL query (" + first + "). Give one that reads the graph.");
    }
    if (query.hasDatasetDescription()) {
      throw refusal("FROM");
    }
  }

  public boolean givesGraph() {
    return query.isConstructType() || query.isDescribeType();
  }

  public Model graph(Model over) {
    return run(
        over,
        query.isConstructType() ? QueryExecution::execConstruct : QueryExecution::execDescribe);
  }

  /** In the W3C's format for results. */
  public String json(Model over) {
    return run(
        over,
        execution -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          if (query.isAskType()) {
            ResultSetFormatter.outputAsJSON(bytes, execution.execAsk());
          } else {
            ResultSetFormatter.outputAsJSON(bytes, execution.execSelect());
          }
          return bytes.toString(UTF_8);
        });
  }

  public RowList rows(Model over) {
    if (!query.isAskType()) {
      return run(over, execution -> rows(execution.execSelect()));
    }
    String answer = run(over, QueryExecution::execAsk).toString();
    return new RowList(
        List.of(new Column("answer", ColumnType.BOOLEAN)), List.of(List.of(answer)), false);
  }

  private static RowList rows(ResultSet results) {
    List<String> names = results.getResultVars();
    List<QuerySolution> solutions = ResultSetFormatter.toList(results);
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      boolean isNumeric =
          solutions.stream()
              .map(row -> row.get(name))
              .filter(Objects::nonNull)
              .allMatch(Sparql::isNumber);
      columns.add(new Column(name, isNumeric ? ColumnType.DOUBLE : ColumnType.TEXT));
    }
    return new RowList(columns, solutions.stream().map(row -> cells(row, names)).toList(), false);
  }

  private static boolean isNumber(RDFNode cell) {
    return cell.isLiteral()
        && cell.asLiteral().getDatatypeURI().matches(".*#(integer|decimal|double)");
  }

  private static List<@Nullable String> cells(QuerySolution row, List<String> names) {
    List<@Nullable String> cells = new ArrayList<>();
    for (String name : names) {
      RDFNode cell = row.get(name);
      cells.add(
          cell == null
              ? null
              : cell.isLiteral() ? cell.asLiteral().getLexicalForm() : cell.toString());
    }
    return cells;
  }

  /**
   * Every SERVICE is refused. SILENT or a FILTER may swallow that error, so {@code calledOut} keeps
   * it.
   */
  private <T> T run(Model over, Function<QueryExecution, T> read) {
    ServiceExecutorRegistry noService =
        new ServiceExecutorRegistry()
            .add(
                (service, original, binding, context) -> {
                  calledOut = true;
                  throw refusal("SERVICE");
                });
    try (QueryExecution execution =
        QueryExecution.model(over)
            .query(query)
            .set(ARQ.httpServiceAllowed, false)
            .set(ARQConstants.registryServiceExecutors, noService)
            .set(ARQ.enablePropertyFunctions, false)
            .set(ARQ.propertyFunctions, false)
            .set(ARQConstants.registryFunctions, new KnownFunctions())
            .build()) {
      T result = activity.stoppedBy(execution::abort, () -> read.apply(execution));
      if (calledOut) {
        throw refusal("SERVICE");
      }
      return result;
    } catch (QueryCancelledException e) {
      throw new CancellationException();
    } catch (QueryException e) {
      throw Problem.input(place, "the query failed (" + e.getMessage() + "). Correct it.");
    }
  }

  private Problem refusal(String keyword) {
    return Problem.input(
        place,
        "a query reads only the graphs that the command names. Remove its "
            + keyword
            + ", and name a saved graph.");
  }

  /** Left alone, Jena takes an unknown function's URI for a Java class to load. */
  private static final class KnownFunctions extends FunctionRegistry {
    @Override
    public @Nullable FunctionFactory get(String uri) {
      FunctionRegistry standard = FunctionRegistry.get();
      return standard.isRegistered(uri) ? standard.get(uri) : null;
    }
  }
}
