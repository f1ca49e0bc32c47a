package dev.sunstone.dbt;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a port's SQL of each model. */
record Models(Manifest manifest, Relations relations, Set<String> stored) {
  List<DbtProject.Model> all() {
    List<String> ids = manifest.ids("model");
    if (ids.stream().allMatch(id -> manifest.sql(id).isBlank())) {
      throw Problem.input(
          manifest.place(),
          "no model here has its SQL. Run `dbt compile`, which `dbt parse` does not replace.");
    }
    Set<String> exposed =
        manifest.ids("exposure", "semantic_model").stream()
            .flatMap(id -> readBy(manifest, id).stream())
            .collect(Collectors.toSet());
    Set<String> inner = new HashSet<>();
    if (!manifest.ids("exposure").isEmpty()) {
      ids.forEach(id -> inner.addAll(manifest.parents(id)));
      inner.removeAll(exposed);
    }
    List<DbtProject.Model> models = new ArrayList<>();
    Set<List<String>> tableless = new HashSet<>();
    for (String id : Traverser.<String>forGraph(manifest::parents).depthFirstPostOrder(ids)) {
      if (manifest.is(id, "model")) {
        DbtProject.Model model = model(id, !manifest.isEphemeral(id) && !inner.contains(id));
        boolean readsTable = readsTable(model.sql().value(), tableless);
        if (!readsTable) {
          tableless.add(relations.name(id));
        }
        models.add(readsTable ? model : model.unscored());
      }
    }
    // People also read sources, seeds and snapshots as they are.
    exposed.stream()
        .filter(id -> !manifest.is(id, "model"))
        .sorted()
        .forEach(id -> models.add(asStored(id, relations.shown(id), true, null)));
    return models;
  }

  /** A port that reads a node's table. */
  private DbtProject.Model asStored(
      String id, String name, boolean isScored, @Nullable String untraced) {
    Text sql = new Text(DbtSql.allOf(relations.table(id)), manifest.place(id));
    return new DbtProject.Model(name, sql, List.of(), isScored, null, untraced, null, false);
  }

  /** Takes the ports that are known to read none. */
  private static boolean readsTable(String sql, Set<List<String>> tableless) {
    return sql.isBlank()
        || !tableless.containsAll(TableNames.all(sql))
        || SqlText.called(sql).anyMatch(function -> function.matches("read_.*|.*_scan"));
  }

  /** The relations that an exposure reads, itself or through metrics. */
  static List<String> readBy(Manifest manifest, String exposure) {
    return Streams.stream(
            Traverser.<String>forGraph(
                    id -> manifest.isRelation(id) ? List.of() : manifest.parents(id))
                .breadthFirst(exposure))
        .filter(manifest::isRelation)
        .toList();
  }

  private DbtProject.Model model(String id, boolean isScored) {
    String name = relations.port(id);

    boolean isIncremental = manifest.text(id, "/config/materialized").equals("incremental");
    Optional<String> sql =
        isIncremental
            ? new Increment(manifest, id).whole(relations.compiled(id))
            : Optional.of(relations.compiled(id));
    String untraced =
        stored.contains(name)
            ? "the source refuses its SQL"
            : manifest.isPython(id)
                ? "it is written in Python"
                : sql.isEmpty() ? "it was compiled for an increment" : null;
    if (untraced != null) {
      return asStored(id, name, isScored, untraced);
    }
    String compiled = manifest.text(id, "/compiled_path");
    return new DbtProject.Model(
        name,
        new Text(
            relations.renamed(sql.orElseThrow(), id),
            compiled.isEmpty() ? manifest.place(id) : new Place(compiled, 1),
            true),
        manifest.parents(id).stream()
            .filter(parent -> manifest.is(parent, "model"))
            .map(relations::port)
            .toList(),
        isScored,
        fault(id),
        null,
        isIncremental ? Relations.sql(relations.table(id)) : null,
        isIncremental && new Increment(manifest, id).callsMacros());
  }

  private @Nullable String fault(String id) {
    if (manifest.sql(id).isBlank()) {
      return "model "
          + relations.port(id)
          + " has no compiled SQL. Run `dbt compile` on the whole project.";
    }
    return manifest.parents(id).stream()
        .flatMap(parent -> relations.clash(parent).stream())
        .findFirst()
        .map(clash -> clash + ".")
        .orElse(null);
  }
}
