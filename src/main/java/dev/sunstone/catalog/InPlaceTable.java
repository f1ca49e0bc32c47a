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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/** A table of the database that is itself the engine, with that database's own types. */
public final class InPlaceTable extends Table {
  private final RemoteTable remote;
  private final RemoteEngine engine;
  private final Supplier<List<Column>> columns = Suppliers.memoize(this::readColumns);
  private final Supplier<Relation> stored = Suppliers.memoize(this::granted);
  private final Supplier<Set<String>> collated = Suppliers.memoize(this::readCollated);

  InPlaceTable(RemoteTable remote, RemoteEngine engine) {
    super(remote.schema(), remote.toString());
    this.remote = remote;
    this.engine = engine;
    if (remote.isUpstream()) {
      moveUnder("");
    }
  }

  /** The schema's name in the database, which a model file may change. */
  public String ownSchema() {
    return remote.ownSchema();
  }

  @Override
  public List<Column> columns() {
    return columns.get();
  }

  @Override
  public List<String> primaryKey() {
    return remote.primaryKey();
  }

  @Override
  public boolean isView() {
    return remote.isView();
  }

  @Override
  public String home() {
    return remote.home();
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
  public Constraints constraints() {
    return remote.constraints();
  }

  @Override
  public boolean sharesRowsWith(Table other) {
    return remote.sharesRowsWith(other);
  }

  @Override
  public boolean isPartlyGranted() {
    return remote.isPartlyGranted();
  }

  @Override
  public Optional<String> rowPolicy() {
    return remote.rowPolicy();
  }

  @Override
  public Optional<String> otherRows() {
    return remote.otherRows();
  }

  @Override
  protected Optional<String> ownDefinition() {
    return remote.definition();
  }

  @Override
  protected Optional<String> ownOrigin() {
    return remote.origin();
  }

  @Override
  public Map<String, String> generated() {
    return remote.generated();
  }

  @Override
  public Relation stored() {
    return stored.get();
  }

  /** The name in the database, under which a * means the columns with no grant too. */
  public Relation.Table ownName() {
    return new Relation.Table(Sql.name(ownSchema(), toString()));
  }

  private Relation granted() {
    return remote.isPartlyGranted()
        ? select(each(remote.grantedColumns(), Dsl::col)).from(ownName()).view()
        : ownName();
  }

  private List<Column> readColumns() {
    List<Column> own = engine.describe(stored());
    List<String> names = CaseTwins.apart(Column.names(own));
    return Util.range(own.size()).stream()
        .map(i -> new Column(names.get(i), own.get(i).type()))
        .toList();
  }

  private Set<String> readCollated() {
    return engine.collatedColumns(ownName().sql());
  }

  @Override
  public Dataset dataset() {
    return remote.dataset();
  }
}
