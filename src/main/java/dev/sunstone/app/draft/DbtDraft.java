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
    Draft draft = Draft.over(origin, manifest.project());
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

  /** The project as a product that is open on the source. */
  private record Tried(Product product, Inspection inspection) {
    List<Column> columns(Optional<String> port, List<String> table) {
      return port.isPresent()
          ? inspection.columns(port(product, port.get()))
          : inspection.source().catalog().resolve(table, "").orElseThrow().columns();
    }
  }

  private Draft write(
      DbtProject project,
      Function<DbtProject.Model, Optional<String>> fault,
      Optional<Tried> tried,
      Map<String, String> refused) {
    Draft draft = Draft.over(origin, manifest.project());
    Set<String> chosen = chosen(project);
    for (DbtProject.Model model : project.models()) {
      if (chosen.contains(model.name())) {
        Optional<String> reason = fault.apply(model);
        if (reason.isPresent()) {
          draft.leaveOut("model " + model.name(), reason.get());
        } else {
          draft.ports.put(model.name(), new Draft.Port(sqlOf(model, tried)));
          if (model.untraced() != null) {
            String why = refused.getOrDefault(model.name(), model.untraced() + ".");
            draft.leaveOut("model " + model.name(), why + " Its stored table is read instead.");
          }
        }
      }
    }
    if (draft.ports.isEmpty()) {
      throw Problem.option(
          "--from",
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
    for (DataTest test : project.tests()) {
      if (test.port().map(chosen::contains).orElse(true)) {
        Optional.ofNullable(leftOut.getOrDefault(test.name(), test.refusal()))
            .ifPresentOrElse(
                reason -> draft.leaveOut("test " + test.name(), reason),
                () -> add(draft, test, tried));
      }
    }
    return draft;
  }

  private void add(Draft draft, DataTest test, Optional<Tried> tried) {
    List<String> subject = located(test.subject(), tried);
    List<Column> columns = tried.map(run -> run.columns(test.port(), subject)).orElse(List.of());
    DataTest.Reading reading =
        tried.flatMap(run -> run.inspection.readingOf(test)).orElse(test.readings().get(0));
    for (Map<String, Object> fields : test.checksOn(reading, Column.names(columns))) {
      Object given = fields.getOrDefault("to", List.of());
      List<?> targets = given instanceof List<?> several ? several : List.of(given);
      List<List<String>> to = Sql.map(targets, each -> locatedColumn(each.toString(), tried));
      fields.replace("to", Sql.map(to, parts -> String.join(".", parts)));
      boolean isWhole =
          to.stream()
              .filter(parts -> parts.get(0).equals(Product.PORTS))
              .allMatch(parts -> draft.ports.containsKey(parts.get(1)));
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

  private static String sqlOf(DbtProject.Model model, Optional<Tried> tried) {
    return TableNames.replace(
        model.sql().value(),
        name ->
            Optional.of(located(name, tried))
                .filter(found -> !found.equals(name))
                .map(found -> Sql.name(found.get(0), found.get(1))));
  }

  private static List<String> locatedColumn(String column, Optional<Tried> tried) {
    List<String> parts = Splitter.on('.').splitToList(column);
    return Sql.concat(located(Util.skipLast(parts), tried), Util.last(parts));
  }

  /** Where the source has a table of the project, if that is known, and else the same name. */
  private static List<String> located(List<String> name, Optional<Tried> tried) {
    if (tried.isEmpty() || name.size() != 2) {
      return name;
    }
    Text given = new Text(String.join(".", name), Place.option("--from"));
    Text found = tried.get().inspection.source().scopes().get(0).table(given);
    return Splitter.on('.').limit(2).splitToList(found.value());
  }

  private Set<String> chosen(DbtProject project) {
    List<String> names = Sql.map(project.models(), DbtProject.Model::name);
    List<String> wanted =
        Sql.map(only, name -> names.get(Names.find(name, names, "the manifest has no model")));
    return ImmutableSet.copyOf(
        Traverser.<String>forGraph(name -> project.model(name).orElseThrow().parents())
            .breadthFirst(only.isEmpty() ? names : wanted));
  }

  private static Output port(Product product, String name) {
    return product.ports().stream()
        .filter(port -> port.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
