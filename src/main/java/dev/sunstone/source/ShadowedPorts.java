package dev.sunstone.source;

import com.google.common.collect.Sets;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.Reads;
import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Warns where a port's SQL names a stored table that is called as another port is. In a built
 * warehouse that table is the other port's old result, and no flag reaches it.
 */
record ShadowedPorts(Links links, Warnings warnings) {
  /** Looks at the port, and at those that it reads. */
  void warn(Product product, Output port, Predicate<Table> isInput) {
    // dbt has written out which relation each model means.
    if (product.model(port).isPresent()) {
      return;
    }
    for (Upstream reader : below(new Upstream(port.sql(), product, port, null))) {
      if (reader.product().model(reader.port()).isPresent()) {
        continue;
      }
      Product owner = reader.product();
      for (Table table : reads(reader).tables()) {
        owner.ports().stream()
            .filter(other -> other.name().equalsIgnoreCase(table.toString()))
            .filter(
                other ->
                    !isMeant(
                        table,
                        reader.port(),
                        new Upstream(other.sql(), owner, other, null),
                        isInput))
            .forEach(
                other ->
                    warnings.add(
                        "port-shadowed",
                        "Port %s reads the stored table %s, and not the port of that name, so that port's flags do not reach it. Write %s.%s to read the port."
                            .formatted(reader.port().name(), table, Product.PORTS, other.name())));
      }
    }
  }

  /** The port cannot be meant if it rests on the reader, or is itself made from that input. */
  private boolean isMeant(Table table, Output reader, Upstream namesake, Predicate<Table> isInput) {
    return below(namesake).stream()
        .anyMatch(
            each ->
                each.port().name().equals(reader.name())
                    || (isInput.test(table) && reads(each).tables().contains(table)));
  }

  private List<Upstream> below(Upstream port) {
    List<Upstream> found = new ArrayList<>(List.of(port));
    Set<Output> seen = Sets.newIdentityHashSet();
    seen.add(port.port());
    for (int i = 0; i < found.size(); i++) {
      reads(found.get(i)).ports().stream()
          .filter(read -> seen.add(read.port()))
          .forEach(found::add);
    }
    return found;
  }

  private Reads reads(Upstream port) {
    return links.reads(port.product(), port.port().sql().value());
  }
}
