package dev.sunstone.app.draft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Streams;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of dbt's {@code manifest.json} that make a product: its models, sources, seeds and
 * tests.
 */
final class DbtManifest {
  private static final long MOST_BYTES = 300_000_000;

  private final Path file;
  private final String project;
  private final Map<String, JsonNode> nodes = new TreeMap<>();

  /** Most of a manifest is macros and docs, which are skipped unread. */
  record Sections(
      @Nullable JsonNode metadata,
      @Nullable Map<String, JsonNode> nodes,
      @Nullable Map<String, JsonNode> sources) {}

  private DbtManifest(Path file, Sections sections) {
    this.file = file;
    this.project =
        sections.metadata() == null
            ? "dbt"
            : sections.metadata().path("project_name").asText("dbt");
    Stream.of(sections.nodes(), sections.sources()).filter(Objects::nonNull).forEach(nodes::putAll);
  }

  /** Nothing if the file is not a manifest. */
  static Optional<DbtManifest> read(Path file) {
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".json") || !Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw Problem.input(
            Place.option("--from"),
            file + " is over " + MOST_BYTES + " bytes. Is it the right file?");
      }
      Sections sections =
          JsonMapper.builder()
              .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .build()
              .readValue(file.toFile(), Sections.class);
      return sections == null || sections.nodes() == null
          ? Optional.empty()
          : Optional.of(new DbtManifest(file, sections));
    } catch (JsonProcessingException e) {
      throw Problem.input(
          new Place(
              file.toString(),
              e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr())),
          "this is not the JSON of a manifest or a contract. Run `dbt compile`, and give"
              + " target/manifest.json.");
    } catch (IOException e) {
      throw Problem.input(Place.option("--from"), file + " cannot be read: " + e.getMessage());
    }
  }

  String project() {
    return project;
  }

  Place place() {
    return new Place(file.toString(), 0);
  }

  /** A project that reads nothing but its seeds needs no other source. */
  Optional<String> seedFolder() {
    Path seeds = file.resolveSibling("../seeds").normalize();
    return ids("source").isEmpty() && Files.isDirectory(seeds)
        ? Optional.of(seeds.toString())
        : Optional.empty();
  }

  List<String> ids(String type) {
    return nodes.keySet().stream().filter(id -> is(id, type)).toList();
  }

  boolean is(String id, String type) {
    return text(id, "/resource_type").equals(type);
  }

  JsonNode at(String id, String pointer) {
    return nodes.getOrDefault(id, JsonNodeFactory.instance.objectNode()).at(pointer);
  }

  /** Empty where the field is absent or null. */
  String text(String id, String pointer) {
    return at(id, pointer).isValueNode() && !at(id, pointer).isNull()
        ? at(id, pointer).asText()
        : "";
  }

  List<String> parents(String id) {
    return Streams.stream(at(id, "/depends_on/nodes")).map(JsonNode::asText).distinct().toList();
  }

  /** A model's versions share its name. */
  String name(String id) {
    return text(id, "/name") + (text(id, "/version").isEmpty() ? "" : "_v" + text(id, "/version"));
  }

  /** The name of the node's table in the warehouse. */
  String identifier(String id) {
    return Stream.of("/identifier", "/alias", "/name")
        .map(field -> text(id, field))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse(id);
  }
}
