package dev.sunstone.product;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What can still be read of a product file that is broken: enough to record the run, and to tell
 * someone.
 */
public record BrokenProduct(Path file) {
  private static final Pattern ENTRY = Pattern.compile("(?m)^(?=\\w)");

  public Optional<String> name() {
    return field("name", yaml -> Optional.of(yaml.text().value()));
  }

  /** A product with no source and no ports. */
  public Product named(String name) {
    ServiceLevels levels = field("monitor", BrokenProduct::alerting).orElse(ServiceLevels.DEFAULT);
    SourceSpec none = new SourceSpec(new Text("", new Place(file.toString(), 1)), file);
    return Product.bare(
        name, TextFile.realPath(file), none, Product.Prior.LEARNED, Parameters.NONE, levels);
  }

  private static Optional<ServiceLevels> alerting(Yaml monitor) {
    return monitor
        .get("webhook")
        .map(url -> ServiceLevels.alerting(url.text(), monitor.get("webhookFormat")));
  }

  /** Where the whole is no YAML, each entry at the left margin may be. */
  private <T> Optional<T> field(String name, Function<Yaml, Optional<T>> read) {
    return unlessBroken(() -> Optional.of(TextFile.read(file, Place.option("PRODUCT")))).stream()
        .flatMap(whole -> Stream.concat(Stream.of(whole), ENTRY.splitAsStream(whole)))
        .flatMap(
            part -> unlessBroken(() -> Yaml.parse(file, part).get(name).flatMap(read)).stream())
        .findFirst();
  }

  private static <T> Optional<T> unlessBroken(Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (Problem broken) {
      return Optional.empty();
    }
  }
}
