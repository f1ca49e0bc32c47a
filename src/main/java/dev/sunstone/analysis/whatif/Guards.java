package dev.sunstone.analysis.whatif;

import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.selectAll;

import com.google.common.base.Suppliers;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.placement.LeftOutTests;
import dev.sunstone.analysis.placement.OnPort;
import dev.sunstone.catalog.Constraints;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Failures;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.dbt.TestSql;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Gathers all that may notice an error in a run's tables. None is planned before it is needed. */
public final class Guards {
  private final Run run;
  private final Source source;
  private final List<Guard> declared = new ArrayList<>();
  private final Map<Table, List<Guard>> constraints = new HashMap<>();
  private final Set<Object> untried = new HashSet<>();
  private final List<String> texts = new ArrayList<>();

  /** It readies their tables, and so must come before the run's copy. */
  Guards(Run run) {
    this.run = run;
    this.source = run.source();
    for (TableCheck check : run.checks()) {
      // Where a moved check says more or less than the port's, the port's own is run.
      if (run.placement()
          .originOf(check)
          .filter(own -> own.isWider() || own.isPartial())
          .isEmpty()) {
        check
            .declaration()
            .ifPresent(own -> declared.add(of(check.name(), check.table().table(), own)));
      }
    }
    for (OnPort own : run.placement().onPorts()) {
      Output port = own.port().port();
      Failures failures = own.failures(source);
      declared.add(
          ofTables(
              own.check().nameOn(port.name()),
              meaning(own.port().scope().title(port), failures),
              failures,
              own.rows()));
    }
    run.placement().leftOut().binding().forEach(this::addTest);
  }

  /** The checks and the tests, which are what a version of the product decides. */
  public List<Guard> declared() {
    return declared;
  }

  /** The SQL of those that are queries, and the `where` of each input. */
  List<Mentions> mentions() {
    Stream<String> wheres =
        source.inputs().keySet().stream()
            .flatMap(table -> source.where(table).stream())
            .map(Text::value);
    return Stream.concat(texts.stream(), wheres).map(sql -> new Mentions(source, sql)).toList();
  }

  /** Those that a trial may set off, with the constraints of the tables that the run reads. */
  List<Guard> against(Trial trial) {
    Stream<Guard> refusals =
        run.labels().all().stream()
            .map(LabelledTable::table)
            .flatMap(table -> constraints.computeIfAbsent(table, this::constraintsOf).stream());
    return Stream.concat(declared.stream(), refusals).filter(guard -> guard.feels(trial)).toList();
  }

  /** A check on a table, which need not be declared. */
  Guard of(String name, Table table, Check check) {
    Input input =
        source
            .inputs()
            .getOrDefault(
                table, Input.bare(text(table.toString()), source.scopes().get(0).owner()));
    Failures failures =
        new Failures(
            source, table, input, !input.key().isEmpty() || !table.primaryKey().isEmpty(), check);
    Object meaning = meaning(table.qualifiedName(), failures);
    return failures
        .ofRow()
        .<Guard>map(fails -> new Guard.OfRow(name, meaning, table, fails))
        .orElseGet(() -> ofTables(name, meaning, failures, table.named()));
  }

  private static Object meaning(String subject, Failures failures) {
    Input input = failures.input();
    // A count leaves out the rows that other checks find.
    List<Check> others =
        failures.check().rule() instanceof Check.Missing ? input.checks() : List.of();
    return List.of(
        subject,
        failures.check().demand(),
        failures.isOfGroups() ? input.key().toString() : "",
        Sql.map(others, Check::demand));
  }

  private Guard.OfTables ofTables(String name, Object meaning, Failures failures, Relation rows) {
    OptionalInt keyWidth =
        failures.isOfGroups() ? OptionalInt.empty() : OptionalInt.of(failures.keyWidth());
    return ofQuery(name, meaning, keyWidth, source.engine().dialect().print(failures.query(rows)));
  }

  /** With a threshold, only its verdict tells whether dbt would speak up. */
  private void addTest(LeftOutTests.Entry entry) {
    TestSql test = entry.test().sql();
    if (test != null) {
      Relation rows = new Relation.UserQuery(test.query(), Map.of());
      String sql =
          test.countsEachRow()
              ? Dialect.standard().print(selectAll(rows).plus(lit(1).as("sunstone_n")))
              : test.verdict();
      Text linked = entry.scope().sql(Output.adHoc(new Text(sql, entry.test().place()), null));
      declared.add(ofQuery(entry.test().name(), sql, OptionalInt.empty(), linked.value()));
    }
  }

  private Guard.OfTables ofQuery(String name, Object meaning, OptionalInt keyWidth, String sql) {
    String reached = source.reach(sql);
    texts.add(reached);
    Supplier<Optional<Guard.Planned>> plan =
        () -> {
          try {
            List<Column> columns = source.describe(text(sql), reached);
            Definition definition =
                run.planner().plan(Output.adHoc(text(sql), null), name, reached, columns);
            return Optional.of(
                new Guard.Planned(
                    definition, columns, run.checked().of(definition).nodes(Scan.class)));
          } catch (Problem refused) {
            refused.rethrowIfOfSource();
            noteRefusal(name, meaning, refused.reason());
            return Optional.empty();
          }
        };
    return new Guard.OfTables(
        name,
        meaning,
        new Mentions(source, reached).tables(),
        reached,
        keyWidth,
        Suppliers.memoize(plan::get));
  }

  /** The meanings of the guards that could not be run so far. */
  public Set<Object> untried() {
    return untried;
  }

  void noteRefusal(String name, Object meaning, String reason) {
    untried.add(meaning);
    run.warnings()
        .add(
            "check-not-tried",
            "What %s would catch is not counted, since it cannot be run on damaged data (%s)."
                .formatted(name, StringUtils.stripEnd(reason, ".")));
  }

  private List<Guard> constraintsOf(Table table) {
    Constraints own = table.constraints();
    List<Guard> guards = new ArrayList<>();
    BiFunction<List<String>, Check.Rule, Guard> guard =
        (columns, rule) ->
            of(
                "a constraint of " + table,
                table,
                new Check(
                    Place.option("source"),
                    null,
                    Sql.map(columns, Guards::text),
                    null,
                    rule,
                    null,
                    null));
    own.notNull().stream()
        .filter(table.plainNames()::contains)
        .forEach(column -> guards.add(guard.apply(List.of(column), new Check.Fullness())));
    own.conditions()
        .forEach(sql -> guards.add(guard.apply(List.of(), new Check.Consistency(text(sql)))));
    Stream.concat(own.unique().stream(), Stream.of(table.primaryKey()))
        .filter(key -> !key.isEmpty() && table.plainNames().containsAll(key))
        .distinct()
        .forEach(
            key ->
                guards.add(
                    guard.apply(List.of(), new Check.Unique(Sql.map(key, Guards::text), null))));
    for (Constraints.ForeignKey key :
        own.enforcesForeignKeys() ? own.foreignKeys() : List.<Constraints.ForeignKey>of()) {
      for (Table parent : source.catalog().resolve(key.table(), "").stream().toList()) {
        List<Text> to =
            Sql.map(key.to(), column -> text(parent.schema() + "." + parent + "." + column));
        if (table.plainNames().containsAll(key.columns())
            && parent.plainNames().containsAll(key.to())
            && guard.apply(key.columns(), new Check.Reference(to, Check.Fault.CHILD))
                instanceof Guard.OfTables both) {
          // Under a cascade the parent may go, and nothing is refused.
          guards.add(
              key.holdsParent()
                  ? both
                  : new Guard.OfTables(
                      both.name(),
                      both.meaning(),
                      Set.of(table),
                      both.sql(),
                      both.keyWidth(),
                      both.plan()));
        }
      }
    }
    return guards;
  }

  private static Text text(String value) {
    return new Text(value, Place.option("source"));
  }
}
