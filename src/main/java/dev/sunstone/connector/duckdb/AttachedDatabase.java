package dev.sunstone.connector.duckdb;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.catalog.Constraints;
import dev.sunstone.catalog.Database;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.Rules;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.text.CreateTable;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A DuckDB file, which the engine reads in place and never writes. */
final class AttachedDatabase implements Database {
  private final EmbeddedEngine engine;
  private final String alias;
  private final Path file;
  private final String catalogName;
  private final Optional<StageFacts> staged;
  private final Supplier<Map<String, String>> macros = Suppliers.memoize(this::readMacros);

  AttachedDatabase(EmbeddedEngine engine, String location, int ordinal) {
    this.engine = engine;
    this.alias = "$source" + ordinal;
    this.file = Path.of(location.split(";", 2)[0]);
    if (!Files.isRegularFile(file)) {
      throw Problem.of(
          Problem.Kind.INPUT, "there is no DuckDB file `" + file + "`. Check the path.", null);
    }
    engine.run("ATTACH " + Sql.string(file.toString()) + " AS " + Sql.name(alias) + " (READ_ONLY)");
    staged = StageFacts.read(engine, alias);
    String name =
        staged
            .map(StageFacts::catalog)
            .orElse(String.valueOf(file.getFileName()).split("\\.", 2)[0]);
    // DuckDB cannot tell a catalogue from a schema of its name, as HSQLDB's PUBLIC is.
    boolean isAmbiguous =
        staged.stream()
            .flatMap(facts -> facts.tables().stream())
            .anyMatch(table -> table.schema().equalsIgnoreCase(name));
    catalogName = isAmbiguous || name.matches("(?i)|main|temp|system") ? "memory" : name;
  }

  @Override
  public List<String> schemas() {
    String visible = here() + " AND schema_name <> " + Sql.string(StageFacts.SCHEMA);
    return engine.texts("SELECT schema_name FROM duckdb_schemas()" + visible + " ORDER BY 1");
  }

  @Override
  public String defaultSchema() {
    return staged.map(StageFacts::defaultSchema).orElse("main");
  }

  @Override
  public Optional<Rules> rules() {
    return staged.map(StageFacts::rules);
  }

  @Override
  public String catalogName() {
    return catalogName;
  }

  @Override
  public List<String> functionPath() {
    return List.of(Sql.name(alias, "main"));
  }

  @Override
  public Map<String, String> macros() {
    return macros.get();
  }

  @Override
  public List<Table> tables(String schema, String shownAs) {
    String where = here() + " AND schema_name = " + Sql.string(schema);
    List<Table> tables =
        engine.list(
            "SELECT table_name, sql, FALSE FROM duckdb_tables()%s UNION ALL SELECT view_name, sql, TRUE FROM duckdb_views()%s ORDER BY 1"
                .formatted(where, where),
            row ->
                new AttachedTable(
                    schema, shownAs, row.getString(1), row.getString(2), row.getBoolean(3)));
    for (StageFacts.OfView view : staged.map(StageFacts::views).orElse(List.of())) {
      if (view.schema().equals(schema)) {
        Dataset dataset = Dataset.inFile("duckdb", file, List.of(schema, view.name()), true);
        Text sql = new Text(view.sql(), Place.option("view " + view.name()));
        tables.add(new ModelView(dataset, shownAs, view.name(), sql));
      }
    }
    return tables;
  }

  private String here() {
    return " WHERE database_name = " + Sql.string(alias);
  }

  private Map<String, String> readMacros() {
    Map<String, String> found = new HashMap<>();
    engine.list(
        "SELECT lower(function_name), macro_definition FROM duckdb_functions()" + here(),
        row ->
            found.merge(
                row.getString(1), String.valueOf(row.getString(2)), (a, b) -> a + "\n" + b));
    return found;
  }

  private final class AttachedTable extends Table {
    private final String ownSchema;
    private final String shownAs;
    private final String create;
    private final boolean isView;
    private final Supplier<List<Column>> columns =
        Suppliers.memoize(() -> engine.describe(selectAll(stored())));
    private final Supplier<Map<String, String>> generated = Suppliers.memoize(this::readGenerated);

    AttachedTable(String ownSchema, String shownAs, String name, String create, boolean isView) {
      super(shownAs, name);
      this.ownSchema = ownSchema;
      this.shownAs = shownAs;
      this.create = create;
      this.isView = isView;
    }

    @Override
    public List<Column> columns() {
      return columns.get();
    }

    @Override
    public List<String> primaryKey() {
      return copied()
          .map(StageFacts.OfTable::primaryKey)
          .orElseGet(() -> constrained("PRIMARY KEY"));
    }

    @Override
    public Constraints constraints() {
      return new Constraints(
          engine.list(
              "SELECT constraint_column_names, referenced_table, referenced_column_names"
                  + ofType("FOREIGN KEY"),
              row ->
                  new Constraints.ForeignKey(
                      names(row.getArray(1)),
                      List.of(shownAs, row.getString(2)),
                      names(row.getArray(3)),
                      true)),
          constrained("NOT NULL"),
          engine.list(
              "SELECT constraint_column_names" + ofType("UNIQUE"), row -> names(row.getArray(1))),
          engine.texts("SELECT expression" + ofType("CHECK")),
          true);
    }

    private static List<String> names(java.sql.Array array) throws SQLException {
      return Stream.of((Object[]) array.getArray()).map(String::valueOf).toList();
    }

    private List<String> constrained(String type) {
      return engine.texts("SELECT unnest(constraint_column_names)" + ofType(type));
    }

    private String ofType(String type) {
      return " FROM duckdb_constraints()%s AND schema_name = %s AND table_name = %s AND constraint_type = %s"
          .formatted(here(), Sql.string(ownSchema), Sql.string(name()), Sql.string(type));
    }

    @Override
    public Optional<String> ownComparison(int column) {
      return copied()
          .map(StageFacts.OfTable::comparisons)
          .map(rules -> rules.get(columns().get(column).name()));
    }

    @Override
    public boolean isCollated(int column) {
      return isView || SqlText.names(create).contains("collate");
    }

    @Override
    public Dataset dataset() {
      return Dataset.inFile("duckdb", file, List.of(ownSchema, toString()), isView());
    }

    @Override
    public boolean isView() {
      return isView;
    }

    @Override
    protected Optional<String> ownDefinition() {
      return Optional.of(create)
          .filter(any -> isView)
          .map(SqlText::afterFirstAs)
          .map(select -> Database.asProductSql(select, Map.of(ownSchema, shownAs)));
    }

    @Override
    protected Optional<String> ownOrigin() {
      return ownDefinition().or(() -> copied().map(StageFacts.OfTable::origin));
    }

    @Override
    public Map<String, String> generated() {
      return generated.get();
    }

    private Map<String, String> readGenerated() {
      return copied()
          .map(StageFacts.OfTable::generated)
          .orElseGet(() -> isView ? Map.of() : CreateTable.generatedColumns(create));
    }

    private Optional<StageFacts.OfTable> copied() {
      return staged.flatMap(facts -> facts.table(ownSchema, name()));
    }

    @Override
    public Relation stored() {
      return new Relation.Table(Sql.name(alias) + "." + Sql.name(ownSchema, name()));
    }
  }
}
