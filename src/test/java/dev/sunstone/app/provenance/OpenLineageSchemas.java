package dev.sunstone.app.provenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The specification's JSON Schemas, from a folder and never from the network. */
final class OpenLineageSchemas {
  /** The folder need not have these. The event's schema holds them to what every facet has. */
  private static final String OPTIONAL =
      ".*#/\\$defs/(ParentRun|ErrorMessageRun|OutputStatisticsOutputDataset)Facet";

  private final Map<String, String> byId = new HashMap<>();
  private final SchemaRegistry registry;

  OpenLineageSchemas(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        byId.put(
            new ObjectMapper().readTree(file.toFile()).get("$id").asText(), Files.readString(file));
      }
    }
    registry =
        SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder ->
                builder
                    .schemas(byId)
                    .schemaRegistryConfig(
                        SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));
  }

  /** The event and each facet name their own schemas. */
  List<String> faults(JsonNode event) {
    List<String> faults = new ArrayList<>();
    for (JsonNode part : Iterables.concat(List.of(event), event.findParents("_schemaURL"))) {
      String url = part.path(part.has("_schemaURL") ? "_schemaURL" : "schemaURL").asText();
      String id = url.replaceFirst("#.*", "");
      if (byId.containsKey(id) || !url.matches(OPTIONAL)) {
        assertThat(byId.keySet()).contains(id);
        registry
            .getSchema(SchemaLocation.of(url))
            .validate(part)
            .forEach(fault -> faults.add(url + ": " + fault));
      }
    }
    return faults;
  }
}
