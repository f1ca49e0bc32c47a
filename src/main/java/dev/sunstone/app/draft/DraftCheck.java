package dev.sunstone.app.draft;

import static java.util.stream.Collectors.joining;

import dev.sunstone.product.YamlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A check as it will be written.
 *
 * @param fields each a text or a list of them, with the type first
 * @param origin what it was made from, for its comment and for the list of what was left out
 */
record DraftCheck(Map<String, Object> fields, String origin) {
  /** Takes names and values in turn. */
  static DraftCheck of(String origin, String type, Object... more) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("type", type));
    for (int i = 0; i < more.length; i += 2) {
      fields.put((String) more[i], more[i + 1]);
    }
    return new DraftCheck(fields, origin);
  }

  static DraftCheck domain(String origin, String column, String field, Object value) {
    return of(origin, "domain", "column", column, field, value);
  }

  /** One name alone, and several as a list. */
  static Object oneOrList(List<String> names) {
    return names.size() == 1 ? names.get(0) : names;
  }

  DraftCheck with(String field, String value) {
    Map<String, Object> all = new LinkedHashMap<>(fields);
    all.put(field, value);
    return new DraftCheck(all, origin);
  }

  /** Whether the two flag the same cells, whatever they are called. */
  boolean asksTheSame(DraftCheck other) {
    return with("name", "").fields.equals(other.with("name", "").fields);
  }

  String yaml() {
    return fields.entrySet().stream()
        .map(
            field ->
                field.getKey()
                    + ": "
                    + (field.getValue() instanceof List<?> list
                        ? Draft.list(list)
                        : YamlText.scalar(field.getValue().toString())))
        .collect(joining(", ", "{", "}"));
  }
}
