package dev.sunstone.app.cli;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a product and its ports, with those that replace the ports. */
final class PortOptions extends PortChoice {

  @Option(names = "--sql", paramLabel = "TEXT", description = "A query in place of the ports.")
  private @Nullable String sql;

  @Option(names = "--key", paramLabel = "COLUMN", split = ",", description = "The key of --sql.")
  private @Nullable List<String> key;

  @Override
  List<Output> outputs(Product product) {
    if (sql != null) {
      if (choosesPorts()) {
        throw Problem.option(
            "--port", "--sql takes the place of the ports. Give one or the other.");
      }
      List<Text> columns =
          key == null
              ? null
              : key.stream().map(name -> Text.option("--key", name.strip())).toList();
      return List.of(Output.adHoc(new Text(sql, new Place("--sql", 1), true), columns));
    }
    if (key != null) {
      throw Problem.option(
          "--key", "this goes with --sql. A port's key belongs in the product file.");
    }
    return super.outputs(product);
  }
}
