package dev.sunstone.app.cli;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a product, with the one that chooses among its ports. */
class PortChoice extends ProductOptions {
  @Option(names = "--port", paramLabel = "NAME", description = "Only this port. Repeatable.")
  private List<String> ports = new ArrayList<>();

  @Option(
      names = "--exposure",
      paramLabel = "NAME",
      description = "Only the ports that this dbt exposure reads.")
  private @Nullable String exposure;

  private boolean needsPorts = true;

  /** For a question about an input. */
  final Product readEvenWithoutPorts() {
    needsPorts = false;
    return read();
  }

  final boolean choosesPorts() {
    return !ports.isEmpty() || exposure != null;
  }

  @Override
  final Product scope(Product product) {
    return exposure == null ? product : product.exposing(Text.option("--exposure", exposure));
  }

  @Override
  List<Output> outputs(Product product) {
    if (needsPorts && product.outputs().isEmpty()) {
      throw Problem.inFile(file(), "the product has no `outputs`. Add one, or pass --sql.");
    }
    List<Output> chosen = named(ports, product.outputs());
    return product.outputs().stream()
        .filter(port -> ports.isEmpty() || chosen.contains(port))
        .toList();
  }

  static List<Output> named(List<String> names, List<Output> ports) {
    return names.stream()
        .map(name -> Text.option("--port", name))
        .map(name -> Names.pick(name, ports, Output::name, "the product has no port"))
        .toList();
  }
}
