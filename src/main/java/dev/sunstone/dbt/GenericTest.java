package dev.sunstone.dbt;

import static dev.sunstone.dbt.DataTest.refusing;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The check for one of the generic tests of dbt, dbt-utils and dbt-expectations, from its
 * arguments.
 */
record GenericTest(Manifest manifest, Relations relations, String test) {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*|\"([^\"]|\"\")+\"|`[^`]+`");

  private static final Pattern TEMPLATE = Pattern.compile("\\{\\{|\\{%|\\b(env_)?var\\(");

  /**
   * Whether dbt, dbt-utils or dbt-expectations defines it. A project may have its own of any name.
   */
  boolean isStandard() {
    String macro = ".test_" + kind();
    String owner =
        Streams.stream(manifest.at(test, "/depends_on/macros"))
            .map(JsonNode::asText)
            .filter(id -> id.endsWith(macro))
            .map(id -> StringUtils.substringBetween(id, "."))
            .findFirst()
            .orElse(manifest.text(test, "/test_metadata/namespace"));
    return owner.matches("dbt_utils|dbt_expectations")
        || (owner.matches("|dbt") && DbtSql.isCoreTest(kind()));
  }

  /** Whether its SQL is just what dbt's own macro makes of its arguments. */
  boolean isCompiledAsUsual() {
    return DbtSql.isAsCompiled(
        manifest.sql(test),
        kind(),
        column(),
        at("values").isArray() && isOn("quote", true)
            ? values(list("values"), "quote")
            : argument("field"),
        manifest.text(test, "/config/where"));
  }

  String kind() {
    return manifest.text(test, "/test_metadata/name");
  }

  /**
   * Nothing if the test is of another kind, or if an argument is a template that only its compiled
   * SQL fills in.
   */
  Optional<Map<String, Object>> check() {
    JsonNode arguments = manifest.at(test, "/test_metadata/kwargs");
    if (arguments.properties().stream()
        .filter(each -> !each.getKey().matches("model|to"))
        .anyMatch(each -> TEMPLATE.matcher(each.getValue().toString()).find())) {
      return Optional.empty();
    }
    Optional<Map<String, Object>> check = Optional.ofNullable(ofKind(kind()));
    Stream.of("condition", "row_condition", "from_condition")
        .map(this::argument)
        .filter(sql -> !sql.isEmpty())
        .forEach(sql -> check.ifPresent(fields -> fields.put("where", sql)));
    return check;
  }

  /** A test's column may be any expression. */
  static Optional<String> plainName(String sql) {
    return NAME.matcher(sql.strip()).matches()
        ? Optional.of(SqlText.lastPart(sql))
        : Optional.empty();
  }

  private @Nullable Map<String, Object> ofKind(String kind) {
    if (Stream.of("group_by", "group_by_columns").anyMatch(name -> !at(name).isEmpty())) {
      throw refusing("it tests groups of rows, and names no cell");
    }
    return switch (kind.replaceFirst("^expect_(column_values_to_|column_|table_)?", "")) {
      case "not_null", "not_null_where", "not_be_null" ->
          onColumn("fullness").orElseGet(() -> cell("IS NOT NULL"));
      case "be_null" -> cell("IS NULL");
      case "unique", "unique_where", "be_unique" -> unique(List.of(column()));
      case "unique_combination_of_columns" -> unique(list("combination_of_columns"));
      case "compound_columns_to_be_unique" -> unique(list("column_list"));
      case "accepted_values" -> among(list("values"), "quote");
      case "be_in_set" -> among(list("value_set"), "quote_values");
      case "not_accepted_values" -> cell("NOT IN " + values(list("values"), "quote"));
      case "not_be_in_set" -> cell("NOT IN " + values(list("value_set"), "quote_values"));
      case "accepted_range" -> range(isOn("inclusive", true));
      case "be_between" -> range(!isOn("strictly", false));
      case "value_lengths_to_be_between" ->
          row(between("length(" + column() + ")", !isOn("strictly", false)));
      case "value_lengths_to_equal" -> row("length(" + column() + ") = " + argument("value"));
      case "not_empty_string" ->
          row((isOn("trim_whitespace", true) ? "trim(" + column() + ")" : column()) + " <> ''");
      case "match_like_pattern" -> cell("LIKE '" + argument("like_pattern") + "'");
      case "not_match_like_pattern" -> cell("NOT LIKE '" + argument("like_pattern") + "'");
      case "match_regex" -> argument("flags").isEmpty() ? matching(argument("regex")) : null;
      case "pair_values_to_be_equal" -> pair(" = ");
      case "pair_values_A_to_be_greater_than_B" -> pair(isOn("or_equal", false) ? " >= " : " > ");
      case "expression_is_true" -> expression();
      case "relationships", "relationships_where" -> relationship();
      case "row_count_to_equal" -> DataTest.check("missing", "expected", argument("value"));
      case "not_null_proportion" ->
          throw refusing("it allows some NULLs, and does not say which are wrong");
      case "recency",
          "at_least_one",
          "not_constant",
          "equal_rowcount",
          "fewer_rows_than",
          "equality",
          "cardinality_equality",
          "row_count_to_be_between" ->
          throw refusing("it tests a whole table, and names no cell");
      default -> null;
    };
  }

  /** A domain's pattern must match the whole cell, and the test's only a part. */
  private @Nullable Map<String, Object> matching(String regex) {
    String pattern = "[\\s\\S]*(?:" + regex.replace("''", "'") + ")[\\s\\S]*";
    return onColumn("domain", "pattern", pattern).orElse(null);
  }

  private Map<String, Object> pair(String operator) {
    return row(argument("column_A") + operator + argument("column_B"));
  }

  private Map<String, Object> unique(List<String> parts) {
    return DataTest.check("unique", "by", Sql.map(parts, part -> plainName(part).orElse(part)));
  }

  /** Unquoted, a value is SQL. */
  private Map<String, Object> among(List<String> values, String quoting) {
    boolean isQuoted = isOn(quoting, true);
    boolean areLiterals =
        isQuoted
            || values.stream()
                .allMatch(value -> value.matches("(?i)'([^']|'')*'|-?\\d+(\\.\\d+)?|true|false"));
    List<String> texts =
        Sql.map(
            values,
            value -> (isQuoted ? value : value.replaceAll("^'(.*)'$", "$1")).replace("''", "'"));
    return onColumn("domain", "values", texts)
        .filter(any -> areLiterals)
        .orElseGet(() -> cell("IN " + values(values, quoting)));
  }

  /** dbt puts a value between quotes as it is, so its author has escaped it. */
  private String values(List<String> values, String quoting) {
    UnaryOperator<String> sql =
        value -> isOn(quoting, true) ? Sql.string(value.replace("''", "'")) : value;
    return "(" + Sql.list(values, sql) + ")";
  }

  private Map<String, Object> range(boolean isInclusive) {
    Map<String, String> bounds =
        Maps.filterValues(
            ImmutableMap.of("min", argument("min_value"), "max", argument("max_value")),
            bound -> !bound.isEmpty());
    boolean areNumbers =
        bounds.values().stream().allMatch(bound -> Parameters.typed(bound) instanceof Number);
    Optional<Map<String, Object>> domain =
        onColumn("domain").filter(any -> isInclusive && areNumbers);
    domain.ifPresent(fields -> fields.putAll(bounds));
    return domain.orElseGet(() -> row(between(column(), isInclusive)));
  }

  private String between(String value, boolean isInclusive) {
    String orEqual = isInclusive ? "= " : " ";
    return Stream.of("min_value", "max_value")
        .filter(bound -> !argument(bound).isEmpty())
        .map(bound -> value + (bound.equals("min_value") ? " >" : " <") + orEqual + argument(bound))
        .collect(joining(" AND "));
  }

  /** dbt-utils puts the column before the expression, and dbt-expectations a test after it. */
  private Map<String, Object> expression() {
    if (manifest.text(test, "/test_metadata/namespace").equals("dbt_expectations")) {
      String demand = StringUtils.defaultIfEmpty(argument("test_condition"), "= true");
      // Bare, an equality states its cell's value.
      boolean isBare = demand.matches("(?i)\\s*=\\s*true\\s*");
      return row("(" + argument("expression") + ")" + (isBare ? "" : " " + demand));
    }
    return row((column() + " " + argument("expression")).strip());
  }

  private Map<String, Object> relationship() {
    List<String> parent =
        relations.name(
            manifest
                .called(argument("to"), manifest.parents(test))
                .orElseThrow(() -> refusing("it refers to a table that the manifest lacks")));
    String field = argument("field");
    return plainName(field)
        .filter(any -> argument("to_condition").isEmpty())
        .flatMap(key -> onColumn("reference", "to", String.join(".", parent) + "." + key))
        .orElseGet(() -> row(DbtSql.occursIn(column(), field, parent, argument("to_condition"))));
  }

  private Optional<Map<String, Object>> onColumn(String type, Object... more) {
    return plainName(column())
        .map(name -> DataTest.check(type, ArrayUtils.insert(0, more, "column", name)));
  }

  private Map<String, Object> cell(String predicate) {
    return row(
        (plainName(column()).isPresent() ? column() : "(" + column() + ")") + " " + predicate);
  }

  private Map<String, Object> row(String condition) {
    return onColumn("consistency", "condition", condition)
        .orElseGet(() -> DataTest.check("consistency", "condition", condition));
  }

  private List<String> list(String name) {
    if (!at(name).isArray()) {
      throw refusing("its `" + name + "` are no list");
    }
    return Streams.stream(at(name))
        .filter(item -> !item.isNull())
        .map(GenericTest::rendered)
        .toList();
  }

  /** Jinja writes a boolean as Python does. */
  private static String rendered(JsonNode value) {
    return value.isBoolean() ? StringUtils.capitalize(value.asText()) : value.asText();
  }

  private String column() {
    return argument("column_name");
  }

  private boolean isOn(String name, boolean byDefault) {
    return argument(name).isEmpty() ? byDefault : argument(name).equalsIgnoreCase("true");
  }

  private String argument(String name) {
    return Manifest.text(at(name));
  }

  private JsonNode at(String name) {
    return manifest.at(test, "/test_metadata/kwargs/" + name);
  }
}
