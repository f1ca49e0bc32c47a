package dev.sunstone.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Streams;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Database;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Environment;
import dev.sunstone.connector.Login;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a Calcite model file: its schemas, its views and its default schema. */
final class ModelFile {
  private final Path file;
  private final Folders folders;
  private final Function<Login, Database> connect;
  private final Warnings warnings;
  private String content = "";

  /** Opens a folder of files as a schema. */
  interface Folders {
    List<Table> open(Path folder, String schema, Place named);
  }

  ModelFile(Path file, Folders folders, Function<Login, Database> connect, Warnings warnings) {
    this.file = file;
    this.folders = folders;
    this.connect = connect;
    this.warnings = warnings;
  }

  Catalog read(Place named) {
    content = TextFile.read(file, named);
    JsonNode root = parse();
    List<Table> tables = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (JsonNode schema : root.path("schemas")) {
      String name = required(schema, "name").value();
      names.add(name);
      List<Table> views = views(schema, name);
      databaseTables(schema, name).stream()
          .filter(table -> views.stream().noneMatch(view -> view.name().equals(table.name())))
          .forEach(tables::add);
      tables.addAll(views);
    }
    if (names.isEmpty()) {
      throw Problem.inFile(file, "this model has no `schemas`. Add one of type jdbc.");
    }
    Text defaultSchema = text(root, "defaultSchema");
    int home =
        defaultSchema == null ? 0 : Names.find(defaultSchema, names, "the model has no schema");
    return new Catalog(tables, names.get(home));
  }

  /** Reads as leniently as Calcite's ModelHandler does. */
  private JsonNode parse() {
    ObjectMapper mapper =
        file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
            ? JsonMapper.builder()
                .enable(
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .build()
            : new YAMLMapper();
    try {
      return mapper.readTree(content);
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the text, which may be a password.
      throw Problem.input(
          new Place(file.toString(), e.getLocation() == null ? 1 : e.getLocation().getLineNr()),
          "the model's syntax is wrong here. Check the quotes, commas and brackets.");
    }
  }

  private List<Table> databaseTables(JsonNode schema, String name) {
    String type = schema.path("type").asText("map");
    boolean jdbcFactory = schema.path("factory").asText().contains("adapter.jdbc.JdbcSchema");
    if (type.equals("map")) {
      return List.of();
    }
    if (!type.equals("jdbc") && !jdbcFactory) {
      return adapterTables(schema, name);
    }
    JsonNode fields = jdbcFactory ? schema.path("operand") : schema;
    Text driver = text(fields, "jdbcDriver");
    Database database =
        connect.apply(
            Login.of(
                Environment.expand(required(fields, "jdbcUrl")),
                file.resolveSibling(""),
                text(fields, "jdbcUser"),
                text(fields, "jdbcPassword"),
                driver == null ? null : Environment.expand(driver).value()));
    Text own = text(fields, "jdbcSchema");
    List<String> schemas = database.schemas();
    return database.tables(
        own == null
            ? database.defaultSchema()
            : schemas.get(
                Names.find(Environment.expand(own), schemas, "the database has no schema")),
        name);
  }

  /**
   * A folder of files is read as any other is, with its types and options. Other adapters are read
   * through Calcite.
   */
  private List<Table> adapterTables(JsonNode schema, String name) {
    Text factory = required(schema, "factory");
    if (factory
        .value()
        .matches("org\\.apache\\.calcite\\.adapter\\.(file\\.File|csv\\.Csv)SchemaFactory")) {
      Text directory = Environment.expand(required(schema.path("operand"), "directory"));
      return folders.open(file.resolveSibling(directory.value()), name, directory.place());
    }
    ObjectNode model = JsonNodeFactory.instance.objectNode().put("version", "1.0");
    model.putArray("schemas").add(schema.<ObjectNode>deepCopy().<JsonNode>without("tables"));
    Map<String, String> options = Map.of("model", "inline:" + model);
    Login login =
        new Login("jdbc:calcite:", options, "org.apache.calcite.jdbc.Driver", factory.place());
    return connect.apply(login).tables(name, name);
  }

  private List<Table> views(JsonNode schema, String schemaName) {
    List<Table> views = new ArrayList<>();
    for (JsonNode table : schema.path("tables")) {
      Text name = required(table, "name");
      if (!table.path("type").asText().equals("view")) {
        warnings.add(
            "schema-not-read",
            "Table %s of the model is not a view, so it cannot be used.".formatted(name));
        continue;
      }
      JsonNode sql = table.path("sql");
      String select =
          sql.isArray()
              ? Streams.stream(sql).map(JsonNode::asText).collect(joining("\n"))
              : required(table, "sql").value();
      Text query = ReadOnlySql.query(name.withValue(select));
      JsonNode path = table.path("path");
      if (!path.isEmpty() && !path.get(0).asText().equalsIgnoreCase(schemaName)) {
        throw Problem.input(
            name.place(),
            "view %s has a `path` outside its schema. Remove it, and write schema.table in the view."
                .formatted(name));
      }
      Dataset dataset = Dataset.inFile("calcite", file, List.of(schemaName, name.value()), true);
      views.add(new ModelView(dataset, schemaName, name.value(), query));
    }
    return views;
  }

  private Text required(JsonNode object, String field) {
    Text text = text(object, field);
    if (text == null) {
      throw Problem.input(
          place(object.path("name").asText()),
          "this entry of the model has no `" + field + "`. Add it.");
    }
    return text;
  }

  private @Nullable Text text(JsonNode object, String field) {
    return object.hasNonNull(field)
        ? new Text(object.get(field).asText(), place(object.get(field).asText()))
        : null;
  }

  /** The first line that holds the value. */
  private Place place(String value) {
    return new Place(file.toString(), SqlText.line(content, Math.max(0, content.indexOf(value))));
  }
}
