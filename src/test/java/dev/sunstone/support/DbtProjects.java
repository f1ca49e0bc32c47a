package dev.sunstone.support;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds the manifest of a dbt project. In its SQL, {@code @name} stands for a node's relation. */
public final class DbtProjects {
  private final ObjectNode manifest = JsonNodeFactory.instance.objectNode();
  private final Map<String, String> ids = new HashMap<>();
  private int tests;

  public DbtProjects() {
    manifest
        .putObject("metadata")
        .put("project_name", "p")
        .put("dbt_schema_version", "https://schemas.getdbt.com/dbt/manifest/v12.json");
    manifest.putObject("nodes");
  }

  public ObjectNode tree() {
    return manifest;
  }

  public ObjectNode node(String name) {
    return (ObjectNode) manifest.findValue(ids.get(name));
  }

  public ObjectNode source(String schema, String name) {
    return relation(node("sources", "source", schema + "." + name, name, ""), schema, name)
        .put("source_name", schema);
  }

  public ObjectNode model(String name, String sql) {
    return relation(node("nodes", "model", name, name, sql), "marts", name);
  }

  public ObjectNode snapshot(String name, String sql) {
    return relation(node("nodes", "snapshot", name, name, sql), "marts", name);
  }

  /** A generic test, with its arguments in YAML. It is called {@code t1}, {@code t2} and so on. */
  public ObjectNode test(String subject, String kind, String arguments) {
    String name = "t" + ++tests;
    ObjectNode test = node("nodes", "test", name, name, "");
    ArrayNode parents = test.withArray("/depends_on/nodes").add(ids.get(subject));
    Pattern.compile("'(\\w+)'\\)")
        .matcher(arguments)
        .results()
        .forEach(found -> parents.add(ids.get(found.group(1))));
    test.put("attached_node", ids.get(subject))
        .putObject("test_metadata")
        .put("name", kind.replaceFirst(".*\\.", ""))
        .put("namespace", kind.contains(".") ? kind.replaceFirst("\\..*", "") : null)
        .set("kwargs", yaml("{" + arguments + "}"));
    return test;
  }

  public ObjectNode singular(String sql) {
    String name = "t" + ++tests;
    return node("nodes", "test", name, name, sql);
  }

  public ObjectNode exposure(String name, String reads) {
    return node("exposures", "exposure", name, name, reads);
  }

  /** Writes the manifest, and a product over it. */
  public Path write(Folder folder, String source, String more) {
    folder.write("manifest.json", manifest.toString());
    return folder.product(source, "dbt: manifest.json\n" + more);
  }

  public static JsonNode yaml(String text) {
    try {
      return new YAMLMapper().readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }

  public String compiled(String sql) {
    return Pattern.compile("@(\\w+)")
        .matcher(sql)
        .replaceAll(found -> node(found.group(1)).get("relation_name").asText());
  }

  private ObjectNode node(String section, String type, String id, String name, String sql) {
    ObjectNode node =
        manifest
            .withObject("/" + section)
            .putObject(type + ".p." + id)
            .put("resource_type", type)
            .put("name", name);
    ArrayNode parents = node.putObject("depends_on").putArray("nodes");
    Pattern.compile("@(\\w+)")
        .matcher(sql)
        .results()
        .forEach(found -> parents.add(ids.get(found.group(1))));
    node.put("compiled_code", compiled(sql));
    ids.put(name, type + ".p." + id);
    return node;
  }

  private static ObjectNode relation(ObjectNode node, String schema, String name) {
    return node.put("schema", schema)
        .put("relation_name", "\"db\".\"%s\".\"%s\"".formatted(schema, name));
  }
}
