package dev.sunstone.catalog;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** A table behind a JDBC driver, with what its database's catalogue says of it. */
public abstract sealed class DatabaseTable extends Table permits RemoteTable, InPlaceTable {
  final RemoteDatabase database;
  private final String ownSchema;
  private final String shownAs;
  private final boolean isView;
  private final Supplier<Dataset> dataset = Suppliers.memoize(this::readDataset);
  private final Supplier<Optional<List<String>>> granted;
  private final Supplier<Optional<String>> policies;
  private final Supplier<Optional<String>> seenOtherwise;
  private final Supplier<Map<String, String>> generated;
  private final Supplier<Optional<ViewDefinition>> definition;

  DatabaseTable(
      RemoteDatabase database, String ownSchema, String shownAs, String name, boolean isView) {
    super(shownAs, name);
    this.database = database;
    this.ownSchema = ownSchema;
    this.shownAs = shownAs;
    this.isView = isView;
    Session session = database.session();
    Vendor vendor = session.vendor();
    granted = Suppliers.memoize(() -> vendor.grantedColumns(session, ownSchema, name));
    policies = Suppliers.memoize(() -> vendor.policies(session, database.quote(ownSchema, name)));
    seenOtherwise = Suppliers.memoize(() -> vendor.seenOtherwise(session, ownSchema, name));
    generated = Suppliers.memoize(() -> vendor.generatedColumns(session, ownSchema, name));
    definition =
        Suppliers.memoize(() -> isView ? vendor.view(session, ownSchema, name) : Optional.empty());
  }

  /** The same table, where it now is in the catalogue. */
  DatabaseTable(DatabaseTable same) {
    this(same.database, same.ownSchema, same.shownAs, same.toString(), same.isView);
    standFor(same);
  }

  public RemoteDatabase database() {
    return database;
  }

  /** The schema's name in the database, which a model file may change. */
  public String ownSchema() {
    return ownSchema;
  }

  /** The table's name as its own database quotes it. */
  public String ownName() {
    return database.quote(ownSchema, toString());
  }

  @Override
  public boolean isView() {
    return isView;
  }

  @Override
  public Dataset dataset() {
    return dataset.get();
  }

  @Override
  public List<String> primaryKey() {
    boolean isEnforced =
        database.vendor().hasConstraints() && database.inheritance().enforcesKey(path());
    List<String> key = isEnforced ? metadata().primaryKey() : List.of();
    return granted.get().filter(some -> !some.containsAll(key)).isPresent() ? List.of() : key;
  }

  @Override
  public Constraints constraints() {
    return !database.vendor().hasConstraints() || isView
        ? Constraints.NONE
        : metadata().constraints(this::inProduct);
  }

  public boolean hasHeirs() {
    return database.inheritance().hasHeirs(path());
  }

  @Override
  public boolean sharesRowsWith(Table table) {
    return table instanceof DatabaseTable other
        && database.equals(other.database)
        && database.inheritance().shareRows(path(), other.path());
  }

  @Override
  public String home() {
    String prefix = StringUtils.removeEnd(schema(), shownAs);
    return definition.get().map(view -> prefix + inProduct(view.home())).orElse(schema());
  }

  @Override
  protected Optional<String> ownDefinition() {
    boolean isLive = definition.get().filter(view -> !view.isMaterialised()).isPresent();
    return isLive && otherRows().isEmpty() ? ownOrigin() : Optional.empty();
  }

  @Override
  protected Optional<String> ownOrigin() {
    return definition.get().map(view -> Database.asProductSql(view.sql(), schemaNames()));
  }

  @Override
  public Map<String, String> generated() {
    return isView ? Map.of() : generated.get();
  }

  @Override
  public boolean isPartlyGranted() {
    return granted.get().isPresent();
  }

  /** The columns that the login may read, if those are some and not all. */
  Optional<List<String>> grantedColumns() {
    return granted.get();
  }

  @Override
  public Optional<String> otherRows() {
    return seenOtherwise
        .get()
        .map(table -> "runs as its owner, to whom row security may show other rows of " + table);
  }

  @Override
  public Optional<String> rowPolicy() {
    return policies.get();
  }

  /** The columns under names that the engine can tell apart, and with these types. */
  static List<Column> apart(List<Column> own, Function<Integer, ColumnType> type) {
    List<String> names = CaseTwins.apart(Column.names(own));
    return Sql.map(Util.range(own.size()), i -> new Column(names.get(i), type.apply(i)));
  }

  private List<String> path() {
    return List.of(ownSchema, toString());
  }

  private TableMetadata metadata() {
    return new TableMetadata(
        database.session(), database.hasSchemas() ? ownSchema : null, toString());
  }

  private Dataset readDataset() {
    String catalog = database.vendor().has(Vendor.Trait.NO_CATALOGS) ? "" : database.ownName();
    List<String> above =
        Stream.of(catalog, database.hasSchemas() ? ownSchema : "")
            .filter(name -> !name.matches("|null"))
            .toList();
    return Dataset.inDatabase(
        database.session().login().url(), Sql.concat(above, toString()), isView);
  }

  private String inProduct(String schema) {
    return schemaNames().getOrDefault(schema, schema);
  }

  /** A model may show one schema under two names. */
  private Map<String, String> schemaNames() {
    Map<String, String> names = new HashMap<>(database.schemaNames());
    names.put(ownSchema, shownAs);
    return names;
  }
}
