package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.GeneratedExpressions;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** HSQLDB in a file, whose tables are copied. */
public final class HsqldbVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.matches("(?s)jdbc:hsqldb:(file|res):.*");
  }

  /** Left alone, it would create a missing file and rewrite an existing one. */
  @Override
  public Map<String, String> properties() {
    return Map.of("ifexists", "true", "readonly", "true", "shutdown", "true");
  }

  @Override
  public List<String> firstStatements() {
    return List.of("SET TIME ZONE INTERVAL '0:00' HOUR TO MINUTE");
  }

  @Override
  public List<String> restoring(Connection borrowed) {
    return List.of("SET TIME ZONE LOCAL");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.SNAPSHOTS, Trait.NO_CATALOGS);
  }

  @Override
  public Map<String, String> generatedColumns(Session session, String schema, String table) {
    return GeneratedExpressions.standard(session, schema, table);
  }
}
