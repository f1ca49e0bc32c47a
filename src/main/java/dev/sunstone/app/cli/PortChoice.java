package dev.sunstone.app.cli;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.BaseVersion;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a product, with the one that chooses among its ports. */
class PortChoice extends ProductOptions {
  @Mixin private PortSelection ports = new PortSelection();

  @Option(
      names = "--exposure",
      paramLabel = "NAME",
      description = "Only the ports that this dbt exposure reads.")
  private @Nullable String exposure;

  private boolean needsPorts = true;
  private Optional<Product> base = Optional.empty();

  /** For a question about an input. */
  final Product readEvenWithoutPorts() {
    needsPorts = false;
    return read();
  }

  final boolean choosesPorts() {
    return ports.isGiven() || exposure != null;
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
    return ports.among(product.outputs(), product, base);
  }

  /** The product and an earlier version of it, both with this run's source and parameters. */
  final Pair<Product, Product> readWithBase(Path earlier) {
    Product other = BaseVersion.of(ProductReader.read(file()), earlier);
    base = Optional.of(other);
    Product product = read();
    return Pair.of(
        product, withParameters(other.with(product.source(), other.parameters(), other.ports())));
  }
}
