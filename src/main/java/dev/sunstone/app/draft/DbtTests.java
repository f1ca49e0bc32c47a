package dev.sunstone.app.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sunstone.app.draft.DbtTarget.Cell;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.plan.CopiedColumn.Hazard;
import dev.sunstone.problem.Problem;
import dev.sunstone.syntax.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Makes checks of dbt's tests. A test on a model moves to an input only where the input has to pass
 * it too.
 */
final class DbtTests {
  private final DbtManifest manifest;
  private final Draft draft;
  private final Map<String, String> ports;
  private final Function<String, Optional<DbtTarget>> find;
  private final Map<String, Optional<DbtTarget>> targets = new HashMap<>();

  /** Takes the port of each model that has one, and what finds the columns behind a node. */
  DbtTests(
      DbtManifest manifest,
      Draft draft,
      Map<String, String> ports,
      Function<String, Optional<DbtTarget>> find) {
    this.manifest = manifest;
    this.draft = draft;
    this.ports = ports;
    this.find = find;
  }

  /**
   * Adds the tests on these nodes, in their order, so that a check is named after the test nearest
   * to the source.
   */
  void add(List<String> nodes) {
    Map<String, List<String>> tests =
        manifest.ids("test").stream().collect(Collectors.groupingBy(this::subject));
    for (String node : nodes) {
      for (String test : tests.getOrDefault(node, List.of())) {
        try {
          add(test, node);
        } catch (Problem reason) {
          reason.rethrowIfOfSource();
          draft.leaveOut("test " + manifest.name(test), reason.reason());
        }
      }
    }
  }

  /** dbt attaches no node to a test on a source. */
  private String subject(String test) {
    String attached = manifest.text(test, "/attached_node");
    List<String> parents = manifest.parents(test);
    return attached.isEmpty()
        ? named(parents, argument(test, "model"))
            .orElse(parents.isEmpty() ? "" : Util.last(parents))
        : attached;
  }

  private void add(String test, String node) {
    String kind = manifest.text(test, "/test_metadata/name");
    String column = argument(test, "column_name").replaceAll("^[\"`](.*)[\"`]$", "$1");
    switch (kind) {
      case "not_null" -> {
        move(test, node, column, cell -> check(test, "fullness", "column", cell.column()));
        if (cells(node, column).stream()
            .anyMatch(cell -> cell.hazards().contains(Hazard.PADS_ROWS))) {
          leaveOutPart(test, "the NULLs that an outer join adds are in no cell of the source");
        }
      }
      case "accepted_values" ->
          move(
              test,
              node,
              column,
              cell -> check(test, "domain", "column", cell.column(), "values", values(test)));
      case "relationships" -> {
        String to = referredTo(test, node);
        move(
            test,
            node,
            column,
            cell -> check(test, "reference", "column", cell.column(), "to", to));
      }
      case "unique" -> unique(test, node, List.of(column));
      case "unique_combination_of_columns" ->
          unique(test, node, list(test, "combination_of_columns"));
      case "accepted_range" -> range(test, node, column);
      case "expression_is_true" ->
          condition(
              test,
              node,
              column,
              (column.isEmpty() ? "" : Sql.name(column) + " ") + argument(test, "expression"));
      default ->
          throw refusal(
              kind.isEmpty()
                  ? "it is a query of its own, and names no cell"
                  : "Sunstone has no check like " + kind);
    }
  }

  private void move(String test, String node, String column, Function<Cell, DraftCheck> make) {
    List<Cell> cells = cells(node, column);
    if (cells.stream().anyMatch(cell -> cell.hazards().contains(Hazard.DROPS_BY_IT))) {
      throw refusal(
          "its model keeps or joins rows by " + column + ", so the source need not pass it");
    }
    Map<Cell, DraftCheck> checks =
        Maps.toMap(cells, cell -> limited(make.apply(cell), test, node, cell));
    Ord.forEach(
        cells,
        (cell, i) -> {
          DraftCheck check = requireNonNull(checks.get(cell));
          draft
              .input(cell.table())
              .add(i == 0 ? check : check.with("name", manifest.name(test) + "." + (i + 1)));
        });
  }

  private void unique(String test, String node, List<String> columns) {
    Draft.Port port = draft.ports.get(ports.getOrDefault(node, ""));
    if (port != null
        && port.key().isEmpty()
        && where(test).isEmpty()
        && columns.stream()
            .allMatch(
                column ->
                    targetOf(node)
                        .map(target -> target.namedIn(Sql.name(column)).size() == 1)
                        .orElse(true))) {
      draft.ports.put(ports.get(node), new Draft.Port(port.sql(), columns));
    }
    for (Cell first : cells(node, columns.isEmpty() ? "" : columns.get(0))) {
      List<Cell> key = columns.stream().map(column -> beside(first, node, column)).toList();
      if (key.stream().anyMatch(cell -> !cell.hazards().isEmpty())) {
        throw refusal(
            "its model drops or merges rows, so the source may rightly repeat "
                + Sql.list(columns));
      }
      DraftCheck check = limited(check(test, "unique"), test, node, first);
      DraftInput input = draft.input(first.table());
      if (!input.acceptsKey(Sql.map(key, Cell::column))) {
        throw refusal(
            first.table()
                + " has the key "
                + Sql.list(input.key)
                + " already, and an input has only one");
      }
      input.add(check);
    }
    if (cells(node, columns.get(0)).size() > 1) {
      leaveOutPart(test, "each branch of the union is checked alone");
    }
  }

  private void range(String test, String node, String column) {
    Map<String, String> bounds =
        Maps.filterValues(
            ImmutableMap.of("min", argument(test, "min_value"), "max", argument(test, "max_value")),
            bound -> !bound.isEmpty());
    boolean isInclusive = !argument(test, "inclusive").equalsIgnoreCase("false");
    if (isInclusive
        && bounds.values().stream().allMatch(bound -> Parameters.typed(bound) instanceof Number)) {
      move(
          test,
          node,
          column,
          cell -> {
            DraftCheck check = check(test, "domain", "column", cell.column());
            for (Map.Entry<String, String> bound : bounds.entrySet()) {
              check = check.with(bound.getKey(), bound.getValue());
            }
            return check;
          });
    } else {
      condition(
          test,
          node,
          column,
          bounds.entrySet().stream()
              .map(
                  bound ->
                      Sql.name(column)
                          + (bound.getKey().equals("min") ? " >" : " <")
                          + (isInclusive ? "= " : " ")
                          + bound.getValue())
              .collect(joining(" AND ")));
    }
  }

  /**
   * A test on a whole row does not say which cell is wrong, so the first that it names is flagged.
   */
  private void condition(String test, String node, String column, String condition) {
    String flagged =
        column.isEmpty()
            ? target(node).namedIn(condition).stream()
                .findFirst()
                .orElseThrow(() -> refusal("its expression names no column"))
            : column;
    move(
        test,
        node,
        flagged,
        cell ->
            check(
                test,
                "consistency",
                "column",
                cell.column(),
                "condition",
                overInput(condition, node, cell)));
  }

  /** The check, on the rows that the test sees. */
  private DraftCheck limited(DraftCheck check, String test, String node, Cell cell) {
    List<String> filters =
        Sql.concat(
            cell.filters(), Sql.map(where(test), own -> "(" + overInput(own, node, cell) + ")"));
    DraftCheck limited =
        filters.isEmpty() ? check : check.with("where", String.join(" AND ", filters));
    return new DraftCheck(
        limited.fields(), limited.origin(), cell.hazards().contains(Hazard.DROPS_ROWS));
  }

  private List<String> where(String test) {
    return Stream.of(manifest.text(test, "/config/where"), argument(test, "condition"))
        .filter(sql -> !sql.isEmpty())
        .toList();
  }

  private String overInput(String sql, String node, Cell cell) {
    if (sql.contains("{{") || sql.contains("{%")) {
      throw refusal("its SQL holds a template that dbt has not filled in");
    }
    if (target(node) instanceof DbtTarget.OfTable) {
      return sql;
    }
    if (!Volatility.isRowWise(sql)) {
      throw refusal("its condition has a sub-query, whose names cannot be traced");
    }
    List<String> named = target(node).namedIn(sql);
    return SqlText.withNames(
        sql,
        name ->
            Optional.of(name)
                .filter(named::contains)
                .map(own -> Sql.name(beside(cell, node, own).column())));
  }

  /** The cell behind another column, in the same row of the same input. */
  private Cell beside(Cell cell, String node, String column) {
    return cells(node, column).stream()
        .filter(other -> other.reading().equals(cell.reading()))
        .findFirst()
        .orElseThrow(() -> refusal("its columns come from different inputs"));
  }

  private List<Cell> cells(String node, String column) {
    if (column.isEmpty()) {
      throw refusal("it names no column");
    }
    List<Cell> cells = target(node).behind(column);
    if (cells.isEmpty()) {
      throw refusal(
          manifest.name(node) + "." + column + " is computed, and copies no column of the source");
    }
    return cells;
  }

  private String referredTo(String test, String node) {
    List<String> others =
        manifest.parents(test).stream().filter(parent -> !parent.equals(node)).toList();
    List<Cell> cells =
        cells(
            others.isEmpty() ? node : others.get(0),
            argument(test, "field").replaceAll("^[\"`](.*)[\"`]$", "$1"));
    if (cells.size() > 1) {
      throw refusal("it refers to a union of several inputs");
    }
    if (!cells.get(0).filters().isEmpty()
        || !Collections.disjoint(
            cells.get(0).hazards(), Set.of(Hazard.DROPS_ROWS, Hazard.DROPS_BY_IT))) {
      leaveOutPart(
          test, "the model that it refers to drops rows, and a match among those passes too");
    }
    return cells.get(0).table() + "." + cells.get(0).column();
  }

  private Optional<DbtTarget> targetOf(String node) {
    return targets.computeIfAbsent(node, find);
  }

  private DbtTarget target(String node) {
    return targetOf(node)
        .orElseThrow(
            () ->
                refusal(
                    ports.containsKey(node)
                        ? "tracing a model's column to its source needs --source"
                        : manifest.name(node) + " is not in the product"));
  }

  /** Unquoted, a value is SQL, of which only a literal can be carried over. */
  private List<String> values(String test) {
    boolean isSql = argument(test, "quote").equalsIgnoreCase("false");
    return Sql.map(
        list(test, "values"),
        value -> (isSql ? value.replaceAll("^'(.*)'$", "$1") : value).replace("''", "'"));
  }

  private List<String> list(String test, String name) {
    JsonNode list = manifest.at(test, "/test_metadata/kwargs/" + name);
    if (!list.isArray() || list.toString().contains("{{")) {
      throw refusal("its `" + name + "` are a template that dbt has not filled in");
    }
    return Streams.stream(list).filter(item -> !item.isNull()).map(JsonNode::asText).toList();
  }

  private Optional<String> named(List<String> nodes, String reference) {
    return nodes.stream()
        .filter(
            node ->
                reference.matches(
                    "(?s).*['\"]" + Pattern.quote(manifest.text(node, "/name")) + "['\"]\\s*\\).*"))
        .findFirst();
  }

  private String argument(String test, String name) {
    return manifest.text(test, "/test_metadata/kwargs/" + name);
  }

  private DraftCheck check(String test, String type, Object... fields) {
    return DraftCheck.of("test " + manifest.name(test), type, fields)
        .with("name", manifest.name(test));
  }

  /** The check finds less than its test does. */
  private void leaveOutPart(String test, String reason) {
    draft.leaveOut("part of test " + manifest.name(test), reason);
  }

  private static Problem refusal(String reason) {
    return Problem.of(Problem.Kind.INPUT, reason, null);
  }
}
