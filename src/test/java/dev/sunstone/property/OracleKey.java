package dev.sunstone.property;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out a port's key from DuckDB's own parse tree, and so shares nothing with the plan. It
 * decides for a GROUP BY, and for a chain of sub-queries above that or above one table.
 */
final class OracleKey {
  private static final Set<String> AGGREGATES =
      Set.of("count", "count_star", "sum", "min", "max", "avg");

  private OracleKey() {}

  /** Nothing where the rules of this class do not tell. Takes the names of the result's columns. */
  static Optional<Set<String>> of(Connection duckDb, String sql, List<String> columns)
      throws Exception {
    try (PreparedStatement parse =
        duckDb.prepareStatement(
            "SELECT json_serialize_sql(CAST(? AS VARCHAR), skip_null := true, skip_empty :="
                + " true)")) {
      parse.setString(1, sql);
      ResultSet tree = parse.executeQuery();
      tree.next();
      JsonNode select = new ObjectMapper().readTree(tree.getString(1)).at("/statements/0/node");
      return key(select)
          .or(() -> Optional.of(Set.copyOf(columns)).filter(all -> hidesItsKey(select)))
          .filter(key -> Set.copyOf(columns).size() == columns.size() && columns.containsAll(key));
    }
  }

  private static Optional<Set<String>> key(JsonNode select) {
    if (!isPlain(select)) {
      return Optional.empty();
    }
    List<JsonNode> items = select.path("select_list").valueStream().toList();
    if (select.has("group_sets")) {
      return all(
          select
              .path("group_expressions")
              .valueStream()
              .map(
                  group ->
                      group.has("literal")
                          ? name(items.get(group.at("/literal/text").asInt() - 1))
                          : column(group).flatMap(name -> shown(select, name))));
    }
    if (items.stream().anyMatch(OracleKey::aggregates)) {
      return Optional.of(Set.of());
    }
    JsonNode from = select.path("from_table");
    Optional<Set<String>> below =
        isTable(from)
            ? Optional.of(Set.of("id"))
            : from.has("column_name_alias") ? Optional.empty() : key(from.at("/subquery/node"));
    return below.flatMap(key -> all(key.stream().map(name -> shown(select, name))));
  }

  /**
   * Whether it reads one table, and nothing that it shows or tests can stand for that one's key.
   */
  private static boolean hidesItsKey(JsonNode select) {
    return isPlain(select)
        && isTable(select.path("from_table"))
        && !select.has("group_sets")
        && select.path("select_list").valueStream().allMatch(item -> column(item).isPresent())
        && select.findValues("column_names").stream()
            .noneMatch(names -> names.toString().contains("\"id\""));
  }

  private static boolean isPlain(JsonNode select) {
    return select.path("type").asText().equals("SELECT_NODE")
        && select.path("cte_map").isEmpty()
        && select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
        && select.path("modifiers").findValue("distinct_on_targets") == null
        && select.path("select_list").findValuesAsText("function_name").stream()
            .noneMatch(
                name ->
                    name.matches(
                        "unnest|generate_series|first|last|any_value|string_agg|list|median|arg_m.."))
        && select
            .path("select_list")
            .valueStream()
            .noneMatch(
                item ->
                    item.path("columns").asBoolean()
                        || Stream.of("exclude_list", "replace_list", "rename_list")
                            .anyMatch(item::has));
  }

  private static boolean isTable(JsonNode from) {
    return from.path("table_name").asText().matches("[rtu]") && !from.has("column_name_alias");
  }

  /** The name under which the select list shows a column of its one input, if it does so once. */
  private static Optional<String> shown(JsonNode select, String column) {
    List<String> names =
        select
            .path("select_list")
            .valueStream()
            .flatMap(
                item ->
                    item.path("class").asText().equals("STAR")
                        ? Stream.of(column)
                        : column(item).filter(column::equals).flatMap(any -> name(item)).stream())
            .toList();
    return Optional.of(names)
        .filter(own -> own.size() == 1 && !select.at("/from_table/type").asText().equals("JOIN"))
        .map(own -> own.get(0));
  }

  private static boolean aggregates(JsonNode item) {
    String kind = item.path("class").asText();
    return !kind.matches("SUBQUERY|WINDOW")
        && (AGGREGATES.contains(item.path("function_name").asText())
            || item.valueStream().anyMatch(OracleKey::aggregates));
  }

  private static Optional<String> column(JsonNode expression) {
    return expression
        .path("column_names")
        .valueStream()
        .reduce((first, last) -> last)
        .map(JsonNode::asText);
  }

  private static Optional<String> name(JsonNode item) {
    return item.has("alias") ? Optional.of(item.get("alias").asText()) : column(item);
  }

  private static Optional<Set<String>> all(Stream<Optional<String>> names) {
    List<Optional<String>> found = names.toList();
    return found.contains(Optional.<String>empty())
        ? Optional.empty()
        : Optional.of(found.stream().map(Optional::orElseThrow).collect(Collectors.toSet()));
  }
}
