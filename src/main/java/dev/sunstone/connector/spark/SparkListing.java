package dev.sunstone.connector.spark;

import dev.sunstone.connector.Listing;
import dev.sunstone.sql.Sql;
import java.util.List;

/** Spark's driver would load the details of every table, so Spark is asked for names alone. */
record SparkListing(SparkSession session, List<String> schemas) implements Listing {
  @Override
  public boolean hasSchemas() {
    return true;
  }

  @Override
  public boolean isSlow() {
    return true;
  }

  @Override
  public List<Entry> in(String schema) {
    List<String> views = session.show("VIEWS IN " + Sql.backquoted(schema), 2);
    return session.show("TABLES IN " + Sql.backquoted(schema), 2).stream()
        .filter(name -> !name.startsWith("$sunstone"))
        .map(name -> new Entry(schema, name, views.contains(name)))
        .toList();
  }
}
