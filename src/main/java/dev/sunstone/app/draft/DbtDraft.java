package dev.sunstone.app.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.dbt.Manifest;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Writes a dbt project out as a product file: a copy, or the lines that read the manifest on each
 * run.
 */
record DbtDraft(Manifest manifest, String path, List<Text> only, Optional<Origin> origin) {
  Draft live() {
    DbtProject.of(manifest, Set.of());
    Draft draft = empty();
    draft.follow(path);
    return draft;
  }

  /**
   * A model that the source refuses is read from its stored table instead, or else left out with
   * its readers.
   */
  Draft copy() {
    Map<String, String> refused = new LinkedHashMap<>();
    Draft draft = null;
    while (draft == null) {
      draft = attempt(DbtProject.of(manifest, refused.keySet()), refused);
    }
    draft.note(
        "This is a copy, which goes stale. To read the project on each run, keep only `source` and"
            + " add `dbt: "
            + path
            + "`, or run init with --live.");
    return draft;
  }

  /** Null if one more model is refused. */
  private @Nullable Draft attempt(DbtProject project, Map<String, String> refused) {
    if (origin.isEmpty()) {
      return write(project, model -> Optional.ofNullable(model.fault()), Optional.empty(), refused);
    }
    Product product = origin.get().read(live()).of(project);
    try (Inspection inspection = origin.get().open(product)) {
      Map<String, String> faults = new HashMap<>();
      for (DbtProject.Model model : project.models()) {
        try {
          inspection.columns(port(product, model.name()));
        } catch (Problem problem) {
          problem.rethrowIfOfSource();
          if (Collections.disjoint(model.parents(), faults.keySet())
              && refused.putIfAbsent(model.name(), problem.reason()) == null) {
            return null;
          }
          faults.put(
              model.name(),
              refused.getOrDefault(model.name(), "it reads a model that is left out."));
        }
      }
      return write(
          project,
          model -> Optional.ofNullable(faults.get(model.name())),
          Optional.of(new Tried(product, inspection)),
          refused);
    }
  }

  private record Tried(Product product, Inspection inspection) {}

  private Draft write(
      DbtProject project,
      Function<DbtProject.Model, Optional<String>> fault,
      Optional<Tried> tried,
      Map<String, String> refused) {
    Draft draft = empty();
    Set<String> chosen = chosen(project);
    for (DbtProject.Model model : project.models()) {
      if (chosen.contains(model.name())) {
        fault
            .apply(model)
            .ifPresentOrElse(
                reason -> draft.leaveOut("model " + model.name(), reason),
                () -> {
                  draft.ports.put(
                      model.name(),
                      new Draft.Port(
                          TableNames.replace(
                              model.sql().value(),
                              name ->
                                  located(name, tried)
                                      .filter(found -> !found.equals(name))
                                      .map(found -> Sql.name(found.get(0), found.get(1)))),
                          new ArrayList<>()));
                  Optional.ofNullable(model.untraced())
                      .ifPresent(
                          why ->
                              draft.leaveOut(
                                  "model " + model.name(),
                                  refused.getOrDefault(model.name(), why + ".")
                                      + " Its stored table is read instead."));
                });
      }
    }
    if (draft.ports.isEmpty()) {
      throw Problem.input(
          Place.option("--from"),
          "no model can be a port. "
              + refused.entrySet().stream()
                  .limit(1)
                  .map(first -> "Model " + first.getKey() + ": " + first.getValue())
                  .collect(joining()));
    }
    Map<String, String> leftOut = new HashMap<>();
    tried
        .flatMap(run -> run.inspection.tests())
        .ifPresent(
            tests -> tests.leftOut().forEach(test -> leftOut.put(test.name(), test.reason())));
    project.tests().stream()
        .filter(test -> test.port().map(chosen::contains).orElse(true))
        .forEach(
            test ->
                Optional.ofNullable(leftOut.getOrDefault(test.name(), test.refusal()))
                    .ifPresentOrElse(
                        reason -> draft.leaveOut("test " + test.name(), reason),
                        () -> add(draft, test, tried)));
    return draft;
  }

  private void add(Draft draft, DataTest test, Optional<Tried> tried) {
    List<String> subject = located(test.subject(), tried).orElse(test.subject());
    List<String> columns =
        tried
            .map(
                run ->
                    Column.names(
                        test.port()
                            .map(name -> run.inspection.columns(port(run.product, name)))
                            .orElseGet(
                                () ->
                                    run.inspection
                                        .source()
                                        .catalog()
                                        .resolve(subject, "")
                                        .orElseThrow()
                                        .columns())))
            .orElse(List.of());
    for (Map<String, Object> fields :
        test.checksOn(
            tried.flatMap(run -> run.inspection.readingOf(test)).orElse(test.readings().get(0)),
            columns)) {
      fields.computeIfPresent(
          "to",
          (field, to) ->
              Sql.map(
                  to instanceof List<?> several ? List.copyOf(several) : List.of(to),
                  each -> {
                    List<String> parts = Splitter.on('.').splitToList(each.toString());
                    return String.join(
                        ".",
                        Sql.concat(
                            located(Util.skipLast(parts), tried).orElse(Util.skipLast(parts)),
                            Util.last(parts)));
                  }));
      boolean isWhole =
          !(fields.get("to") instanceof List<?> to)
              || to.stream()
                  .map(each -> Splitter.on('.').splitToList(each.toString()))
                  .allMatch(
                      parts ->
                          !parts.get(0).equals(Product.PORTS)
                              || draft.ports.containsKey(parts.get(1)));
      DraftCheck check = new DraftCheck(fields, "test " + test.name());
      if (!isWhole || !test.port().map(draft.ports::containsKey).orElse(true)) {
        draft.leaveOut(check.origin(), "it needs a model that is left out");
      } else if (test.port().isPresent()) {
        requireNonNull(draft.ports.get(test.port().get())).checks().add(check);
      } else {
        draft.input(String.join(".", subject)).add(check);
      }
    }
  }

  /** Where the source has a table of the project. */
  private static Optional<List<String>> located(List<String> name, Optional<Tried> tried) {
    return tried
        .filter(any -> name.size() == 2)
        .map(
            run ->
                Splitter.on('.')
                    .limit(2)
                    .splitToList(
                        run.inspection
                            .source()
                            .scopes()
                            .get(0)
                            .table(new Text(String.join(".", name), Place.option("--from")))
                            .value()));
  }

  private Set<String> chosen(DbtProject project) {
    List<String> names = Sql.map(project.models(), DbtProject.Model::name);
    return ImmutableSet.copyOf(
        Traverser.<String>forGraph(name -> project.model(name).orElseThrow().parents())
            .breadthFirst(
                only.isEmpty()
                    ? names
                    : Sql.map(
                        only,
                        name -> names.get(Names.find(name, names, "the manifest has no model")))));
  }

  private Draft empty() {
    Draft draft =
        origin
            .map(known -> known.draft(manifest.project()))
            .orElseGet(() -> new Draft(manifest.project(), Drafter.UNKNOWN_SOURCE));
    if (origin.isEmpty()) {
      draft.note(Drafter.NAME_THE_SOURCE);
    }
    return draft;
  }

  private static Output port(Product product, String name) {
    return product.ports().stream()
        .filter(port -> port.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
