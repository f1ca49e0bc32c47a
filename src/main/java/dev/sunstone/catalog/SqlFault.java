package dev.sunstone.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Explains SQL that the database refused: where it is wrong, and what was probably meant. */
public final class SqlFault {
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          "(?:Referenced column|have a column named|[Cc]olumn) \"([^\"]+)\"(?= not found|"
              + " Candidate|$| does not exist)");
  private static final Pattern NO_TABLE =
      Pattern.compile("(?:Table with name|relation) \"?([^\"!]+?)\"? does not exist");

  private SqlFault() {}

  /** Has the engine describe a query with a condition on a table, and explains a refusal. */
  public static void requireAccepted(
      Engine engine, Relation query, Text condition, Table table, Catalog catalog) {
    try {
      engine.describe(query);
    } catch (Problem refusal) {
      throw explain(
          refusal, condition.withValue(condition.value() + "\n" + table.qualifiedName()), catalog);
    }
  }

  public static Problem explain(Problem refusal, Text sql, Catalog catalog) {
    Place place = sql.placeOfLine(EngineFault.line(refusal));
    Matcher column = NO_COLUMN.matcher(refusal.getMessage());
    if (column.find()) {
      List<String> columns =
          catalog.mentionedIn(sql.value()).stream().flatMap(t -> t.plainNames().stream()).toList();
      if (Names.matches(column.group(1), columns).isEmpty()) {
        String advice =
            columns.isEmpty() ? "Check its name." : Names.suggestion(column.group(1), columns);
        return Problem.input(place, "there is no column `" + column.group(1) + "`. " + advice);
      }
    }
    Matcher table = NO_TABLE.matcher(refusal.getMessage());
    if (table.find()) {
      String name = table.group(1);
      List<String> known = catalog.shortestNames();
      String meant =
          Iterables.find(
              known, own -> StringUtils.substringAfter(own, ".").equalsIgnoreCase(name), name);
      return Problem.input(
          place,
          "the source has no table `"
              + name
              + "`. "
              + Names.suggestion(requireNonNull(meant), known));
    }
    if (refusal.getMessage().matches(".*(WHERE clause cannot contain|not allowed in WHERE).*")
        && !SqlText.names(sql.value()).contains("where")) {
      return Problem.input(
          place,
          "a condition tests one row, and cannot hold an aggregate or a window function. Put that"
              + " in a sub-query.");
    }
    if (refusal.getMessage().matches("Binder Error.*\\bVARCHAR\\b.*")
        && catalog.mentionedIn(sql.value()).stream().anyMatch(Table::isFile)) {
      return Problem.input(
          place,
          StringUtils.stripEnd(refusal.getMessage(), ".")
              + ". A CSV column is text (VARCHAR) if it has no value, as in a file with no rows, or"
              + " cells of several kinds. Give such a column its type under its input's `types`.");
    }
    if (refusal.getMessage().matches("(?s)(Catalog Error: .*Function|Binder Error: Macro).*")
        && catalog.mentionedIn(sql.value()).stream().anyMatch(Table::isRemote)) {
      return Problem.input(
          place,
          refusal.getMessage()
              + " The tables are copied, so this SQL must be valid in DuckDB too. Respell it, or"
              + " give `scratch` if the source takes that.");
    }
    return refusal.at(place);
  }
}
