package dev.sunstone.app.cli;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Selector;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Option;

/** The options that choose among a product's ports. */
final class PortSelection {
  @Option(names = "--port", paramLabel = "NAME", description = "Only this port. Repeatable.")
  private List<String> ports = new ArrayList<>();

  @Option(
      names = "--select",
      paramLabel = "SELECTOR",
      description =
          "Only these ports, as in dbt: stg_*, +orders, orders+, tag:daily, path:models/marts."
              + " Repeatable.")
  private List<String> selected = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "SELECTOR",
      description = "Not these ports. Repeatable.")
  private List<String> excluded = new ArrayList<>();

  boolean isGiven() {
    return !ports.isEmpty() || !selected.isEmpty() || !excluded.isEmpty();
  }

  /**
   * Those that are chosen among some of a product's ports. Only a comparison may be left with none.
   */
  List<Output> among(List<Output> all, Product product, Optional<Product> base) {
    Selector selector = new Selector(product, base);
    Set<Output> chosen = new HashSet<>(ports.isEmpty() && selected.isEmpty() ? all : List.of());
    ports.forEach(
        name ->
            chosen.add(
                Names.pick(
                    Text.option("--port", name), all, Output::name, "the product has no port")));
    selected.forEach(words -> chosen.addAll(selector.select(Text.option("--select", words))));
    excluded.forEach(words -> chosen.removeAll(selector.select(Text.option("--exclude", words))));
    List<Output> left = all.stream().filter(chosen::contains).toList();
    boolean followsChange =
        base.isPresent() && selected.stream().anyMatch(words -> words.contains("state:"));
    if (left.isEmpty() && isGiven() && !followsChange) {
      throw Problem.option(
          excluded.isEmpty() ? "--select" : "--exclude",
          "this leaves no port. The ports are "
              + StringUtils.abbreviate(Sql.list(all, Output::name), 200)
              + ".");
    }
    return left;
  }
}
