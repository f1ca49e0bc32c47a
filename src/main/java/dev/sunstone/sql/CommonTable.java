package dev.sunstone.sql;

/** A query that others read by its name. The printer declares it once, whoever reads it. */
public final class CommonTable implements Rows {
  private final String name;
  private final Query query;

  public CommonTable(String name, Query query) {
    this.name = name;
    this.query = query;
  }

  public String name() {
    return name;
  }

  public Query query() {
    return query;
  }
}
