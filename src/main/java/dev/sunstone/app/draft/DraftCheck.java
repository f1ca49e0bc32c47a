package dev.sunstone.app.draft;

import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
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

  static DraftCheck fullness(String origin, String column) {
    return of(origin, "fullness", "column", column);
  }

  static DraftCheck reference(String origin, List<String> columns, List<String> to) {
    return of(origin, "reference", "column", oneOrList(columns), "to", oneOrList(to));
  }

  private static Object oneOrList(List<String> names) {
    return names.size() == 1 ? names.get(0) : names;
  }

  List<?> columns() {
    Object named = fields.getOrDefault("column", List.of());
    return named instanceof List<?> several ? several : List.of(named);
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
    return yaml(fields);
  }

  /** A text, or a list or a map of such values, on one line. */
  static String yaml(Object value) {
    if (value instanceof Map<?, ?> map) {
      return "{"
          + Sql.list(map.entrySet(), each -> yaml(each.getKey()) + ": " + yaml(each.getValue()))
          + "}";
    }
    return value instanceof List<?> list
        ? "[" + Sql.list(list, DraftCheck::yaml) + "]"
        : YamlText.scalar(value.toString());
  }
}
