package dev.sunstone.connector.duckdb;

import dev.sunstone.catalog.Database;
import dev.sunstone.catalog.LocalConnector;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.Parameters;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import org.duckdb.DuckDBDriver;

/** DuckDB: the embedded engine, its files as sources, and a caller's own connections to it. */
public final class DuckDbConnector implements EmbeddedEngine.Provider, LocalConnector, Vendor {
  private static final String URL = "jdbc:duckdb:";

  @Override
  public EmbeddedEngine start(Activity activity, Parameters parameters) {
    return new DuckDbEngine(activity, parameters);
  }

  @Override
  public Connection connect() throws SQLException {
    return new DuckDBDriver().connect(URL, new Properties());
  }

  @Override
  public Dialect dialect() {
    return DuckDbDialect.DUCKDB;
  }

  @Override
  public Optional<Database> attach(String url, int ordinal, Supplier<EmbeddedEngine> engine) {
    return Optional.of(url)
        .filter(this::accepts)
        .map(own -> new AttachedDatabase(engine.get(), own.substring(URL.length()), ordinal));
  }

  @Override
  public boolean accepts(String url) {
    return url.startsWith(URL);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.SNAPSHOTS, Trait.FIXED_ACCESS_MODE);
  }
}
