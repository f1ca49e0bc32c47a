package dev.sunstone.app.cli;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.product.SourceSpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which product, and what to change in it for this run. */
class ProductOptions {
  @Parameters(
      index = "0",
      paramLabel = "PRODUCT",
      description = "The product file, in YAML or JSON.")
  private Path file = Path.of("");

  @Option(
      names = "--source",
      paramLabel = "SOURCE",
      description = "A folder, JDBC URL or Calcite model file, in place of the product's.")
  private @Nullable String source;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "Sets :NAME in the product's SQL. Repeatable.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--prior",
      paramLabel = "PRIOR",
      description = "marginal or learned, in place of the product's.")
  private Product.@Nullable Prior prior;

  final Product read() {
    return read(file);
  }

  final Product read(Path other) {
    Product product = scope(ProductReader.read(other));
    SourceSpec where =
        source == null
            ? product.source()
            : product.source().replacedBy(Text.option("--source", source));
    return (prior == null ? product : product.with(prior))
        .with(where, product.parameters(), outputs(product))
        .with(parameters, Place.option("--param"));
  }

  /** Sets the parameters in another version, which need not have them all. */
  final Product withParameters(Product other) {
    Product set = other;
    for (Map.Entry<String, String> given : parameters.entrySet()) {
      set =
          set.with(
              set.source(), set.parameters().with(given.getKey(), given.getValue()), set.outputs());
    }
    return set;
  }

  Product scope(Product product) {
    return product;
  }

  List<Output> outputs(Product product) {
    return product.outputs();
  }

  final Path file() {
    return file;
  }
}
