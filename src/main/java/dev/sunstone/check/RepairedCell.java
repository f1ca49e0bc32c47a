package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.problem.Place;
import dev.sunstone.source.Lookup;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Puts a table's checks to values for one column's cells. Its rows have the {@link #context} by
 * position. There, another cell's flag means that it is still to be repaired. A check or a stated
 * value that reads such a cell waits for it, and is passed over.
 */
public final class RepairedCell {
  /** A value that may be the cell's true one. */
  public static final Expr V = col("v");

  /** The order among a cell's values, of which the lowest that passes counts. */
  public static final Expr RANK = col("rank");

  private final LabelledTable table;
  private final int column;
  private final List<RowValue> tests;
  private final List<RowRules.Statement> statements;
  private final boolean hasAllTests;

  private RepairedCell(
      LabelledTable table,
      int column,
      List<RowValue> tests,
      List<RowRules.Statement> statements,
      boolean hasAllTests) {
    this.table = table;
    this.column = column;
    this.tests = tests;
    this.statements = statements;
    this.hasAllTests = hasAllTests;
  }

  /** Under the paper's prior, the conditions state nothing. */
  static RepairedCell of(LabelledTable table, RowRules rules, int column, boolean readsConditions) {
    List<TableCheck> checks = rules.reading(column);
    List<RowValue> tests = checks.stream().flatMap(check -> rules.test(check).stream()).toList();
    return new RepairedCell(
        table,
        column,
        tests,
        rules.statements(column, readsConditions),
        tests.size() == checks.size());
  }

  /** Only the tests that the value of another row could fail in this one, and no statements. */
  public RepairedCell forDonors() {
    List<RowValue> some =
        tests.stream()
            .filter(test -> test.reads().size() > 1)
            .filter(
                test ->
                    RowTests.names(test.value()).stream()
                        .noneMatch(name -> name.startsWith("$written")))
            .toList();
    return new RepairedCell(table, column, some, List.of(), hasAllTests);
  }

  /** One that every value passes. */
  public RepairedCell untested() {
    return new RepairedCell(table, column, List.of(), List.of(), true);
  }

  /** The same with no statements, for values of any origin. */
  public RepairedCell forCandidates() {
    return new RepairedCell(table, column, tests, List.of(), hasAllTests);
  }

  /** The same with each of its statements alone. */
  public List<RepairedCell> byStatement() {
    return Sql.map(
        statements, own -> new RepairedCell(table, column, tests, List.of(own), hasAllTests));
  }

  /** Whether some value is stated for it that does not read another column. */
  public boolean isStatedWithout(int other) {
    return statements.stream().anyMatch(own -> !own.value().reads().contains(other));
  }

  /** Whether no check was left out because the engine cannot put it. */
  public boolean hasAllTests() {
    return hasAllTests;
  }

  public boolean hasTests() {
    return !tests.isEmpty();
  }

  /** Where the first stated value is written, if there is any. */
  public Optional<Place> statedAt() {
    return statements.stream().map(RowRules.Statement::place).findFirst();
  }

  /** The other columns that it reads. */
  public List<Integer> others() {
    return others(
        Stream.concat(tests.stream(), statements.stream().map(RowRules.Statement::value)));
  }

  /** The other columns that its stated values read. */
  public List<Integer> statedFrom() {
    return others(statements.stream().map(RowRules.Statement::value));
  }

  private List<Integer> others(Stream<RowValue> values) {
    return values
        .flatMap(value -> value.reads().stream())
        .filter(other -> other != column)
        .distinct()
        .sorted()
        .toList();
  }

  /** The columns of a labelled row that it reads beside the cell. */
  public Exprs context() {
    Set<Expr> read =
        Stream.concat(
                tests.stream().map(RowValue::value),
                statements.stream().map(RowRules.Statement::applies))
            .flatMap(Expr::parts)
            .collect(Collectors.toSet());
    List<Expr> outcomes =
        table.outcomes().stream().filter(own -> read.contains(hidden(own))).toList();
    return cols(others()).plus(flags(others()), list(outcomes));
  }

  /**
   * The {@link #context} as a select list over today's flagged rows. A check that leaves open which
   * cell is wrong has only one repaired, so the others do not count as flagged.
   */
  public Exprs contextToday() {
    Map<Expr, Expr> firm = new HashMap<>();
    others().stream()
        .filter(table::isChecked)
        .forEach(
            other ->
                firm.put(table.flag(other), table.isSurelyFlagged(other).as(table.flag(other))));
    return context().map(own -> firm.getOrDefault(own, own));
  }

  /** Some columns of those candidates, each with its value {@link #V}, that pass. */
  public Relation passing(Relation candidates, Exprs carried) {
    return onRows(candidates, carried, V, tests).where(fails().isNotTrue());
  }

  /**
   * The same for each value of {@code key}, except for a NULL that is left alone and passes only as
   * UNKNOWN. It would get round every condition, and make a figure look certain.
   */
  public Relation passingDraws(Relation candidates, Exprs key, Exprs carried) {
    if (tests.isEmpty()) {
      return passing(candidates, carried);
    }
    Expr fails = col("fails");
    Relation tested = onRows(candidates, carried, V, tests).plus(fails().as(fails));
    Expr hasRight =
        count(when(or(V.isNotNull(), fails.isNotNull()), lit(1))).over(partitionBy(key)).gt(0);
    return select(carried)
        .from(select(carried, hasRight.as("has_right")).from(tested).where(fails.isNotTrue()))
        .where(col("has_right"));
  }

  private Expr fails() {
    return or(
        each(
            tests,
            test ->
                and(
                    isReady(test),
                    RowTests.isRowWise(test.value())
                        ? Op.OR_NULL.of(test.value())
                        : test.value())));
  }

  /**
   * The carried columns and the context, for each value {@link #V} that a check states, with its
   * {@link #RANK} below zero. The rows must have the cell too. The values are not tested yet.
   */
  public Relation stated(Relation rows, Exprs carried) {
    Exprs kept = carried.plus(context());
    List<Integer> all = Util.range(statements.size());
    Relation values =
        onRows(rows, kept, col(column), Sql.map(statements, RowRules.Statement::value))
            .plus(each(all, i -> valueOf(statements.get(i)).as("s" + i)));
    ColumnType type = table.columns().get(column).type();
    List<Relation> typed = new ArrayList<>();
    for (int i : all) {
      // A sub-query cannot stand where a failure is caught, so the cast comes a step later.
      Expr value = col("s" + i).cast(type);
      // The sum of two floats less one of them may miss the other in its last digit.
      Expr rounded =
          when(abs(value).lt(real(1e28)), value.cast(new ColumnType("DECIMAL(38,9)")).cast(type));
      for (Expr form : list(value, onlyIf(type.isFloat(), rounded))) {
        Expr rank = real(typed.size() - 2 * all.size());
        typed.add(select(kept, Op.OR_NULL.of(form).as(V), rank.as(RANK)).from(values));
      }
    }
    return selectAll(unionAll(typed)).where(V.isNotNull());
  }

  /** For each value of {@code key}, the passing candidate of the lowest {@link #RANK}. */
  public Relation best(Relation candidates, Exprs key) {
    return first(passing(candidates, key.plus(V, RANK)), key);
  }

  /** The same among the {@link #passingDraws}. */
  public Relation bestDraw(Relation candidates, Exprs key) {
    return first(passingDraws(candidates, key, key.plus(V, RANK)), key);
  }

  private static Relation first(Relation passing, Exprs key) {
    Exprs kept = key.plus(V, RANK);
    Expr place = rowNumber(partitionBy(key), orderBy(RANK));
    return select(kept)
        .from(select(kept, place.as("place")).from(passing))
        .where(col("place").eq(1));
  }

  private Expr valueOf(RowRules.Statement statement) {
    return when(and(statement.applies(), isReady(statement.value())), statement.value().value());
  }

  private Expr isReady(RowValue value) {
    return not(or(flags(others(Stream.of(value))).map(RepairedCell::hidden)));
  }

  private Exprs flags(List<Integer> columns) {
    return each(columns.stream().filter(table::isChecked).toList(), table::flag);
  }

  /** Selects the carried columns, and sees the rows under the table's own names. */
  private Select onRows(Relation rows, Exprs carried, Expr cell, List<RowValue> values) {
    Exprs all = list(carried.plus(context()).stream().distinct().toList());
    Relation named =
        select(
                all.map(own -> own.as(hidden(own))),
                cell.as(table.table().cell(column)),
                each(others(), other -> col(other).as(table.table().cell(other))),
                each(table.tests().writtenNames(column), name -> cell.asText().as(name)))
            .from(rows);
    return Lookup.addAll(
        values.stream().flatMap(value -> value.joins().stream()).toList(),
        select(carried.map(own -> hidden(own).as(own))).from(named.as(table.table().name())));
  }

  /** The table's own columns may have any name, so beside them Sunstone's hide behind a $. */
  static Expr hidden(Expr column) {
    return col("$_" + ((Expr.Ref) column).name());
  }
}
