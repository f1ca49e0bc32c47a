package dev.sunstone.product;

import dev.sunstone.dbt.DbtProject;
import dev.sunstone.dbt.Manifest;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the earlier version that a product is to be compared with. */
public final class BaseVersion {
  private static final Place NAMED = Place.option("--base");

  private BaseVersion() {}

  /** Takes a product file or, for a dbt project, a manifest. Either may be given by its folder. */
  public static Product of(Product product, Path given) {
    Path file =
        Stream.of(
                given,
                given.resolve("manifest.json"),
                given.resolve("target/manifest.json"),
                given.resolve("product.yaml"))
            .filter(Files::isRegularFile)
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.input(
                        NAMED,
                        "there is no product file or manifest at `"
                            + given
                            + "`. Save that of the main branch there."));
    Optional<Manifest> manifest =
        file.toString().endsWith(".json") ? Manifest.read(file, NAMED) : Optional.empty();
    if (manifest.isPresent() && product.dbt() == null) {
      throw Problem.input(
          NAMED,
          file + " is a dbt manifest, and the product has no `dbt`. Give an earlier product file.");
    }
    Product base =
        manifest
            .map(own -> ProductReader.withModels(product.file(), DbtProject.of(own, Set.of())))
            .orElseGet(() -> ProductReader.read(file));
    requireKin(product, base, file);
    return base;
  }

  private static void requireKin(Product product, Product base, Path file) {
    DbtProject ours = product.dbt();
    DbtProject theirs = base.dbt();
    if (ours != null && theirs != null && !ours.name().equals(theirs.name())) {
      throw Problem.input(
          NAMED,
          "%s is of the dbt project `%s`, and not of `%s`. Give this project's own."
              .formatted(file, theirs.name(), ours.name()));
    }
    if (product.ports().stream().noneMatch(port -> base.portCalled(port.name()).isPresent())) {
      throw Problem.input(
          NAMED,
          file + " has none of this product's ports. Give an earlier version of this product.");
    }
    // Such a model would only fail in the base, and so hide whatever it has lost.
    for (DbtProject.Model model : theirs == null ? List.<DbtProject.Model>of() : theirs.models()) {
      if (model.sql().value().isBlank()) {
        throw Problem.input(
            NAMED,
            "model %s has no compiled SQL in %s. Run `dbt compile` there, without --select."
                .formatted(model.name(), file));
      }
    }
  }
}
