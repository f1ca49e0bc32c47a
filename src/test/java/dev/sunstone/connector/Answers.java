package dev.sunstone.connector;

import static dev.sunstone.connector.OpCases.ID;
import static dev.sunstone.sql.Dsl.*;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.linq4j.Ord;

/** Asks an engine many things in one statement, and reads them alike for all engines. */
record Answers(Engine engine, Map<Op, String> absent) {
  private static final Expr R = col("r");

  /** An operation that is absent may be refused, but must not give a wrong value. */
  List<String> faults(List<OpCases.Case> cases, Select over) {
    Map<Boolean, List<OpCases.Case>> byAbsence =
        cases.stream()
            .collect(Collectors.partitioningBy(each -> each.ops().anyMatch(absent::containsKey)));
    List<String> faults = new ArrayList<>(faults(byAbsence.get(false), over, false));
    byAbsence.get(true).forEach(each -> faults.addAll(faults(List.of(each), over, true)));
    return faults;
  }

  /** One statement, which is halved only to find the cases that the engine refuses. */
  private List<String> faults(List<OpCases.Case> cases, Select over, boolean mayFail) {
    Function<Integer, String> shown = i -> engine.dialect().print(cases.get(i).value());
    try {
      List<List<String>> rows =
          engine.list(
              over.withItems(each(cases, OpCases.Case::value).byPosition()), Answers::cells);
      List<String> faults = new ArrayList<>();
      for (Ord<OpCases.Case> each : Ord.zip(cases)) {
        String found = rows.stream().map(row -> row.get(each.i)).collect(joining("|"));
        if (!found.equals(each.e.expected())) {
          faults.add(
              "%n%s gives %s, not %s".formatted(shown.apply(each.i), found, each.e.expected()));
        }
      }
      return faults;
    } catch (Problem refused) {
      if (cases.size() == 1) {
        return mayFail
            ? List.of()
            : List.of("%n%s fails: %s".formatted(shown.apply(0), refused.getMessage()));
      }
      return Lists.partition(cases, (cases.size() + 1) / 2).stream()
          .flatMap(half -> faults(half, over, mayFail).stream())
          .toList();
    }
  }

  /** Runs relations of one number as one statement. The expected values are sorted as text. */
  void expectRows(Map<Relation, String> cases) {
    List<Ord<Relation>> relations = Ord.zip(List.copyOf(cases.keySet()));
    List<List<String>> rows =
        engine.list(
            unionAll(
                Sql.map(
                    relations,
                    each ->
                        select(lit(each.i).as(ID), R.asBigint().as(R))
                            .from(each.e.as("u", List.of("r"))))),
            Answers::cells);
    for (Ord<Relation> each : relations) {
      assertThat(
              rows.stream()
                  .filter(row -> row.get(0).equals("" + each.i))
                  .map(row -> row.get(1))
                  .sorted()
                  .collect(joining(" ")))
          .as("%s", engine.dialect().print(each.e))
          .isEqualTo(cases.get(each.e));
    }
  }

  List<String> rows(Relation query) {
    return engine.list(query, Answers::row);
  }

  static String row(ResultSet row) throws SQLException {
    return String.join("|", cells(row));
  }

  /** Engines differ in the types of numbers, and in the last digits of a double. */
  private static List<String> cells(ResultSet row) throws SQLException {
    List<String> cells = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      Object cell = row.getObject(i);
      cells.add(
          cell instanceof Number
              ? new BigDecimal(cell.toString())
                  .setScale(9, RoundingMode.HALF_UP)
                  .stripTrailingZeros()
                  .toPlainString()
              : Objects.toString(cell, "-"));
    }
    return cells;
  }
}
