package dev.sunstone.source;

import com.google.common.collect.Iterables;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Database;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.LocalConnector;
import dev.sunstone.catalog.RemoteDatabase;
import dev.sunstone.catalog.RemoteSql;
import dev.sunstone.catalog.Rules;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Connectors;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Environment;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Login;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens what a source names: a folder, a database, or the databases of a model file. */
final class Origins implements AutoCloseable {
  private static final List<LocalConnector> LOCAL = Connectors.all(LocalConnector.class);

  private final Activity activity;
  private final Parameters parameters;
  final Warnings warnings;
  private final Map<Login, Database> databases = new LinkedHashMap<>();
  private @Nullable EmbeddedEngine embedded;
  private boolean isModel;

  Origins(Activity activity, Parameters parameters, Warnings warnings) {
    this.activity = activity;
    this.parameters = parameters;
    this.warnings = warnings;
  }

  /** A source that evaluates in place if it can, and else in the embedded engine. */
  Source source(SourceSpec spec, Product product, Instant now, Source.Copying copying) {
    Catalog catalog = open(spec);
    Links links = new Links(product, catalog, this::openAlso);
    Optional<Text> scratch = Optional.ofNullable(spec.scratch()).map(Environment::expand);
    RemoteDatabase only = onlyDatabase(catalog).orElse(null);
    Optional<RemoteEngine> engine =
        only == null
            ? Optional.empty()
            : only.vendor().engine(only.session(), parameters, now, scratch);
    return only != null && engine.isPresent()
        ? new InPlaceSource(this, links, catalog, only, engine.get())
        : new LocalSource(this, links, catalog, now, copying);
  }

  private Catalog open(SourceSpec spec) {
    if (spec.location().value().isEmpty()) {
      return new Catalog(List.of(), Listing.NO_SCHEMA);
    }
    Text location = Environment.expand(spec.location());
    Catalog catalog;
    if (spec.connections() != null) {
      Session session = Session.borrow(spec.connections(), location.place(), activity);
      Database database = new RemoteDatabase(session, this::embedded);
      databases.put(session.login(), database);
      catalog = wholeDatabase(database);
    } else if (location.value().startsWith("jdbc:")) {
      catalog =
          wholeDatabase(
              connect(Login.of(location, spec.base(), spec.user(), spec.password(), null)));
    } else {
      catalog = path(spec.base(), location);
    }
    warnIfUnsteady();
    return catalog;
  }

  /**
   * Opens the source of an upstream product. The catalogue then spans several, as a model's does.
   */
  private Catalog openAlso(SourceSpec spec) {
    isModel = true;
    return open(spec);
  }

  Parameters parameters() {
    return parameters;
  }

  EmbeddedEngine embedded() {
    if (embedded == null) {
      embedded = EmbeddedEngine.provider().start(activity, parameters);
    }
    return embedded;
  }

  /** The remote database that holds every table, if there is one. */
  private Optional<RemoteDatabase> onlyDatabase(Catalog catalog) {
    return databases.size() == 1
            && Iterables.getOnlyElement(databases.values()) instanceof RemoteDatabase remote
            && catalog.tables().stream().noneMatch(Table::isFile)
        ? Optional.of(remote)
        : Optional.empty();
  }

  /** Gives the embedded engine the catalogue's schemas, and the rules of the first database. */
  void imitate(Catalog catalog) {
    EmbeddedEngine engine = embedded();

    String home =
        isModel || databases.isEmpty()
            ? "memory"
            : databases.values().iterator().next().catalogName();
    if (!home.equalsIgnoreCase("memory")) {
      engine.run("ATTACH ':memory:' AS " + Sql.name(home));
    }
    Stream.concat(Stream.of(catalog.defaultSchema()), catalog.tables().stream().map(Table::schema))
        .distinct()
        .forEach(schema -> engine.run("CREATE SCHEMA IF NOT EXISTS " + Sql.name(home, schema)));
    List<String> searchPath = new ArrayList<>(List.of(Sql.name(home, catalog.defaultSchema())));
    databases.values().forEach(database -> searchPath.addAll(database.functionPath()));
    engine.run("SET search_path = " + Sql.string(String.join(",", searchPath)));
  }

  RemoteSql remoteSql(Catalog catalog, Map<Table, Input> inputs) {
    Database only = isModel ? null : databases.values().stream().findFirst().orElse(null);
    return new RemoteSql(
        catalog, inputs, parameters, only instanceof RemoteDatabase remote ? remote : null);
  }

  List<Session> sessions() {
    return databases.values().stream()
        .filter(RemoteDatabase.class::isInstance)
        .map(database -> ((RemoteDatabase) database).session())
        .toList();
  }

  /** The rules of the first database, unless they are DuckDB's own. */
  Optional<Rules> rules() {
    return databases.values().stream().findFirst().flatMap(Database::rules);
  }

  Map<String, String> macros() {
    Map<String, String> all = new HashMap<>();
    databases.values().forEach(database -> all.putAll(database.macros()));
    return all;
  }

  @Override
  public void close() {
    databases.values().forEach(Database::close);
    Optional.ofNullable(embedded).ifPresent(EmbeddedEngine::close);
  }

  /** A write between two statements would look like a distortion. */
  private void warnIfUnsteady() {
    Set<Login> remote = databases.keySet();
    for (Login login : remote) {
      if (!Vendor.of(login.url()).has(Vendor.Trait.SNAPSHOTS)) {
        warnings.add(
            "no-snapshot",
            "A %s source may not show one state of its data throughout the run. If it is being written, the counts may include distortions that never existed."
                .formatted(login));
      }
    }
    if (remote.stream().filter(login -> Vendor.of(login.url()).isServer()).count() > 1) {
      warnings.add(
          "no-snapshot",
          "Each of the model's servers is read at a moment of its own. If they are being written, a"
              + " check or join across them may find distortions that never existed.");
    }
  }

  private static Catalog wholeDatabase(Database database) {
    boolean isCluster = database.listsSlowly();
    List<Table> tables = new ArrayList<>();
    String home = database.defaultSchema();

    List<String> schemas = database.schemas();
    (isCluster ? List.of(home) : schemas)
        .forEach(schema -> tables.addAll(database.tables(schema, schema)));
    Catalog catalog = new Catalog(tables, home);
    schemas.stream()
        .filter(schema -> isCluster && !schema.equals(home))
        .forEach(schema -> catalog.listLater(schema, () -> database.tables(schema, schema)));
    return catalog;
  }

  private Catalog path(Path base, Text location) {
    // What is neither a path nor a JDBC URL may be a mistyped URL with a password in it.
    if (location.value().matches("(?s).*(://|[?;]\\w+=).*")) {
      throw Problem.input(
          location.place(),
          "a database's URL must start with `jdbc:`, as in jdbc:postgresql://host/name.");
    }
    Path path = base.resolve(location.value());
    if (Files.isDirectory(path)) {
      return new Catalog(folder(path, Listing.NO_SCHEMA, location.place()), Listing.NO_SCHEMA);
    }
    if (Files.exists(path)
        && path.toString().toLowerCase(Locale.ROOT).matches(".*\\.(json|ya?ml)")) {
      isModel = true;
      return new ModelFile(path, this::folder, this::connect, warnings).read(location.place());
    }
    throw Problem.input(
        location.place(),
        "%s %s. A source is a folder of data files, a JDBC URL, or a Calcite model file."
            .formatted(
                path, Files.exists(path) ? "is not a folder or a model file" : "does not exist"));
  }

  private Database connect(Login login) {
    return databases.computeIfAbsent(
        login, absent -> Problem.at(login.place(), () -> attach(login)));
  }

  private Database attach(Login login) {
    return LOCAL.stream()
        .flatMap(local -> local.attach(login.url(), databases.size(), this::embedded).stream())
        .findFirst()
        .orElseGet(() -> new RemoteDatabase(Session.open(login, activity), this::embedded));
  }

  private List<Table> folder(Path path, String schema, Place named) {
    return LOCAL.stream()
        .flatMap(local -> local.inFolder(path, schema, named, embedded(), warnings).stream())
        .toList();
  }
}
