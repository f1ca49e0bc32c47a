package dev.sunstone.jdbc;

import dev.sunstone.app.jdbc.ProductDriver;

/** The driver for {@code jdbc:sunstone:product.yaml}. It registers itself. */
public final class Driver extends ProductDriver {
  static {
    new Driver().register();
  }
}
