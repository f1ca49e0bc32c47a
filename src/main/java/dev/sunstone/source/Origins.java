package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.sql.Parameters;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Opens what a source names: a folder, a database, or the databases of a model file. */
final class Origins implements AutoCloseable {
  private static final String DUCKDB = "jdbc:duckdb:";

  private final Engine engine;
  private final Parameters parameters;
  private final Warnings warnings;
  private final Map<Login, Database> databases = new LinkedHashMap<>();
  private boolean isModel;

  Origins(Engine engine, Parameters parameters, Warnings warnings) {
    this.engine = engine;
    this.parameters = parameters;
    this.warnings = warnings;
  }

  Catalog open(SourceSpec spec) {
    Text location = Environment.expand(spec.location());
    Catalog catalog =
        location.value().startsWith("jdbc:")
            ? wholeDatabase(spec, location)
            : path(spec.base(), location);
    warnIfUnsteady();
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
    return catalog;
  }

  RemoteSql remoteSql(Catalog catalog, Map<Table, Input> inputs) {
    Database only = isModel ? null : databases.values().stream().findFirst().orElse(null);
    return new RemoteSql(
        catalog, inputs, parameters, only instanceof RemoteDatabase remote ? remote : null);
  }

  Map<String, String> macros() {
    Map<String, String> all = new HashMap<>();
    databases.values().forEach(database -> all.putAll(database.macros()));
    return all;
  }

  @Override
  public void close() {
    databases.values().forEach(Database::close);
  }

  /** A write between two statements would look like a distortion. */
  private void warnIfUnsteady() {
    List<Login> remote =
        databases.keySet().stream().filter(login -> !login.url().startsWith(DUCKDB)).toList();
    remote.stream()
        .filter(login -> !Vendor.of(login.url()).hasSnapshots())
        .forEach(
            login ->
                warnings.add(
                    "no-snapshot",
                    "A "
                        + login
                        + " source may not show one state of its data throughout the run. If it is"
                        + " being written, the counts may include distortions that never"
                        + " existed."));
    if (remote.stream().filter(login -> Vendor.of(login.url()).isServer()).count() > 1) {
      warnings.add(
          "no-snapshot",
          "Each of the model's servers is read at a moment of its own. If they are being written, a"
              + " check or join across them may find distortions that never existed.");
    }
  }

  private Catalog wholeDatabase(SourceSpec spec, Text url) {
    Database database = connect(Login.of(url, spec.base(), spec.user(), spec.password(), null));
    List<Table> tables = new ArrayList<>();
    database.schemas().forEach(schema -> tables.addAll(database.tables(schema, schema)));
    return new Catalog(tables, database.defaultSchema());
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
      return new Catalog(
          FileTable.inFolder(path, FileTable.SCHEMA, location.place(), engine, warnings),
          FileTable.SCHEMA);
    }
    if (Files.exists(path)
        && path.toString().toLowerCase(Locale.ROOT).matches(".*\\.(json|ya?ml)")) {
      isModel = true;
      return new ModelFile(path, engine, this::connect, warnings).read(location.place());
    }
    throw Problem.input(
        location.place(),
        "%s %s. A source is a folder of CSV or Parquet files, a JDBC URL, or a Calcite model file."
            .formatted(
                path, Files.exists(path) ? "is not a folder or a model file" : "does not exist"));
  }

  private Database connect(Login login) {
    return databases.computeIfAbsent(
        login,
        absent ->
            Problem.at(
                login.place(),
                () ->
                    login.url().startsWith(DUCKDB)
                        ? new AttachedDatabase(
                            engine, login.url().substring(DUCKDB.length()), databases.size())
                        : new RemoteDatabase(engine, login, databases.isEmpty())));
  }
}
