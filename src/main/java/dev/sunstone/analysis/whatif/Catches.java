package dev.sunstone.analysis.whatif;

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
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Strikes each row of a table's sample, and asks today's checks and the database's constraints
 * whether they would notice.
 */
final class Catches {
  private static final String NUMBER = RowTests.NUMBER;

  private final Run run;
  private final Strikes strikes;
  private final LabelledTable table;
  private final RowTests tests;
  private final List<Integer> all;
  private final Function<Table, Constraints> constraints;
  private final Supplier<String> sample;
  private final Map<String, Set<Integer>> shown = new HashMap<>();
  private final Map<Integer, Set<Integer>> failingToday = new HashMap<>();

  Catches(Run run, Strikes strikes, Function<Table, Constraints> constraints) {
    this.run = run;
    this.strikes = strikes;
    this.table = strikes.table();
    this.tests = table.tests();
    this.all = Util.range(table.columns().size());
    this.constraints = constraints;
    this.sample =
        Suppliers.memoize(
            () ->
                table
                    .engine()
                    .store(
                        "SELECT %s, id, CAST(row_number() OVER (ORDER BY id) AS INTEGER) AS world FROM %s"
                            .formatted(Sql.list(all, Sql::column), strikes.sample())));
  }

  /** The share that is caught, of the strikes that change anything. */
  double of(Trial trial) {
    List<Function<String, Optional<Set<Integer>>>> guards =
        Sql.concat(checks(trial), Sql.concat(ownConstraints(trial), children(trial)));
    boolean mayOverflow = trial.mishap().kind() == Mishap.Kind.SCALE;
    if (guards.isEmpty() && !mayOverflow) {
      return 0;
    }
    String after = numbered(Sql.derived(strikes.damaged(trial, all, sample.get())));
    Set<Integer> caught =
        new HashSet<>(
            mayOverflow
                ? where(strikes.overflows(trial.mishap(), trial.column().orElseThrow()))
                : Set.of());
    if (guards.isEmpty() && caught.isEmpty()) {
      return 0;
    }
    Set<Integer> struck = Sets.union(changed(trial, after), Set.copyOf(caught));
    guards.forEach(guard -> guard.apply(after).ifPresent(caught::addAll));
    return struck.isEmpty() ? 0 : (double) Sets.intersection(caught, struck).size() / struck.size();
  }

  private List<Function<String, Optional<Set<Integer>>>> checks(Trial trial) {
    List<Function<String, Optional<Set<Integer>>>> guards = new ArrayList<>();
    for (TableCheck check : table.tableChecks()) {
      int at = check.index();
      String scope = tests.scopeOf(check).orElse("TRUE");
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
                        sql, absent -> tests.meeting(sql, today()).orElse(Set.of()))))
        .orElse(fresh);
  }

  private List<Function<String, Optional<Set<Integer>>>> ownConstraints(Trial trial) {
    Constraints own = constraints.apply(table.table());
    Predicate<List<String>> isStruck =
        names -> positions(table, names).stream().anyMatch(trial::strikes);
    List<String> refusals = new ArrayList<>();
    Stream.concat(own.notNull().stream(), table.table().primaryKey().stream())
        .filter(name -> isStruck.test(List.of(name)))
        .distinct()
        .forEach(name -> refusals.add(Sql.name(name) + " IS NULL"));
    own.conditions().stream()
        .filter(sql -> tests.columnsIn(sql).stream().anyMatch(trial::strikes))
        .forEach(sql -> refusals.add("NOT " + Sql.enclose(sql)));
    for (Constraints.ForeignKey key : own.foreignKeys()) {
      run.source()
          .catalog()
          .resolve(key.table(), "")
          .filter(any -> isStruck.test(key.columns()) && !trial.mishap().equals(Mishap.NULL))
          .ifPresent(
              parent ->
                  refusals.add(
                      Sql.and(
                          Sql.concat(
                              Sql.map(key.columns(), name -> Sql.name(name) + " IS NOT NULL"),
                              "NOT " + occursIn(parent, key.to(), key.columns())))));
    }
    List<Function<String, Optional<Set<Integer>>>> guards = new ArrayList<>();
    refusals.forEach(sql -> guards.add(after -> tests.meeting(sql, after)));
    Stream.concat(own.unique().stream(), Stream.of(table.table().primaryKey()))
        .filter(
            names ->
                !names.isEmpty()
                    && (trial.mishap().equals(Mishap.DUPLICATE) || isStruck.test(names)))
        .distinct()
        .forEach(
            names ->
                guards.add(after -> tests.repeating(Sql.map(names, Sql::name), "TRUE", after)));
    return guards;
  }

  /** A row that goes, or loses its key, leaves orphans. */
  private List<Function<String, Optional<Set<Integer>>>> children(Trial trial) {
    List<Function<String, Optional<Set<Integer>>>> guards = new ArrayList<>();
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

  private String occursIn(Table other, List<String> theirs, List<String> ours) {
    Source source = run.source();
    source.copyAllOf(source.reach("SELECT 1 FROM " + other.qualifiedName()));
    return "EXISTS (SELECT 1 FROM %s AS sunstone_other%s)"
        .formatted(
            source.rows(other),
            Sql.where(
                Sql.map(
                    Util.range(ours.size()),
                    i ->
                        "sunstone_other."
                            + Sql.name(theirs.get(i))
                            + " = "
                            + Sql.name(table.table().name(), ours.get(i)))));
  }

  private Set<Integer> changed(Trial trial, String after) {
    if (trial.column().isEmpty()) {
      return where("TRUE");
    }
    int column = trial.column().getAsInt();
    UnaryOperator<String> cell =
        alias ->
            table
                .engine()
                .dialect()
                .comparable(alias + Sql.column(column), table.columns().get(column).type());
    return Set.copyOf(
        table
            .engine()
            .list(
                "SELECT r.world FROM %s AS r JOIN (SELECT * FROM %s) AS a ON a.%s = r.world WHERE %s IS DISTINCT FROM %s"
                    .formatted(sample.get(), after, NUMBER, cell.apply("r."), cell.apply("a.")),
                row -> row.getInt(1)));
  }

  private Set<Integer> where(String condition) {
    return Set.copyOf(
        table
            .engine()
            .list(
                "SELECT r.world FROM " + sample.get() + " AS r WHERE " + condition,
                row -> row.getInt(1)));
  }

  private String today() {
    return numbered(sample.get());
  }

  /** Each row of the sample is struck in a world of its own, which serves as its number. */
  private String numbered(String rows) {
    return table
        .engine()
        .view("SELECT world AS %s, %s FROM %s".formatted(NUMBER, Sql.list(all, Sql::column), rows));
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
