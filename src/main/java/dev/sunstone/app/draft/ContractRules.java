package dev.sunstone.app.draft;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Yaml;
import dev.sunstone.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes checks of what a contract demands of one table's cells. */
record ContractRules(Yaml object, Optional<Table> table, DraftInput input, Draft draft) {
  private static final Pattern COUNT_OF_BAD_ROWS =
      Pattern.compile(
          "(?is)\\s*select\\s+count\\s*\\(\\s*[*1]\\s*\\)(?:\\s+as\\s+\\w+)?\\s+from\\s+(\\S+)(?:\\s+(?:as\\s+)?(\\w+))?\\s+where\\s+(.+?)[\\s;]*");
  private static final Pattern NOT_IN_RE2 = Pattern.compile("\\(\\?<?[=!]|\\\\[1-9k]");

  void add(List<Yaml> properties) {
    List<Yaml> key =
        object.list("properties").stream()
            .filter(property -> isTrue(property, "primaryKey"))
            .sorted(Comparator.comparing(ContractRules::positionInKey))
            .toList();
    List<String> present = Sql.map(properties, ContractTables::name);
    if (!key.isEmpty() && present.containsAll(Sql.map(key, ContractTables::name))) {
      unique(
          "primary key of " + ContractTables.name(object),
          Sql.map(key, ContractTables::physicalName));
    }
    for (Yaml property : properties) {
      String column = ContractTables.physicalName(property);
      String subject = ContractTables.name(object) + "." + ContractTables.name(property);
      if (isTrue(property, "required")) {
        input.add(DraftCheck.fullness("required on " + subject, column));
      }
      if (isTrue(property, "unique")) {
        unique("unique on " + subject, List.of(column));
      }
      property.get("logicalTypeOptions").ifPresent(options -> options(options, column, subject));
      if (property.get("properties").or(() -> property.get("items")).isPresent()) {
        draft.leaveOut("the parts of " + subject, "a check is on a whole cell");
      }
      property.list("quality").forEach(rule -> rule(rule, column, subject));
    }
    object.list("quality").forEach(rule -> rule(rule, "", ContractTables.name(object)));
  }

  private void options(Yaml options, String column, String subject) {
    for (Text name : options.entries().keySet()) {
      String option = name.value();
      String origin = option + " on " + subject;
      switch (option) {
        case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum" ->
            options.value(option).ifPresent(value -> bound(origin, column, options, option, value));
        case "minLength", "maxLength" -> {
          String test =
              "length(" + Sql.name(column) + (option.equals("minLength") ? ") >= " : ") <= ");
          options.value(option).ifPresent(length -> holds(origin, column, test + literal(length)));
        }
        case "pattern" -> options.value(option).ifPresent(text -> pattern(origin, column, text));
        case "multipleOf" -> multiple(origin, column, options.value(option).orElse(""));
        default -> draft.leaveOut(origin, "Sunstone has no check for it");
      }
    }
  }

  /** In 3.0 an exclusive bound is a flag on the plain one, and in 3.1 a value of its own. */
  private void bound(String origin, String column, Yaml options, String option, String value) {
    if (value.matches("(?i)true|false")) {
      return;
    }
    boolean isLower = option.endsWith("inimum");
    if (option.startsWith("exclusive") || isTrue(options, "exclusive" + option)) {
      holds(origin, column, Sql.name(column) + (isLower ? " > " : " < ") + literal(value));
    } else {
      input.add(DraftCheck.domain(origin, column, isLower ? "min" : "max", value));
    }
  }

  private void multiple(String origin, String column, String step) {
    if (step.matches("[1-9]\\d*")) {
      holds(origin, column, Sql.name(column) + " % " + step + " = 0");
    } else {
      draft.leaveOut(origin, "a fraction's multiples are not exact in floating point");
    }
  }

  private void rule(Yaml rule, String column, String subject) {
    String type = rule.value("type").orElse("library").toLowerCase(Locale.ROOT);
    String metric =
        type.equals("library")
            ? rule.value("metric").or(() -> rule.value("rule")).orElse("text")
            : type;
    String origin = metric + " rule on " + subject + " (line " + rule.place().line() + ")";
    Yaml arguments = rule.get("arguments").orElse(rule);
    if (metric.matches("text|custom|rowCount")) {
      draft.leaveOut(
          origin,
          switch (metric) {
            case "text" -> "it is prose";
            case "custom" -> "it is for " + rule.value("engine").orElse("another engine");
            default -> "a count of rows flags no cell";
          });
      return;
    }
    Optional<String> objection = ContractThreshold.objection(rule, metric);
    if (objection.isPresent()) {
      draft.leaveOut(origin, objection.get());
    } else if (metric.matches("duplicate(Values|Count)")) {
      unique(
          origin,
          column.isEmpty()
              ? Sql.map(
                  arguments.list("properties"),
                  name -> ContractTables.column(object, name.text().value()))
              : List.of(column));
    } else if (metric.equals("sql")) {
      query(origin, column, rule.value("query").orElse(""));
    } else if (column.isEmpty()
        || !metric.matches("(null|missing|invalid|valid)Values|null(Check|Count)")) {
      draft.leaveOut(
          origin, column.isEmpty() ? "it names no column" : "Sunstone has no check for it");
    } else if (metric.endsWith("validValues")) {
      allowed(origin, column, arguments);
    } else {
      missing(origin, column, arguments);
    }
  }

  private void allowed(String origin, String column, Yaml arguments) {
    if (arguments.get("validValues").or(() -> arguments.get("pattern")).isEmpty()) {
      draft.leaveOut(origin, "it has neither `validValues` nor a `pattern`");
    }
    arguments
        .get("validValues")
        .ifPresent(
            values ->
                input.add(DraftCheck.domain(origin, column, "values", values(values.items()))));
    arguments.value("pattern").ifPresent(pattern -> pattern(origin, column, pattern));
  }

  private void missing(String origin, String column, Yaml arguments) {
    List<Yaml> listed = arguments.list("missingValues");
    // A file's empty cell is read as NULL.
    if (listed.isEmpty()
        || listed.stream().anyMatch(value -> value.isNull() || value.text().value().isEmpty())) {
      input.add(DraftCheck.fullness(origin, column));
    }
    if (!values(listed).isEmpty()) {
      holds(
          origin,
          column,
          Sql.name(column) + " NOT IN (" + Sql.list(values(listed), Sql::string) + ")");
    }
  }

  private void query(String origin, String column, String query) {
    Matcher count =
        COUNT_OF_BAD_ROWS.matcher(
            query.replaceAll(
                "\\$?\\{(property|column|field)}", Matcher.quoteReplacement(Sql.name(column))));
    boolean isOfThisTable =
        count.matches()
            && (count.group(1).matches("\\$?\\{(object|table|model)}")
                || Stream.of(ContractTables.name(object), ContractTables.physicalName(object))
                    .anyMatch(
                        name ->
                            SqlText.names(count.group(1)).contains(name.toLowerCase(Locale.ROOT))))
            && isInItsSchema(count.group(1));
    if (!isOfThisTable
        || column.isEmpty()
        || !Volatility.isRowWise(count.group(3))
        || count.group(3).matches("(?is).*(\\{|\\b(group|having|limit)\\b).*")) {
      draft.leaveOut(
          origin,
          "only a column's SELECT COUNT(*) FROM its table WHERE a row is bad, with no sub-query,"
              + " can be a check");
    } else {
      String alias = count.group(2);
      String isBad =
          alias == null
              ? count.group(3)
              : count.group(3).replaceAll("(?<![\\w'])" + alias + "\\.", "");
      holds(origin, column, "NOT (" + SqlText.onOneLine(isBad) + ")");
    }
  }

  /** A table of the same name in another schema is another table. */
  private boolean isInItsSchema(String named) {
    List<String> parts = Splitter.on('.').trimResults(CharMatcher.anyOf("\"`")).splitToList(named);
    List<String> own = Splitter.on('.').splitToList(ContractTables.physicalName(object));
    Optional<String> schema =
        own.size() > 1 ? Optional.of(own.get(own.size() - 2)) : table.map(Table::schema);
    return parts.size() == 1
        || schema.map(parts.get(parts.size() - 2)::equalsIgnoreCase).orElse(true);
  }

  /** A contract's pattern may match anywhere in the cell, and a check's must match all of it. */
  private void pattern(String origin, String column, String pattern) {
    if (NOT_IN_RE2.matcher(pattern).find()) {
      draft.leaveOut(origin, "its pattern looks around or refers back, which RE2 cannot");
      return;
    }
    boolean isWhole = pattern.matches("\\^[^|]*[^|\\\\]\\$");
    String whole = isWhole ? pattern : "[\\s\\S]*(?:" + pattern + ")[\\s\\S]*";
    input.add(DraftCheck.domain(origin, column, "pattern", whole));
  }

  private void unique(String origin, List<String> columns) {
    if (columns.isEmpty()) {
      draft.leaveOut(origin, "it names no column");
    } else if (input.acceptsKey(columns)) {
      input.add(DraftCheck.of(origin, "unique"));
    } else {
      String name = ContractTables.name(object) + "." + String.join("+", columns) + ".unique";
      input.add(DraftCheck.of(origin, "unique", "by", columns, "name", name));
    }
  }

  private void holds(String origin, String column, String condition) {
    input.add(DraftCheck.of(origin, "consistency", "column", column, "condition", condition));
  }

  private static List<String> values(List<Yaml> items) {
    return items.stream().filter(item -> !item.isNull()).map(item -> item.text().value()).toList();
  }

  private static String literal(String value) {
    return value.matches("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?") ? value : Sql.string(value);
  }

  private static int positionInKey(Yaml property) {
    return property.value("primaryKeyPosition").map(Ints::tryParse).orElse(0);
  }

  private static boolean isTrue(Yaml element, String field) {
    return element.value(field).orElse("").matches("(?i)true|yes");
  }
}
