package dev.sunstone.dbt;

import static dev.sunstone.dbt.DataTest.check;
import static dev.sunstone.dbt.DataTest.refusing;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gathers a manifest's tests and constraints, those nearest to the sources first. */
record DataTests(Manifest manifest, Relations relations) {
  List<DataTest> all() {
    Map<String, List<String>> bySubject =
        manifest.ids("test").stream().collect(Collectors.groupingBy(this::subject));
    List<DataTest> tests = new ArrayList<>();
    for (String node :
        Traverser.<String>forGraph(manifest::parents)
            .depthFirstPostOrder(
                Sql.concat(manifest.ids("source", "seed"), manifest.ids("snapshot", "model")))) {
      bySubject.getOrDefault(node, List.of()).forEach(test -> tests.add(test(test, node)));
      tests.addAll(constraints(node));
    }
    bySubject.getOrDefault("", List.of()).forEach(test -> tests.add(test(test, "")));
    return tests;
  }

  /** dbt attaches no node to a test on a source, or to a singular one. */
  private String subject(String test) {
    List<String> parents = manifest.parents(test);
    return Optional.of(manifest.text(test, "/attached_node"))
        .filter(attached -> !attached.isEmpty())
        .or(() -> manifest.called(manifest.text(test, "/test_metadata/kwargs/model"), parents))
        .or(() -> TestReadings.nodeOfSql(manifest, relations, test))
        .orElse(parents.isEmpty() ? "" : Util.last(parents));
  }

  private DataTest test(String test, String node) {
    boolean isIgnored = manifest.setting(test, "ignore").equalsIgnoreCase("true");
    // A singular test may find fault with any of the relations that it reads.
    boolean isSingular = manifest.at(test, "/test_metadata").isMissingNode();
    List<String> subjects =
        Sql.concat(List.of(node), isSingular ? manifest.parents(test) : List.of());
    Supplier<List<DataTest.Reading>> read =
        () -> {
          if (isIgnored) {
            throw refusing("its `meta` says to ignore it");
          }
          return new TestReadings(manifest, relations, test, node).all();
        };
    TestSql sql = TestSql.of(manifest, relations, test).orElse(null);
    return attempt(manifest.name(test), test, subjects, read, sql, !isIgnored);
  }

  private List<DataTest> constraints(String node) {
    List<DataTest> tests = new ArrayList<>();
    for (JsonNode column : manifest.at(node, "/columns")) {
      for (JsonNode constraint : column.path("constraints")) {
        tests.add(constraint(node, constraint, List.of(column.path("name").asText())));
      }
    }
    for (JsonNode constraint : manifest.at(node, "/constraints")) {
      tests.add(constraint(node, constraint, texts(constraint.path("columns"))));
    }
    return tests;
  }

  private DataTest constraint(String node, JsonNode constraint, List<String> columns) {
    String type = constraint.path("type").asText();
    String cells = columns.isEmpty() ? "" : "." + String.join("+", columns);
    String usual = manifest.name(node) + cells + "." + type;
    String name = StringUtils.defaultIfEmpty(Manifest.text(constraint.path("name")), usual);
    Supplier<List<DataTest.Reading>> read =
        () ->
            List.of(new DataTest.Reading(checks(type, constraint, columns), DataTest.Trust.EXACT));
    return attempt(name, node, List.of(node), read, null, false);
  }

  private List<Map<String, Object>> checks(String type, JsonNode constraint, List<String> columns) {
    List<Map<String, Object>> present =
        columns.stream().map(column -> check("fullness", "column", column)).toList();
    String expression = Manifest.text(constraint.path("expression"));
    if (columns.isEmpty() && !type.equals("check")) {
      throw refusing("it names no column");
    }
    return switch (type) {
      case "not_null" -> present;
      case "unique" -> List.of(check("unique", "by", columns));
      case "primary_key" -> Sql.concat(List.of(check("unique", "by", columns)), present);
      case "check" ->
          List.of(
              columns.size() == 1
                  ? check("consistency", "column", columns.get(0), "condition", expression)
                  : check("consistency", "condition", expression));
      case "foreign_key" -> List.of(foreignKey(constraint, columns));
      default -> throw refusing("Sunstone has no check like a constraint of the type " + type);
    };
  }

  /**
   * dbt compiles {@code to} into a relation's name, and older projects write {@code table
   * (columns)}.
   */
  private Map<String, Object> foreignKey(JsonNode constraint, List<String> columns) {
    String to = Manifest.text(constraint.path("to"));
    String expression = Manifest.text(constraint.path("expression"));
    List<String> relation =
        SqlText.spelledNames(to.isEmpty() ? StringUtils.substringBefore(expression, "(") : to)
            .toList();
    List<String> keys =
        to.isEmpty()
            ? SqlText.spelledNames(StringUtils.substringAfter(expression, "(")).toList()
            : texts(constraint.path("to_columns"));
    List<String> all = manifest.ids("source", "seed", "snapshot", "model");
    String parent =
        relations
            .node(relation, "")
            .or(() -> all.stream().filter(id -> manifest.table(id).equals(relation)).findFirst())
            .or(() -> to.contains("(") ? manifest.called(to, all) : Optional.empty())
            .orElseThrow(() -> refusing("it refers to a table that the manifest lacks"));
    return check(
        "reference",
        "column",
        columns,
        "to",
        Sql.map(keys, key -> String.join(".", relations.name(parent)) + "." + key));
  }

  /** A test with its readings, or with the reason that it has none. It is on the first subject. */
  private DataTest attempt(
      String name,
      String declared,
      List<String> subjects,
      Supplier<List<DataTest.Reading>> read,
      @Nullable TestSql sql,
      boolean isBinding) {
    List<DataTest.Reading> readings = List.of();
    String refusal = relations.clash(subjects.get(0)).orElse(null);
    try {
      readings = refusal == null ? read.get() : readings;
    } catch (Problem refused) {
      refusal = refused.reason();
    }
    for (DataTest.Reading reading : readings) {
      for (Map<String, Object> check : reading.checks()) {
        check.put("name", name);
        if (!declared.equals(subjects.get(0))) {
          settle(check, declared);
        }
      }
    }
    List<List<String>> on = subjects.stream().distinct().map(relations::name).toList();
    return new DataTest(name, manifest.place(declared), on, readings, refusal, sql, isBinding);
  }

  /** A folder's `meta` reaches tests of every kind, so each check takes only what its type can. */
  private void settle(Map<String, Object> check, String test) {
    List<String> settings =
        switch (String.valueOf(check.get("type"))) {
          case "unique" -> List.of("keep");
          case "reference" -> List.of("flag", "shouldBe", "fault");
          case "missing" -> List.of();
          default -> List.of("flag", "shouldBe");
        };
    for (String setting : settings) {
      String value = manifest.setting(test, setting);
      if (!value.isEmpty()) {
        check.put(setting, value);
      }
    }
  }

  private static List<String> texts(JsonNode list) {
    return Streams.stream(list).map(JsonNode::asText).toList();
  }
}
