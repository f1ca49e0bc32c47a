package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.Vendor;
import java.util.Set;

/** Calcite's own driver, over an adapter or a caller's schema. */
public final class CalciteVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:calcite:");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.NO_CATALOGS);
  }
}
