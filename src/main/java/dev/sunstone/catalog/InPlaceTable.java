package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A table of the database that is itself the engine, with that database's own types. */
public final class InPlaceTable extends DatabaseTable {
  private final RemoteTable remote;

  private final Supplier<List<Column>> columns;
  private final Supplier<Relation> stored = Suppliers.memoize(this::granted);
  private final Supplier<Set<String>> collated;

  InPlaceTable(RemoteTable remote, RemoteEngine engine) {
    super(remote);
    this.remote = remote;
    this.columns = Suppliers.memoize(() -> readColumns(engine));
    this.collated = Suppliers.memoize(() -> engine.collatedColumns(whole().sql()));
  }

  @Override
  public List<Column> columns() {
    return columns.get();
  }

  @Override
  public boolean travelsAsText(int column) {
    Column own = columns().get(column);
    return !own.type().sql().equals("BPCHAR")
        && !own.type().isCaseless()
        && !collated.get().contains(CaseTwins.plain(own.name()));
  }

  RemoteTable remote() {
    return remote;
  }

  @Override
  public Relation stored() {
    return stored.get();
  }

  /** The table itself, whose * includes the columns that the login has no grant on. */
  public Relation.Table whole() {
    return new Relation.Table(Sql.name(ownSchema(), toString()));
  }

  private Relation granted() {
    return grantedColumns()
        .map(some -> select(each(some, Dsl::col)).from(whole()).view())
        .orElseGet(this::whole);
  }

  private List<Column> readColumns(RemoteEngine engine) {
    List<Column> own = engine.describe(stored());
    return apart(own, i -> own.get(i).type());
  }
}
