package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.selectAll;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a run has to say about the dbt models that its ports are, or read. */
public final class DbtModels {
  private final Run run;
  private final Map<String, Doubt> increments = new LinkedHashMap<>();

  public DbtModels(Run run) {
    this.run = run;
  }

  /** Holds each incremental model that is read to its stored table. */
  public void compareIncrements() {
    Supplier<Set<String>> read = Suppliers.memoize(run::entriesRead);
    for (ProductScope scope : run.source().scopes()) {
      for (Output port : scope.product().ports()) {
        scope
            .product()
            .model(port)
            .filter(
                model ->
                    model.increments() != null && read.get().contains(run.source().entryOf(port)))
            .ifPresent(model -> compareWithTable(scope, port, model));
      }
    }
  }

  /** A doubt for each model that is read, and whose SQL may give only an increment. */
  Stream<Doubt> increments(Reach reader) {
    return Maps.filterKeys(increments, reader::hasPort).values().stream();
  }

  /** A model's failure with the next step, or the name of the model below it that causes it. */
  public Problem explained(Output port, Problem failure) {
    Optional<DbtProject.Model> model = run.product().model(port);
    if (model.isEmpty() || model.get().fault() != null || failure.kind() == Problem.Kind.SOURCE) {
      return failure;
    }
    DbtProject project = requireNonNull(run.product().dbt());
    Optional<String> broken =
        Streams.stream(
                Traverser.<String>forGraph(
                        name ->
                            project.model(name).map(DbtProject.Model::parents).orElse(List.of()))
                    .depthFirstPostOrder(model.get().parents()))
            .filter(
                name ->
                    run.product().ports().stream()
                        .anyMatch(other -> other.name().equals(name) && !run.accepts(other)))
            .findFirst();
    return Problem.input(
        failure.place().orElseThrow(),
        broken
            .map(name -> "it reads model " + name + ", which fails. Fix that first.")
            .orElseGet(
                () ->
                    StringUtils.appendIfMissing(failure.reason(), ".", "?")
                        + " "
                        + nextStep(project.adapter(), failure)));
  }

  private String nextStep(String adapter, Problem failure) {
    String engine = run.engine().dialect().engineName();
    return EngineFault.isAboutDialect(failure)
            && !engine.toLowerCase(Locale.ROOT).startsWith(adapter)
        ? "The dialect is the cause: dbt compiled this model for %s, and Sunstone runs it in %s. Compile the project for a %2$s target, or give the model's `sql` in that dialect under `outputs`."
            .formatted(adapter, engine)
        : "Fix the model or the source, and run `dbt compile` again.";
  }

  /** An incremental table may keep rows that the sources have long dropped. */
  private void compareWithTable(ProductScope scope, Output port, DbtProject.Model model) {
    try {
      long given = count(scope.sql(port));
      String whole =
          Dialect.standard()
              .print(selectAll(new Relation.Table(requireNonNull(model.increments()))));
      long stored = count(scope.sql(Output.adHoc(port.sql().withValue(whole), null)));
      if (given < stored && model.callsMacros()) {
        increments.put(
            run.source().entryOf(port),
            new Doubt(
                "model-differs",
                "incremental model %s calls a macro, and its SQL gives fewer rows than its table holds, so it may leave damage out. Run `dbt compile --full-refresh`, or give the model's whole `sql` under `outputs`."
                    .formatted(scope.title(port))));
      }
      if (given != stored) {
        run.warnings()
            .add(
                "model-differs",
                "Incremental model %s has %s in its stored table, and its SQL gives %s today. The counts are for the SQL's."
                    .formatted(
                        scope.title(port),
                        Numbers.count((double) stored, "row"),
                        Numbers.count((double) given)));
      }
    } catch (Problem notBuilt) {
      notBuilt.rethrowIfOutage();
      if (model.callsMacros()) {
        run.warnings()
            .add(
                "model-differs",
                "Incremental model "
                    + scope.title(port)
                    + " calls a macro, and has no stored table to compare with. Unless it was"
                    + " compiled with --full-refresh, its SQL may give only an increment.");
      }
    }
  }

  private long count(Text sql) {
    return run.engine().count(run.source().today(sql));
  }
}
