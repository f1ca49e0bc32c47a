package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** What a run has to say about the dbt models that its ports are, or read. */
public record DbtModels(Run run) {
  /** Warns where a model's port is not the table that people read, or cuts the flags off. */
  public void warn() {
    Supplier<Set<String>> read = Suppliers.memoize(run::entriesRead);
    for (ProductScope scope : run.source().scopes()) {
      for (Output port : scope.product().ports()) {
        scope
            .product()
            .model(port)
            .filter(
                model ->
                    (model.untraced() != null || model.increments() != null)
                        && read.get().contains(run.source().entryOf(port)))
            .ifPresent(
                model -> {
                  if (model.untraced() != null) {
                    run.warnings()
                        .add(
                            "model-not-traced",
                            "Model %s is read from its stored table, which no flag from upstream reaches, because %s."
                                .formatted(scope.title(port), model.untraced()));
                  } else {
                    compareWithTable(scope, port, model);
                  }
                });
      }
    }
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
                        + " Fix the model or the source, and run `dbt compile` again."));
  }

  /** An incremental table may keep rows that the sources have long dropped. */
  private void compareWithTable(ProductScope scope, Output port, DbtProject.Model model) {
    try {
      long given = count(scope.sql(port));
      long stored =
          count(
              scope.sql(
                  Output.adHoc(port.sql().withValue("SELECT * FROM " + model.increments()), null)));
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
    Source source = run.source();
    String reached = source.reach(sql.value());
    source.copyAllOf(reached);
    return source.engine().count(source.engine().view(source.runnable(reached)));
  }
}
