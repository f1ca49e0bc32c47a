package dev.sunstone.dbt;

import static dev.sunstone.dbt.DataTest.check;
import static dev.sunstone.dbt.DataTest.refusing;

import dev.sunstone.dbt.DataTest.Reading;
import dev.sunstone.dbt.DataTest.Trust;
import dev.sunstone.frontend.text.FilterQuery;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The ways in which a test may be carried. A typed check, such as {@code unique}, gives better
 * repairs than a bare condition, but must agree with the compiled SQL.
 *
 * @param node what the test is on
 */
record TestReadings(Manifest manifest, Relations relations, String test, String node) {
  /** Fails with the reason if there is none. */
  List<Reading> all() {
    GenericTest generic = new GenericTest(manifest, relations, test);
    Optional<Reading> ofSql = ofSql().map(check -> new Reading(List.of(check), Trust.EXACT));
    boolean isCompiled = !manifest.sql(test).isBlank();
    boolean isStandard = generic.isStandard();
    if (!isStandard && (ofSql.isPresent() || !isCompiled)) {
      return List.of(
          ofSql.orElseThrow(() -> refusing("it has no compiled SQL. Run `dbt compile`")));
    }
    Optional<Map<String, Object>> typed = generic.check().map(this::withinWhere);
    if (typed.isEmpty()) {
      String lack =
          generic.kind().isEmpty()
              ? "its SQL is not of the form ... FROM one model WHERE bad, so it names no cell"
              : "Sunstone has no check like "
                  + generic.kind()
                  + ", or its arguments are templates, and its SQL names no cell";
      return List.of(ofSql.orElseThrow(() -> refusing(lack)));
    }
    if (!isCompiled || generic.isCompiledAsUsual()) {
      return List.of(new Reading(List.of(typed.get()), Trust.EXACT));
    }
    List<Reading> all = new ArrayList<>();
    all.add(new Reading(List.of(typed.get()), isStandard ? Trust.LIKELY : Trust.POSSIBLE));
    onNulls(typed.get())
        .ifPresent(more -> all.add(new Reading(List.of(typed.get(), more), Trust.POSSIBLE)));
    ofSql.ifPresent(all::add);
    return all;
  }

  /** The relation whose bad rows a test's SQL selects, if that is all that it does. */
  static Optional<String> nodeOfSql(Manifest manifest, Relations relations, String test) {
    Optional<List<String>> table = FilterQuery.of(relations.compiled(test)).map(FilterQuery::table);
    Stream<String> parents = manifest.parents(test).stream();
    return table
        .flatMap(name -> relations.node(name, test))
        .or(() -> parents.filter(id -> table.equals(Optional.of(relations.name(id)))).findFirst());
  }

  private Optional<Map<String, Object>> ofSql() {
    String count = manifest.text(test, "/config/fail_calc").replaceAll("\\s", "");
    boolean countsRows = count.isEmpty() || count.equalsIgnoreCase("count(*)");
    return FilterQuery.of(relations.compiled(test))
        // A sub-query with HAVING finds groups, such as twins, whose cells may all be right.
        .filter(rows -> !SqlText.names(rows.condition()).contains("having"))
        .filter(any -> countsRows && nodeOfSql(manifest, relations, test).equals(Optional.of(node)))
        .map(rows -> violating(relations.renamed(rows.condition(), test)));
  }

  private Map<String, Object> violating(String bad) {
    Map<String, Object> check = check("consistency", "condition", "NOT (" + bad + ")");
    Stream.of("/column_name", "/test_metadata/kwargs/column_name")
        .flatMap(field -> GenericTest.plainName(manifest.text(test, field)).stream())
        .findFirst()
        .ifPresent(column -> check.put("column", column));
    return check;
  }

  private Map<String, Object> withinWhere(Map<String, Object> check) {
    String where = manifest.text(test, "/config/where");
    if (where.contains("{{")) {
      throw refusing("its `where` is a template that dbt has not filled in");
    }
    if (!where.isEmpty()) {
      DataTest.narrow(check, where);
    }
    return check;
  }

  /** NULL passes Sunstone's checks, where some macros fail it, or take two for a duplicate. */
  private static Optional<Map<String, Object>> onNulls(Map<String, Object> check) {
    Map<String, Object> more;
    if (check.get("by") instanceof List<?> by) {
      List<String> parts =
          Sql.map(by, part -> part.toString().matches("\\w+") ? part.toString() : "(" + part + ")");
      List<String> texts =
          Sql.map(parts, part -> "coalesce('=' || CAST(" + part + " AS VARCHAR), '')");
      more = check("unique", "by", texts);
      DataTest.narrow(more, Sql.or(Sql.map(parts, part -> part + " IS NULL")));
    } else if (check.containsKey("column") && !"fullness".equals(check.get("type"))) {
      more = check("fullness", "column", check.get("column"));
    } else {
      return Optional.empty();
    }
    Optional.ofNullable(check.get("where"))
        .ifPresent(where -> DataTest.narrow(more, where.toString()));
    return Optional.of(more);
  }
}
