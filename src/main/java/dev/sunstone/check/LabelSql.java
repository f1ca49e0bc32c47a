package dev.sunstone.check;

import static java.util.stream.Collectors.joining;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * Builds the relation of a table's labelled rows. It has the table's columns by position, {@link
 * #failed} and {@link #lookedAt} for each check, {@link LabelledTable#flag} for each checked
 * column, and {@link LabelledTable#EXTRA}.
 */
final class LabelSql {
  private LabelSql() {}

  /** The column that is TRUE where the row fails a check, and else FALSE or NULL. */
  static String failed(int check) {
    return "\"$failed" + check + "\"";
  }

  static String stray(int column) {
    return "stray" + column;
  }

  static String lookedAt(int check) {
    return "\"$looked" + check + "\"";
  }

  /** Has the engine accept each {@code keep}, so that a fault in one is reported at its check. */
  static void validate(Engine engine, Table table, String withVerdicts, List<BoundCheck> checks) {
    for (BoundCheck check : checks) {
      if (check.kind() == BoundCheck.Kind.UNIQUE) {
        Problem.at(
            check.place(),
            () ->
                engine.describe(
                    "SELECT "
                        + check.fails()
                        + " FROM "
                        + withVerdicts
                        + " AS "
                        + Sql.name(table.name())));
      }
    }
  }

  /** Puts in the place of each verdict the condition that it stands for. */
  static UnaryOperator<String> withConditions(Source source, Table table, List<Text> conditions) {
    List<String> verdicts = Sql.map(Util.range(conditions.size()), Verdicts::name);
    return sql ->
        SqlText.withNames(
            sql,
            name ->
                Optional.of(verdicts.indexOf(Sql.name(name)))
                    .filter(at -> at >= 0)
                    .map(at -> Sql.enclose(source.spelled(table, conditions.get(at).value()))));
  }

  /** The rows with only some columns, and the checks at some positions, among which are theirs. */
  static String rows(
      Source source,
      Table table,
      String withVerdicts,
      List<BoundCheck> checks,
      List<Integer> tested,
      Collection<Integer> columns) {
    String from =
        withVerdicts
            + " AS "
            + Sql.name(table.name())
            + tested.stream().map(i -> checks.get(i).join()).distinct().collect(joining());
    List<String> first = new ArrayList<>(List.of("*"));
    for (int i : tested) {
      BoundCheck check = checks.get(i);
      first.add(check.looksAt() + " AS " + lookedAt(i));
      if (check.kind() != BoundCheck.Kind.DEPENDENCY) {
        first.add("(%s AND %s) AS %s".formatted(check.looksAt(), check.fails(), failed(i)));
      }
    }
    String rows =
        tested.isEmpty() ? from : Sql.derived("SELECT " + Sql.list(first) + " FROM " + from);
    for (int i : tested) {
      if (checks.get(i).kind() == BoundCheck.Kind.DEPENDENCY) {
        rows = withOutvoted(source, table, rows, checks, i);
      }
    }
    List<String> items =
        new ArrayList<>(
            Sql.map(
                columns, c -> Sql.name(table.columns().get(c).name()) + " AS " + Sql.column(c)));
    tested.forEach(i -> items.addAll(List.of(failed(i), lookedAt(i))));
    table
        .strayTexts()
        .forEach(
            (column, text) -> {
              if (columns.contains(column)) {
                items.add(text + " AS " + stray(column));
              }
            });
    tested.stream()
        .flatMap(i -> checks.get(i).columns().stream())
        .distinct()
        .filter(columns::contains)
        .forEach(
            column ->
                items.add(
                    anyFailed(checks, check -> check.columns().contains(column))
                        + " IS TRUE AS "
                        + LabelledTable.flagName(column)));
    items.add(anyFailed(checks, BoundCheck::flagsExtraRows) + " IS TRUE AS " + LabelledTable.EXTRA);
    return "SELECT " + Sql.list(items) + " FROM " + rows;
  }

  private static String withOutvoted(
      Source source, Table table, String rows, List<BoundCheck> checks, int index) {
    BoundCheck check = checks.get(index);
    int column = check.columns().get(0);
    String cell =
        source.asCompared(table, column).orElse(Sql.name(table.columns().get(column).name()));
    String flaggedOtherwise =
        anyFailed(
            checks,
            other ->
                other.kind() != BoundCheck.Kind.DEPENDENCY && other.columns().contains(column));
    String votes =
        "(%s AND %s IS NOT NULL AND %s IS NOT TRUE)"
            .formatted(lookedAt(index), cell, flaggedOtherwise);
    String tally = "\"$votes" + index + "\"";
    return "(SELECT *, %s AND %s < max(%2$s) OVER (PARTITION BY %s) AS %s FROM (SELECT *, count(CASE WHEN %1$s THEN 1 END) OVER (PARTITION BY %3$s, %s) AS %2$s FROM %s) AS votes) AS outvoted"
        .formatted(votes, tally, check.fails(), failed(index), cell, rows);
  }

  static String anyFailed(List<BoundCheck> checks, Predicate<BoundCheck> which) {
    return Sql.or(
        IntStream.range(0, checks.size())
            .filter(i -> which.test(checks.get(i)))
            .mapToObj(LabelSql::failed)
            .toList());
  }
}
