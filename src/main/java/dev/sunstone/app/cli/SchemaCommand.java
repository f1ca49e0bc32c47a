package dev.sunstone.app.cli;

import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Resource;
import dev.sunstone.product.Product;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Prints the JSON Schema of the product file, for editors.")
final class SchemaCommand extends SunstoneCommand {
  @Override
  int execute(Activity activity) {
    print(Resource.text(Product.class, "product.schema.json"));
    return ExitCode.DONE;
  }
}
