package dev.sunstone.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The paths of a report's fields and their JSON types, which is what a user's script rests on. */
final class JsonFields {
  /** Objects whose names are data, so that a corrected number may change them. */
  private static final String MAPS = ".*(\\.breaches|\\.checks\\[]\\.ports)";

  /** A field that is only ever null has no type. */
  private final Map<String, Set<JsonNodeType>> types = new TreeMap<>();

  JsonFields(JsonNode report) {
    add("$", report);
  }

  /** The fields that a later report lacks, or has with other types. New ones break nothing. */
  List<String> brokenBy(JsonFields later) {
    return types.entrySet().stream()
        .filter(
            field ->
                !later.types.containsKey(field.getKey())
                    || !(field.getValue().isEmpty()
                        || field.getValue().equals(later.types.get(field.getKey()))))
        .map(field -> field + " is now " + later.types.get(field.getKey()))
        .toList();
  }

  private void add(String path, JsonNode node) {
    Set<JsonNodeType> seen = types.computeIfAbsent(path, any -> EnumSet.noneOf(JsonNodeType.class));
    if (!node.isNull()) {
      seen.add(node.getNodeType());
    }
    if (node.isArray()) {
      // A plan's nodes are all alike, and its depth is not promised.
      node.forEach(item -> add(path.endsWith(".plan.inputs") ? parent(path) : path + "[]", item));
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      add(path + "." + (path.matches(MAPS) ? "*" : field.getKey()), field.getValue());
    }
  }

  private static String parent(String path) {
    return path.substring(0, path.lastIndexOf('.'));
  }
}
