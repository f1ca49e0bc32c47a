package dev.sunstone.app.cli;

import dev.sunstone.app.monitor.History;
import dev.sunstone.app.monitor.HistoryStore;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import java.nio.file.Path;
import java.util.function.Function;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which product's history. */
final class HistoryOptions {
  @Parameters(
      index = "0",
      paramLabel = "PRODUCT",
      description = "The product file, in YAML or JSON.")
  private Path file = Path.of("");

  @Option(names = "--history", paramLabel = "FILE", required = true, description = HELP)
  private String location = "";

  static final String HELP = "A SQLite file, or the JDBC URL of a PostgreSQL database.";

  <T> T with(Function<History, T> work) {
    Product product = ProductReader.read(file);
    try (HistoryStore store = new HistoryStore(location, false)) {
      return work.apply(new History(store, product));
    }
  }
}
