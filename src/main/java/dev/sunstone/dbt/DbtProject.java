package dev.sunstone.dbt;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.syntax.Sql;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest gives a product.
 *
 * @param models each after those that it reads
 * @param tables the schema and the name of each table that is read as it is stored
 * @param built those of the tables that the models are built into
 */
public record DbtProject(
    String name,
    List<Model> models,
    List<DataTest> tests,
    List<Exposure> exposures,
    Set<List<String>> tables,
    Set<List<String>> built) {
  /**
   * A model, whose SQL reads the others as ports.
   *
   * @param isScored whether an exposure reads it, or no model does
   * @param fault why it cannot run, if that shows in the manifest
   * @param untraced why its SQL reads its stored table, if it does
   * @param increments the table that it adds to, if it is incremental and traced
   * @param callsMacros whether its template may hide what makes an increment
   */
  public record Model(
      String name,
      Text sql,
      List<String> parents,
      boolean isScored,
      @Nullable String fault,
      @Nullable String untraced,
      @Nullable String increments,
      boolean callsMacros) {}

  /** A dashboard or another use, and the models that it reads. */
  public record Exposure(String name, @Nullable String owner, List<String> ports) {}

  public static DbtProject read(Path file, Place named) {
    return of(
        Manifest.read(file, named)
            .orElseThrow(
                () ->
                    Problem.input(
                        named,
                        file
                            + " is not a dbt manifest. Run `dbt compile`, and name its"
                            + " target/manifest.json.")),
        Set.of());
  }

  /** Takes the models that are to be read from their stored tables, whatever their SQL. */
  public static DbtProject of(Manifest manifest, Set<String> stored) {
    Relations relations = new Relations(manifest);
    List<Model> models = new Models(manifest, relations, stored).all();
    Set<List<String>> tables = new HashSet<>();
    Set<List<String>> built = new HashSet<>();
    manifest.ids("source", "seed", "snapshot").forEach(id -> tables.add(manifest.table(id)));
    Set<String> untraced =
        models.stream()
            .filter(model -> model.untraced != null)
            .map(Model::name)
            .collect(Collectors.toSet());
    manifest
        .ids("model")
        .forEach(
            id -> (untraced.contains(relations.port(id)) ? tables : built).add(manifest.table(id)));
    return new DbtProject(
        manifest.project(),
        models,
        new DataTests(manifest, relations).all(),
        manifest.ids("exposure").stream()
            .map(
                id ->
                    new Exposure(
                        manifest.text(id, "/name"),
                        Stream.of("/owner/name", "/owner/email", "/owner/email/0")
                            .map(field -> manifest.text(id, field))
                            .filter(owner -> !owner.isEmpty())
                            .findFirst()
                            .orElse(null),
                        Sql.map(Models.readBy(manifest, id), relations::port)))
            .toList(),
        tables,
        built);
  }

  public Optional<Model> model(String port) {
    return models.stream().filter(model -> model.name.equals(port)).findFirst();
  }

  /** The same project, in which only this exposure is reported. */
  public DbtProject keeping(Exposure exposure) {
    return new DbtProject(name, models, tests, List.of(exposure), tables, built);
  }
}
