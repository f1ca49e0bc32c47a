package dev.sunstone.analysis.assess;

import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dashboard or another use of some ports. Its quality is their weighted mean. */
public record Exposure(String name, @Nullable String owner, List<PortResult> ports) {
  /** Those of the product's exposures whose ports were all assessed. */
  static List<Exposure> of(Product product, List<PortResult> results) {
    return Stream.ofNullable(product.dbt())
        .flatMap(project -> project.exposures().stream())
        .filter(exposure -> Sql.map(results, PortResult::name).containsAll(exposure.ports()))
        .map(
            exposure ->
                new Exposure(
                    exposure.name(),
                    exposure.owner(),
                    results.stream()
                        .filter(port -> exposure.ports().contains(port.name()))
                        .toList()))
        .toList();
  }

  public @Nullable Double quality() {
    return ProductQuality.of(ports);
  }

  public boolean isInDoubt() {
    return ProductQuality.isInDoubt(ports);
  }

  public boolean hasFailed() {
    return ports.stream().anyMatch(port -> port.error() != null);
  }

  public boolean hasNoKnownDamage() {
    return !ports.isEmpty() && ports.stream().allMatch(PortResult::hasNoKnownDamage);
  }
}
