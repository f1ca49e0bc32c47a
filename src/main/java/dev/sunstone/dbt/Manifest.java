package dev.sunstone.dbt;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of dbt's {@code manifest.json}, by the ids of its nodes. */
public final class Manifest {
  private static final long MOST_BYTES = 300_000_000;
  private static final int OLDEST = 4;
  private static final int NEWEST = 12;
  private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]*)['\"]");

  private final Path file;
  private final JsonNode metadata;
  private final Map<String, JsonNode> nodes = new TreeMap<>();
  private final Map<String, List<String>> parents;

  /** Most of a manifest is macros and docs, which are skipped unread. */
  record Sections(
      @Nullable JsonNode metadata,
      @Nullable Map<String, JsonNode> nodes,
      @Nullable Map<String, JsonNode> sources,
      @Nullable Map<String, JsonNode> exposures,
      @JsonProperty("semantic_models") @Nullable Map<String, JsonNode> semanticModels,
      @JsonProperty("parent_map") @Nullable Map<String, List<String>> parents) {}

  private Manifest(Path file, Sections sections) {
    this.file = file;
    this.metadata =
        Objects.requireNonNullElse(sections.metadata(), JsonNodeFactory.instance.objectNode());
    this.parents = Objects.requireNonNullElse(sections.parents(), Map.of());
    Stream.of(sections.nodes(), sections.sources(), sections.exposures(), sections.semanticModels())
        .filter(Objects::nonNull)
        .forEach(nodes::putAll);
    nodes.values().removeIf(node -> !node.at("/config/enabled").asBoolean(true));
    requireKnownVersion();
  }

  /** Nothing if the file is JSON of another kind. */
  public static Optional<Manifest> read(Path file, Place named) {
    if (!Files.isRegularFile(file)) {
      throw Problem.input(
          named,
          "there is no file `" + file + "`. Run `dbt compile`, and name its target/manifest.json.");
    }
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw Problem.input(
            named, file + " is over " + MOST_BYTES + " bytes. Is it the right file?");
      }
      Sections sections =
          JsonMapper.builder()
              .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .build()
              .readValue(file.toFile(), Sections.class);
      return sections == null || sections.nodes() == null
          ? Optional.empty()
          : Optional.of(new Manifest(file, sections));
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
      throw Problem.input(
          new Place(file.toString(), line),
          "this is not the JSON of a manifest or a contract. Run `dbt compile`, and give"
              + " target/manifest.json.");
    } catch (IOException e) {
      throw Problem.input(named, file + " cannot be read: " + e.getMessage());
    }
  }

  public String project() {
    return metadata.path("project_name").asText("dbt");
  }

  /** The kind of warehouse for which the SQL was compiled, or an empty text. */
  String adapter() {
    return metadata.path("adapter_type").asText("");
  }

  /** A project that reads nothing but its seeds needs no other source. */
  public Optional<String> seedFolder() {
    Path seeds = file.resolveSibling("../seeds").normalize();
    return ids("source").isEmpty() && Files.isDirectory(seeds)
        ? Optional.of(seeds.toString())
        : Optional.empty();
  }

  Place place() {
    return new Place(file.toString(), 0);
  }

  /** The file in which a node is declared. */
  Place place(String id) {
    return new Place(first(id, "/original_file_path").orElse(file.toString()), 0);
  }

  List<String> ids(String... types) {
    return nodes.keySet().stream()
        .filter(id -> List.of(types).contains(text(id, "/resource_type")))
        .toList();
  }

  boolean is(String id, String type) {
    return text(id, "/resource_type").equals(type);
  }

  JsonNode at(String id, String pointer) {
    return nodes.getOrDefault(id, JsonNodeFactory.instance.objectNode()).at(pointer);
  }

  /** Empty where the field is absent or null. */
  String text(String id, String pointer) {
    return text(at(id, pointer));
  }

  /** The first of these fields that is not empty. */
  Optional<String> first(String id, String... pointers) {
    return Stream.of(pointers)
        .map(each -> text(id, each))
        .filter(own -> !own.isEmpty())
        .findFirst();
  }

  static String text(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? value.asText() : "";
  }

  /** Metrics are known only by what they read. */
  List<String> parents(String id) {
    return nodes.containsKey(id)
        ? Streams.stream(at(id, "/depends_on/nodes")).map(JsonNode::asText).distinct().toList()
        : parents.getOrDefault(id, List.of());
  }

  /** A model's versions share its name. */
  String name(String id) {
    return text(id, "/name") + (text(id, "/version").isEmpty() ? "" : "_v" + text(id, "/version"));
  }

  /** The schema and the name of the node's table in the warehouse. */
  List<String> table(String id) {
    return List.of(text(id, "/schema"), first(id, "/identifier", "/alias", "/name").orElse(id));
  }

  String sql(String id) {
    return text(id, "/compiled_code") + text(id, "/compiled_sql");
  }

  /** One of Sunstone's own settings, under a node's {@code meta}. */
  String setting(String id, String name) {
    return first(id, "/config/meta/sunstone/" + name, "/meta/sunstone/" + name).orElse("");
  }

  boolean isRelation(String id) {
    return text(id, "/resource_type").matches("source|seed|snapshot|model");
  }

  boolean isPython(String id) {
    return text(id, "/language").equals("python");
  }

  boolean isEphemeral(String id) {
    return text(id, "/config/materialized").equals("ephemeral");
  }

  /** The node that a call of {@code ref} or {@code source} means, among some. */
  Optional<String> called(String call, List<String> candidates) {
    List<String> words = QUOTED.matcher(call).results().map(found -> found.group(1)).toList();
    Matcher version = Pattern.compile("\\bv(?:ersion)?\\s*=\\s*['\"]?([\\w.]+)").matcher(call);
    String wanted = version.find() ? version.group(1) : "";
    Predicate<String> isSource =
        id ->
            is(id, "source")
                && words.size() == 2
                && words.get(1).equals(text(id, "/name"))
                && List.of("", words.get(0)).contains(text(id, "/source_name"));
    Predicate<String> isRef = id -> !is(id, "source") && words.contains(text(id, "/name"));
    Predicate<String> isWanted =
        id -> text(id, "/version").equals(wanted.isEmpty() ? text(id, "/latest_version") : wanted);
    List<String> named =
        candidates.stream().filter(call.contains("source(") ? isSource : isRef).toList();
    return named.stream().filter(id -> named.size() == 1 || isWanted.test(id)).findFirst();
  }

  private void requireKnownVersion() {
    String declared = text(metadata.path("dbt_schema_version"));
    Integer version = Ints.tryParse(declared.replaceFirst(".*/manifest/v(\\d+)\\.json", "$1"));
    if (!declared.isEmpty() && (version == null || version < OLDEST || version > NEWEST)) {
      String advice =
          version != null && version < OLDEST
              ? "Compile it with dbt 1.0 or later"
              : "Upgrade Sunstone, or compile with dbt 1.11";
      throw Problem.input(
          place(),
          "this Sunstone reads versions %d to %d of dbt's manifest, and this one says `%s`. %s."
              .formatted(OLDEST, NEWEST, declared, advice));
    }
  }
}
