package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Joined;
import dev.sunstone.source.Lookup;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** A table's checks over its own column names, to be put to rows that it does not hold. */
public final class RowTests {
  /** The column that numbers such rows. */
  public static final Expr NUMBER = col("$number");

  private final LabelledTable table;
  private final Source source;
  private final List<Text> conditions;
  private final Exprs verdicts;
  private final Map<Integer, List<Integer>> tested = new HashMap<>();
  private final Supplier<List<Integer>> choosing =
      Suppliers.memoize(
          () -> ofInput().filter(this::accepts).map(where -> columnsIn(where)).orElse(List.of()));

  RowTests(LabelledTable table, Source source, List<Text> conditions) {
    this.table = table;
    this.source = source;
    this.conditions = conditions;
    this.verdicts = each(Util.range(conditions.size()), Verdicts::name);
  }

  /** The columns that some values read, and all names in the user's text, in lower case. */
  public static Set<String> names(Items... values) {
    return list(values).stream()
        .flatMap(Expr::parts)
        .flatMap(
            part ->
                part instanceof Expr.Ref column
                    ? Stream.of(column.name().toLowerCase(Locale.ROOT))
                    : SqlText.names(usersText(part)).stream())
        .collect(Collectors.toSet());
  }

  /** Whether a test depends on its own row alone, so that it is cheap and safe to repeat. */
  public static boolean isRowWise(Expr test) {
    return test.parts()
        .allMatch(
            part -> !(part instanceof Expr.SubQuery) && Volatility.isRowWise(usersText(part)));
  }

  /** Whether a row fails a check that needs no vote. */
  RowValue asValue(int index) {
    BoundCheck check = table.checks().get(index);
    List<Lookup> joins = new ArrayList<>(check.join().stream().toList());
    Map<Expr, Expr> joined = new HashMap<>();
    and(check.looksAt(), check.fails())
        .parts()
        .filter(verdicts::contains)
        .forEach(
            verdict -> {
              RowValue own = asValue(conditions.get(verdicts.indexOf(verdict)));
              joined.put(verdict, own.value());
              joins.addAll(own.joins());
            });
    Expr fails =
        and(check.looksAt(), check.fails()).replace(column -> joined.getOrDefault(column, column));
    if (check.kind() == BoundCheck.Kind.REFERENCE) {
      fails = Reference.reached(source, fails);
    }
    return new RowValue(fails, Set.copyOf(columnsOf(index)), joins);
  }

  /** A value that the user wrote. */
  RowValue asValue(Text sql) {
    ready(sql.value());
    Joined joined = source.joined(table.table(), source.spelled(table.table(), sql.value()));
    return new RowValue(joined.value(), Set.copyOf(columnsIn(spelled(sql))), joined.lookups());
  }

  /** A source that is copied has tested the conditions itself, so their tables may not be here. */
  private void ready(String sql) {
    if (!Volatility.isRowWise(sql) && !(source.engine() instanceof RemoteEngine)) {
      source.copyAllOf(source.reach(sql));
    }
  }

  /** Whether the engine takes a condition. One that the source tests may mean nothing to it. */
  public boolean accepts(Expr condition) {
    Relation query = select(lit(1)).from(aliased(table.unlabelledRows())).where(condition);
    return unlessRefused(() -> table.engine().describe(query)).isPresent();
  }

  /** The input's `where`. */
  public Optional<Expr> ofInput() {
    return source.where(table.table()).map(this::spelled);
  }

  /** The columns that the input's `where` reads, if the engine can put that to other rows. */
  public List<Integer> choosingColumns() {
    return choosing.get();
  }

  /** A check's `where`. */
  public Optional<Expr> scopeOf(TableCheck check) {
    return Optional.of(check.bound().looksAt())
        .filter(scope -> !scope.equals(TRUE))
        .map(this::withConditions);
  }

  public List<Integer> columnsIn(Items... values) {
    return columnsIn(table.table(), values);
  }

  static List<Integer> columnsIn(Table table, Items... values) {
    Set<String> names = names(values);
    return Util.range(table.columns().size()).stream()
        .filter(i -> names.contains(table.columns().get(i).name().toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** Those of a {@code dependency} check. */
  public List<Integer> determinantsOf(int index) {
    return determinants(table.checks().get(index));
  }

  /** The columns that the declared checks read. */
  public Set<Integer> columnsRead() {
    return LabelSql.positions(
            table.checks(),
            check ->
                check.kind() != BoundCheck.Kind.IMPLIED && check.kind() != BoundCheck.Kind.UNIQUE)
        .stream()
        .flatMap(index -> columnsOf(index).stream())
        .collect(Collectors.toSet());
  }

  /** Those of the column's first {@code dependency} check, if it has one. */
  public List<Integer> determinants(int column) {
    List<BoundCheck> checks = checksOn(column, BoundCheck.Kind.DEPENDENCY);
    return checks.isEmpty() ? List.of() : determinants(checks.get(0));
  }

  /** A pattern reads the hidden column that has a file's own text. */
  public Set<String> writtenNames(int column) {
    return Sets.filter(names(table.table().asText(column)), name -> name.startsWith("$written"));
  }

  /**
   * The numbers of the rows that would fail a check if the table held them, or nothing if the
   * engine cannot tell.
   *
   * @param rows a relation of {@link #NUMBER} and all the table's columns, named by position
   */
  public Optional<Set<Integer>> failing(int index, Relation rows) {
    BoundCheck check = table.checks().get(index);
    Select all = numbersOf(rows);
    return switch (check.kind()) {
      case IMPLIED, UNIQUE -> Optional.of(Set.of());
      case DEPENDENCY -> numbers(() -> outvoted(index, rows));
      case ROW ->
          numbers(() -> Lookup.addAll(check.join().stream().toList(), all).where(written(check)));
      case REFERENCE -> numbers(() -> all.where(Reference.reached(source, written(check))));
    };
  }

  /** The numbers of the rows that meet a condition on the table's own names. */
  public Optional<Set<Integer>> meeting(Expr condition, Relation rows) {
    return numbers(() -> numbersOf(rows).where(condition));
  }

  /** What a {@code unique} check compares. Any other check has none. */
  public Exprs uniqueParts(int index) {
    return table.checks().get(index).finding() instanceof BoundCheck.Duplicates duplicates
        ? duplicates.parts()
        : Exprs.NONE;
  }

  /** The columns that a check's outcome rests on. */
  public List<Integer> columnsOf(int index) {
    return tested.computeIfAbsent(index, this::findColumnsOf);
  }

  private List<Integer> findColumnsOf(int index) {
    BoundCheck check = table.checks().get(index);
    return Sql.concat(
        check.subject(),
        columnsIn(check.kind() == BoundCheck.Kind.UNIQUE ? uniqueParts(index) : written(check)));
  }

  private List<BoundCheck> checksOn(int column, BoundCheck.Kind kind) {
    return table.checks().stream()
        .filter(check -> check.kind() == kind && check.columns().contains(column))
        .toList();
  }

  private List<Integer> determinants(BoundCheck dependency) {
    return columnsIn(((BoundCheck.Outvoted) dependency.finding()).determinants());
  }

  private Optional<Set<Integer>> numbers(Supplier<Relation> query) {
    return unlessRefused(() -> Set.copyOf(table.engine().list(query.get(), row -> row.getInt(1))));
  }

  private static <T> Optional<T> unlessRefused(Supplier<T> answer) {
    try {
      return Optional.of(answer.get());
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }

  /** Selects the numbers from the rows, which it sees under the table's own names. */
  private Select numbersOf(Relation rows) {
    List<Expr> items = new ArrayList<>(List.of(NUMBER));
    for (int column : Util.range(table.columns().size())) {
      items.add(col(column).as(table.table().cell(column)));
      writtenNames(column).forEach(name -> items.add(col(column).asText().as(name)));
    }
    return select(NUMBER).from(aliased(select(list(items)).from(rows)));
  }

  /** Today's rows cast the votes. */
  private Relation outvoted(int index, Relation rows) {
    BoundCheck check = table.checks().get(index);
    Exprs group = cols(determinants(check));
    int column = check.columns().get(0);
    Expr cell = col(column);
    Relation tallies =
        select(group, cell, count().as("n"))
            .from(table.rows())
            .where(
                LabelSql.lookedAt(index),
                cell.isNotNull(),
                or(not(table.flag(column)), LabelSql.failed(index)))
            .groupBy(group, cell);
    Select query =
        select(NUMBER.of("r")).from(rows.as("r")).join(tallies.as("v"), equal("v", "r", group));
    Expr votes = col("v", "n");

    return query
        .where(cell.of("r").isNotNull())
        .groupBy(NUMBER.of("r"))
        .having(max(votes).gt(max(when(equal("v", "r", cell), votes, lit(1)))));
  }

  private Expr written(BoundCheck check) {
    return withConditions(and(check.looksAt(), check.fails()));
  }

  /** Puts in the place of each verdict the condition that it stands for. */
  private Expr withConditions(Expr test) {
    return test.replace(
        column ->
            verdicts.contains(column) ? spelled(conditions.get(verdicts.indexOf(column))) : column);
  }

  private Expr spelled(Text condition) {
    return source.value(source.spelled(table.table(), condition.value()));
  }

  private From aliased(Relation rows) {
    return rows.as(table.table().name());
  }

  private static String usersText(Expr part) {
    return part instanceof Expr.User own ? String.join(" ", own.sql().pieces()) : "";
  }
}
