package dev.sunstone.dbt;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest gives a product.
 *
 * @param adapter the kind of warehouse for which the SQL was compiled, or an empty text
 * @param models each after those that it reads
 * @param tables the schema and the name of each table that is read as it is stored
 * @param built those of the tables that the models are built into
 * @param unseen the ways in which data flows that no port's SQL shows
 */
public record DbtProject(
    String name,
    String adapter,
    List<Model> models,
    List<DataTest> tests,
    List<Exposure> exposures,
    Set<List<String>> tables,
    Set<List<String>> built,
    List<Unseen> unseen,
    List<Node> nodes) {
  /**
   * A model, a source, a seed or a snapshot, as people know it.
   *
   * @param relation its schema and name in the product
   * @param title as in "source shop.sales"
   * @param call how a test refers to it
   * @param files those that define and describe it
   * @param yamlFile the one that has its tests, or would
   */
  public record Node(
      List<String> relation,
      String title,
      String call,
      List<String> tags,
      List<String> files,
      String yamlFile) {
    static Node of(Manifest manifest, Relations relations, String id) {
      boolean isSource = manifest.is(id, "source");
      String name = manifest.text(id, "/name");
      String group = manifest.text(id, "/source_name");
      String file = manifest.text(id, "/original_file_path");
      String patch = manifest.text(id, "/patch_path").replaceFirst(".*://", "");
      return new Node(
          relations.name(id),
          manifest.text(id, "/resource_type") + " " + (isSource ? group + "." : "") + name,
          isSource ? "source('%s', '%s')".formatted(group, name) : "ref('%s')".formatted(name),
          manifest.at(id, "/tags").valueStream().map(Manifest::text).toList(),
          Stream.of(file, patch).filter(own -> !own.isEmpty()).toList(),
          StringUtils.defaultIfEmpty(isSource ? file : patch, "a YAML file of the project"));
    }
  }

  /**
   * A model, whose SQL reads the others as ports.
   *
   * @param isScored whether it counts towards the product's quality by default
   * @param fault why it cannot run, if that shows in the manifest
   * @param untraced why its SQL reads its stored table, if it does
   * @param increments the table that it adds to, if it is incremental and traced
   * @param callsMacros whether its template calls a macro, which may hide an {@code
   *     is_incremental()}
   */
  public record Model(
      String name,
      Text sql,
      List<String> parents,
      boolean isScored,
      @Nullable String fault,
      @Nullable String untraced,
      @Nullable String increments,
      boolean callsMacros) {
    Model unscored() {
      return new Model(name, sql, parents, false, fault, untraced, increments, callsMacros);
    }
  }

  /**
   * A port or a table that is made from others, out of sight. All are named by schema and name.
   *
   * @param cause what hides the damage, as the subject of a sentence
   */
  public record Unseen(
      List<String> relation, List<List<String>> parents, String cause, String advice) {}

  /** A dashboard or another use, and the models that it reads. */
  public record Exposure(String name, @Nullable String owner, List<String> ports) {}

  public static DbtProject read(Path file, Place named) {
    String advice = " is not a dbt manifest. Run `dbt compile`, and name its target/manifest.json.";
    return of(
        Manifest.read(file, named).orElseThrow(() -> Problem.input(named, file + advice)),
        Set.of());
  }

  /** Takes the models that are to be read from their stored tables, whatever their SQL. */
  public static DbtProject of(Manifest manifest, Set<String> stored) {
    Relations relations = new Relations(manifest);
    List<Model> models = new Models(manifest, relations, stored).all();
    Set<List<String>> tables = new HashSet<>();
    Set<List<String>> built = new HashSet<>();
    manifest.ids("source", "seed", "snapshot").forEach(id -> tables.add(relations.table(id)));
    Map<String, Model> byName = Maps.uniqueIndex(models, Model::name);
    List<Unseen> unseen = new ArrayList<>();
    for (String id : manifest.ids("model", "snapshot")) {
      String untraced = null;
      if (manifest.is(id, "model")) {
        untraced = requireNonNull(byName.get(relations.port(id))).untraced;
        (untraced == null ? built : tables).add(relations.table(id));
      }
      unseen.addAll(unseen(manifest, relations, id, untraced));
    }
    unseen.removeIf(each -> each.parents.isEmpty());
    List<DataTest> tests = new DataTests(manifest, relations).all();
    List<Exposure> exposures =
        manifest.ids("exposure").stream().map(id -> exposure(manifest, relations, id)).toList();
    return new DbtProject(
        manifest.project(),
        manifest.adapter(),
        models,
        tests,
        exposures,
        tables,
        built,
        unseen,
        Sql.map(
            manifest.ids("source", "seed", "snapshot", "model"),
            id -> Node.of(manifest, relations, id)));
  }

  private static Exposure exposure(Manifest manifest, Relations relations, String id) {
    String owner = manifest.first(id, "/owner/name", "/owner/email", "/owner/email/0").orElse(null);
    List<String> ports = Sql.map(Models.readBy(manifest, id), relations::shown);
    return new Exposure(manifest.text(id, "/name"), owner, ports);
  }

  private static List<Unseen> unseen(
      Manifest manifest, Relations relations, String id, @Nullable String untraced) {
    List<String> name = relations.name(id);
    List<List<String>> parents = manifest.parents(id).stream().map(relations::name).toList();
    if (manifest.is(id, "snapshot")) {
      String cause = "snapshot " + manifest.name(id) + " is a stored table";
      return List.of(new Unseen(name, parents, cause, "Mend that, and run `dbt snapshot` again."));
    }
    if (untraced != null) {
      String cause = "model " + name.get(1) + " is read from its stored table, since " + untraced;
      String advice =
          manifest.isPython(id)
              ? "Mend that, or give the model an equivalent `sql` under `outputs`."
              : "Run `dbt compile --full-refresh`, or give the model's whole `sql` under"
                  + " `outputs`.";
      return List.of(new Unseen(name, parents, cause, advice));
    }
    List<List<String>> lost = relations.lostBy(id).stream().map(relations::name).toList();
    String deferred =
        "model "
            + name.get(1)
            + " names a table that the manifest lacks, in place of one that it depends on";
    List<String> table = manifest.table(id);
    String stored = "table " + String.join(".", table) + " is the stored result of a model";
    List<List<String>> makers = manifest.isEphemeral(id) ? List.of() : List.of(name);
    return List.of(
        new Unseen(name, lost, deferred, "Compile without --defer."),
        new Unseen(table, makers, stored, "Read the model by its plain name."));
  }

  public Optional<Model> model(String port) {
    return models.stream().filter(model -> model.name.equals(port)).findFirst();
  }

  /**
   * The node of a table, or of a port under the schema of ports. A folder of files has no schemas.
   */
  public Optional<Node> holding(String schema, String name) {
    return nodes.stream()
        .filter(node -> node.relation.get(1).equalsIgnoreCase(name))
        .filter(
            node ->
                node.relation.get(0).equals(TableNames.PORTS) == schema.equals(TableNames.PORTS))
        .min(Comparator.comparing(node -> !node.relation.get(0).equalsIgnoreCase(schema)));
  }

  /** The same project, in which only this exposure is reported. */
  public DbtProject keeping(Exposure exposure) {
    return new DbtProject(
        name, adapter, models, tests, List.of(exposure), tables, built, unseen, nodes);
  }
}
