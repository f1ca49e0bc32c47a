package dev.sunstone.catalog;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Vendor;
import dev.sunstone.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * How a database divides, sorts and names its functions, which the embedded engine follows on a
 * copy of its tables. A staged copy stores these fields.
 *
 * @param protocol the start of its URL, which an older copy lacks
 */
public record Rules(String nullOrder, boolean dividesWhole, @Nullable String protocol) {

  /** Takes an engine whose current schema is the product's. */
  public void applyTo(EmbeddedEngine engine) {
    engine.run("SET default_null_order = " + Sql.string(nullOrder));
    engine.run("SET integer_division = " + dividesWhole);
    vendor().imitation().ifPresent(engine::run);
  }

  /** A product's SQL as the copy is to run it. */
  public String respell(String sql) {
    return vendor().standIns().in(sql);
  }

  /** Whether a function of this name means something else on the copy. */
  public boolean differs(String function) {
    return vendor().meansOtherwise(function);
  }

  private Vendor vendor() {
    return Vendor.of(protocol + ":");
  }
}
