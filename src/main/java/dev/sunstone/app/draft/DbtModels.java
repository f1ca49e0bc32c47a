package dev.sunstone.app.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.syntax.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/**
 * Makes ports of dbt's models. One that cannot be a port is read from its stored table, as a source
 * is.
 */
final class DbtModels {
  private final DbtManifest manifest;
  private final Optional<Origin> origin;
  private final Draft draft;

  /** The chosen models and all that they read, parents first. */
  private final Set<String> nodes = new LinkedHashSet<>();

  private final Map<String, List<String>> tables = new HashMap<>();
  private final Map<String, String> ports = new LinkedHashMap<>();
  private final Map<String, String> refused = new LinkedHashMap<>();

  DbtModels(DbtManifest manifest, List<Text> only, Optional<Origin> origin) {
    this.manifest = manifest;
    this.origin = origin;
    this.draft =
        origin
            .map(known -> known.draft(manifest.project()))
            .orElseGet(() -> new Draft(manifest.project(), Drafter.UNKNOWN_SOURCE));
    List<String> models = manifest.ids("model");
    if (models.stream().allMatch(id -> sql(id).isEmpty())) {
      throw Problem.input(
          manifest.place(),
          "no model here has its SQL. Run `dbt compile`, which `dbt parse` does not replace.");
    }
    List<String> chosen =
        only.isEmpty()
            ? models
            : only.stream()
                .map(
                    name ->
                        models.get(
                            Names.find(
                                name,
                                Sql.map(models, manifest::name),
                                "the manifest has no model")))
                .toList();
    Traverser.<String>forGraph(manifest::parents).depthFirstPostOrder(chosen).forEach(nodes::add);
  }

  Draft draft() {
    if (origin.isEmpty()) {
      draft.note(Drafter.NAME_THE_SOURCE);
      nodes.forEach(
          id -> tables.put(id, List.of(manifest.text(id, "/schema"), manifest.identifier(id))));
      addPorts();
      return finish(Optional.empty());
    }
    try (Inspection bare = origin.get().open(origin.get().read(draft))) {
      Catalog catalog = bare.source().catalog();
      nodes.forEach(
          id ->
              Origin.find(catalog, manifest.text(id, "/schema"), manifest.identifier(id))
                  .ifPresent(table -> tables.put(id, Origin.nameOf(table, catalog))));
    }
    while (true) {
      addPorts();
      Product product = origin.get().read(draft);
      try (Inspection inspection = origin.get().open(product)) {
        Map<String, Output> outputs = Maps.uniqueIndex(product.ports(), Output::name);
        if (allRun(inspection, outputs)) {
          return finish(
              Optional.of(
                  id ->
                      new DbtTarget.OfPort(
                          inspection, requireNonNull(outputs.get(ports.get(id))))));
        }
      }
    }
  }

  private Draft finish(Optional<Function<String, DbtTarget>> tracing) {
    refused.forEach(
        (id, reason) ->
            draft.leaveOut(
                "model " + manifest.name(id),
                reason + (tables.containsKey(id) ? " Its stored table is read instead." : "")));
    if (ports.isEmpty()) {
      throw Problem.input(
          manifest.place(),
          "no model can be a port. "
              + refused.entrySet().stream()
                  .limit(1)
                  .map(first -> "Model " + manifest.name(first.getKey()) + ": " + first.getValue())
                  .collect(joining()));
    }
    new DbtTests(
            manifest,
            draft,
            ports,
            id ->
                ports.containsKey(id)
                    ? tracing.map(port -> port.apply(id))
                    : Optional.ofNullable(tables.get(id)).map(DbtTarget.OfTable::new))
        .add(List.copyOf(nodes));
    return draft;
  }

  /** A port below a refused one gets its turn in the next round, when it reads the stored table. */
  private boolean allRun(Inspection inspection, Map<String, Output> outputs) {
    Set<String> doubtful = new HashSet<>();
    ports.forEach(
        (id, port) -> {
          try {
            if (Collections.disjoint(manifest.parents(id), doubtful)) {
              inspection.columns(requireNonNull(outputs.get(port)));
            } else {
              doubtful.add(id);
            }
          } catch (Problem problem) {
            problem.rethrowIfOfSource();
            refused.put(id, problem.reason());
            doubtful.add(id);
          }
        });
    return doubtful.isEmpty();
  }

  private void addPorts() {
    ports.clear();
    draft.ports.clear();
    for (String id : nodes) {
      if (manifest.is(id, "model") && !refused.containsKey(id)) {
        whyNoPort(id)
            .ifPresentOrElse(
                reason -> refused.put(id, reason),
                () -> {
                  String sql = sql(id);
                  for (String parent : manifest.parents(id)) {
                    sql = pointAt(parent, sql);
                  }
                  ports.put(
                      id, draft.ports.containsKey(manifest.name(id)) ? id : manifest.name(id));
                  draft.ports.put(ports.get(id), new Draft.Port(sql, List.of()));
                });
      }
    }
  }

  private Optional<String> whyNoPort(String id) {
    if (manifest.text(id, "/language").equals("python") || sql(id).isEmpty()) {
      return Optional.of("it has no compiled SQL.");
    }
    if (manifest.text(id, "/config/materialized").equals("incremental")
        && relation(id).matcher(sql(id)).find()) {
      return Optional.of(
          "it was compiled for an increment. Compile with --full-refresh to make it a port.");
    }
    return manifest.parents(id).stream()
        .filter(
            parent ->
                !ports.containsKey(parent)
                    && !tables.containsKey(parent)
                    && relation(parent).matcher(sql(id)).find())
        .findFirst()
        .map(parent -> "it reads " + manifest.identifier(parent) + ", which the source lacks.");
  }

  /** dbt wrote the parent's name in the warehouse. */
  private String pointAt(String parent, String sql) {
    List<String> name =
        ports.containsKey(parent)
            ? List.of(Product.PORTS, ports.get(parent))
            : tables.getOrDefault(parent, List.of(""));
    String own = Sql.name(Util.last(name));
    String qualified = name.size() > 1 ? Sql.name(name.get(0), name.get(1)) : own;
    return relation(parent)
        .matcher(sql)
        .replaceAll(
            found -> Matcher.quoteReplacement(sql.startsWith(".", found.end()) ? own : qualified));
  }

  /** An ephemeral model has none: dbt has written it out in its readers. */
  private Pattern relation(String id) {
    String name = manifest.text(id, "/relation_name");
    return Pattern.compile(
        name.isEmpty() ? "(?!)" : "(?<![\\w.])" + Pattern.quote(name) + "(?!\\w)");
  }

  private String sql(String id) {
    return (manifest.text(id, "/compiled_code") + manifest.text(id, "/compiled_sql")).strip();
  }
}
