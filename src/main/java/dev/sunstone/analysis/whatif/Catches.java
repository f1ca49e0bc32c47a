package dev.sunstone.analysis.whatif;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.check.RowTests.NUMBER;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.placement.Moved;
import dev.sunstone.catalog.Constraints;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RowTests;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Strikes;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.problem.Names;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Strikes each row of a table's sample, and asks today's checks and the database's constraints
 * whether they would notice.
 */
final class Catches {
  private final Run run;
  private final Strikes strikes;
  private final LabelledTable table;
  private final RowTests tests;
  private final List<Integer> all;
  private final Function<Table, Constraints> constraints;
  private final Supplier<Relation> sample;
  private final Map<String, Set<Integer>> shown = new HashMap<>();
  private final Map<Integer, Set<Integer>> failingToday = new HashMap<>();

  /** Finds the numbers of the struck rows that it notices, unless the engine cannot tell. */
  private interface Guard extends Function<Relation, Optional<Set<Integer>>> {}

  Catches(Run run, Strikes strikes, Function<Table, Constraints> constraints) {
    this.run = run;
    this.strikes = strikes;
    this.table = strikes.table();
    this.tests = table.tests();
    this.all = Util.range(table.columns().size());
    this.constraints = constraints;
    Expr number = rowNumber(orderBy(ID)).cast(new ColumnType("INTEGER"));
    this.sample =
        Suppliers.memoize(
            () -> select(cols(all), ID, number.as(WORLD)).from(strikes.sample()).kept());
  }

  /** The share that is caught, of the strikes that change anything. */
  double of(Trial trial) {
    List<Guard> guards =
        Sql.concat(checks(trial), Sql.concat(ownConstraints(trial), children(trial)));
    boolean mayOverflow = trial.mishap().kind() == Mishap.Kind.SCALE;
    if (guards.isEmpty() && !mayOverflow) {
      return 0;
    }
    Relation after = numbered(strikes.damaged(trial, all, sample.get()));
    Set<Integer> caught =
        new HashSet<>(
            mayOverflow
                ? numbers(
                    sampled()
                        .where(strikes.overflows(trial.mishap(), trial.column().orElseThrow())))
                : Set.of());
    if (guards.isEmpty() && caught.isEmpty()) {
      return 0;
    }
    Set<Integer> struck = Sets.union(changed(trial, after), Set.copyOf(caught));
    guards.forEach(guard -> guard.apply(after).ifPresent(caught::addAll));
    return struck.isEmpty() ? 0 : (double) Sets.intersection(caught, struck).size() / struck.size();
  }

  private List<Guard> checks(Trial trial) {
    List<Guard> guards = new ArrayList<>();
    for (TableCheck check : table.tableChecks()) {
      int at = check.index();
      Expr scope = tests.scopeOf(check).orElse(TRUE);
      boolean readsIt = tests.columnsOf(at).stream().anyMatch(trial::strikes);
      if (check.type().equals("unique")) {
        if (readsIt || trial.mishap().equals(Mishap.DUPLICATE)) {
          guards.add(after -> tests.repeating(tests.uniqueParts(at), scope, after));
        }
      } else if (check.type().equals("missing")) {
        if (trial.mishap().equals(Mishap.DROP)
            || check.subject().stream().anyMatch(trial::strikes)) {
          guards.add(after -> tests.meeting(scope, today()));
        }
      } else if (readsIt
          && run.placement().originOf(check).stream()
              .flatMap(origin -> origin.deciding().stream())
              .noneMatch(trial::strikes)) {
        guards.add(
            after ->
                tests
                    .failingInstead(at, after, today())
                    .map(failing -> noticed(check, trial, failing)));
      }
    }
    return guards;
  }

  /**
   * A check that fails on a row already tells nothing new, unless it flags this very cell. One from
   * a port sees only that port's rows.
   */
  private Set<Integer> noticed(TableCheck check, Trial trial, Set<Integer> failing) {
    Set<Integer> fresh =
        check.columns().stream().anyMatch(trial::strikes)
            ? failing
            : Sets.difference(
                failing,
                failingToday.computeIfAbsent(
                    check.index(), at -> tests.failing(at, today()).orElse(Set.of())));
    return run.placement()
        .originOf(check)
        .flatMap(Moved::isShown)
        .<Set<Integer>>map(
            sql ->
                Sets.intersection(
                    fresh,
                    shown.computeIfAbsent(
                        sql,
                        absent ->
                            tests.meeting(run.source().value(sql), today()).orElse(Set.of()))))
        .orElse(fresh);
  }

  private List<Guard> ownConstraints(Trial trial) {
    Constraints own = constraints.apply(table.table());
    Predicate<List<String>> isStruck =
        names -> positions(table, names).stream().anyMatch(trial::strikes);
    List<Expr> refusals = new ArrayList<>();
    Stream.concat(own.notNull().stream(), table.table().primaryKey().stream())
        .filter(name -> isStruck.test(List.of(name)))
        .distinct()
        .forEach(name -> refusals.add(col(name).isNull()));
    own.conditions().stream()
        .filter(sql -> tests.columnsIn(user(sql)).stream().anyMatch(trial::strikes))
        .forEach(sql -> refusals.add(not(run.source().value(sql))));
    for (Constraints.ForeignKey key : own.foreignKeys()) {
      run.source()
          .catalog()
          .resolve(key.table(), "")
          .filter(any -> isStruck.test(key.columns()) && !trial.mishap().equals(Mishap.NULL))
          .ifPresent(
              parent ->
                  refusals.add(
                      and(
                          each(key.columns(), name -> col(name).isNotNull()),
                          not(occursIn(parent, key.to(), key.columns())))));
    }
    List<Guard> guards = new ArrayList<>();
    refusals.forEach(refusal -> guards.add(after -> tests.meeting(refusal, after)));
    Stream.concat(own.unique().stream(), Stream.of(table.table().primaryKey()))
        .filter(
            names ->
                !names.isEmpty()
                    && (trial.mishap().equals(Mishap.DUPLICATE) || isStruck.test(names)))
        .distinct()
        .forEach(names -> guards.add(after -> tests.repeating(each(names, Dsl::col), TRUE, after)));
    return guards;
  }

  /** A row that goes, or loses its key, leaves orphans. */
  private List<Guard> children(Trial trial) {
    List<Guard> guards = new ArrayList<>();
    BiConsumer<Table, Constraints.ForeignKey> guard =
        (child, key) -> {
          if (trial.mishap().equals(Mishap.DROP)
              || positions(table, key.to()).stream().anyMatch(trial::strikes)) {
            guards.add(after -> tests.meeting(occursIn(child, key.columns(), key.to()), today()));
          }
        };
    for (TableCheck check : run.checks()) {
      check
          .orphans()
          .filter(orphans -> orphans.parent().equals(table.table()))
          .ifPresent(
              orphans ->
                  guard.accept(
                      check.table().table(),
                      new Constraints.ForeignKey(
                          names(check.table(), check.subject()),
                          List.of(),
                          names(table, orphans.to()),
                          true)));
    }
    for (LabelledTable child : run.labels().all()) {
      constraints.apply(child.table()).foreignKeys().stream()
          .filter(
              key ->
                  key.holdsParent()
                      && run.source()
                          .catalog()
                          .resolve(key.table(), "")
                          .filter(table.table()::equals)
                          .isPresent())
          .forEach(key -> guard.accept(child.table(), key));
    }
    return guards;
  }

  private Expr occursIn(Table other, List<String> theirs, List<String> ours) {
    run.source().reach(other);
    String alias = "sunstone_other";
    Exprs matches =
        each(
            Util.range(ours.size()),
            i -> col(alias, theirs.get(i)).eq(col(table.table().name(), ours.get(i))));
    return exists(select(lit(1)).from(run.source().rows(other).as(alias)).where(matches));
  }

  private Set<Integer> changed(Trial trial, Relation after) {
    if (trial.column().isEmpty()) {
      return numbers(sampled());
    }
    int column = trial.column().getAsInt();
    Expr cell = col(column).comparable(table.columns().get(column).type());
    return numbers(
        sampled()
            .join(after.as("a"), NUMBER.of("a").eq(WORLD.of("r")))
            .where(cell.of("r").isDistinctFrom(cell.of("a"))));
  }

  private Select sampled() {
    return select(WORLD.of("r")).from(sample.get().as("r"));
  }

  private Set<Integer> numbers(Relation query) {
    return Set.copyOf(table.engine().list(query, row -> row.getInt(1)));
  }

  private Relation today() {
    return numbered(sample.get());
  }

  /** Each row of the sample is struck in a world of its own, which serves as its number. */
  private Relation numbered(Relation rows) {
    return select(WORLD.as(NUMBER), cols(all)).from(rows);
  }

  private static List<Integer> positions(LabelledTable table, List<String> names) {
    return names.stream()
        .flatMap(name -> Names.matches(name, Column.names(table.columns())).stream())
        .toList();
  }

  private static List<String> names(LabelledTable table, List<Integer> columns) {
    return Sql.map(columns, column -> table.columns().get(column).name());
  }
}
