package dev.sunstone.app.cli;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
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

  final boolean choosesPorts() {
    return !ports.isEmpty() || exposure != null;
  }

  @Override
  final Product scope(Product product) {
    return exposure == null
        ? product
        : product.exposing(new Text(exposure, Place.option("--exposure")));
  }

  @Override
  List<Output> outputs(Product product) {
    if (product.outputs().isEmpty()) {
      throw Problem.input(
          new Place(file().toString(), 1), "the product has no `outputs`. Add one, or pass --sql.");
    }
    List<String> names = Sql.map(product.outputs(), Output::name);
    return ports.isEmpty()
        ? product.outputs()
        : ports.stream()
            .map(
                port ->
                    Names.find(
                        new Text(port, Place.option("--port")), names, "the product has no port"))
            .distinct()
            .sorted()
            .map(product.outputs()::get)
            .toList();
  }
}
