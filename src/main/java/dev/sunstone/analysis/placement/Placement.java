package dev.sunstone.analysis.placement;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Labels;
import dev.sunstone.check.TableCheck;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.frontend.Planner;
import dev.sunstone.plan.Flags;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds a place for each check on a port, and for each of dbt's tests. It gives the source those
 * that can move there, so it must come before the labels. A fault in a test leaves that test out,
 * and one in the product file is an error.
 */
public final class Placement {
  private final Source source;
  private final Supplier<Planner> planner;
  private final Warnings warnings;
  private final ProductPlan clean;
  private final SourceChecks onTables;
  private final StayingChecks staying;
  private final IdentityHashMap<Output, Supplier<PlannedPort>> plans = new IdentityHashMap<>();
  private final IdentityHashMap<Output, List<Integer>> keys = new IdentityHashMap<>();
  private final IdentityHashMap<Output, PortTable> portRows = new IdentityHashMap<>();
  private final IdentityHashMap<DataTest, DataTest.Reading> carried = new IdentityHashMap<>();
  private final LeftOutTests leftOut;
  private final Mover mover;
  private final List<OnPort> onPorts = new ArrayList<>();
  private int testsAtSource;

  public Placement(
      Source source, Supplier<Planner> planner, Labels.Models models, Warnings warnings) {
    this.source = source;
    this.planner = planner;
    this.warnings = warnings;
    this.clean = new ProductPlan(Labels.none(source, models), Flags.POSSIBLE);
    this.onTables = new SourceChecks(source);
    this.mover = new Mover(onTables);
    this.staying = new StayingChecks(source);
    this.leftOut = new LeftOutTests(source);
    // What is read as it is stored has to be known before any plan looks through it.
    for (ProductScope scope : source.scopes()) {
      testsOf(scope).forEach(test -> holdStored(scope, test));
      Maps.filterKeys(source.inputs(), scope::owns)
          .forEach(
              (table, input) -> input.checks().forEach(check -> holdStored(scope, table, check)));
    }
    source.scopes().forEach(this::place);
  }

  public LeftOutTests leftOut() {
    return leftOut;
  }

  public Optional<DataTest.Reading> readingOf(DataTest test) {
    return Optional.ofNullable(carried.get(test));
  }

  public List<OnPort> onPorts() {
    return onPorts;
  }

  public StayingChecks staying() {
    return staying;
  }

  /** Those of the product and of any upstream of it, if one is a dbt project. */
  public Optional<TestCounts> tests() {
    return Optional.of(
            new TestCounts(carried.size() + leftOut.all().size(), testsAtSource, leftOut.all()))
        .filter(any -> source.scopes().stream().anyMatch(scope -> scope.product().dbt() != null));
  }

  /** The columns of the port's first {@code unique} check that looks at all its rows. */
  public Optional<List<Integer>> testedKey(Output port) {
    return Optional.ofNullable(keys.get(port));
  }

  /** Nothing unless the check came from a port. */
  public Optional<Moved> originOf(TableCheck check) {
    return onTables.originOf(check);
  }

  private void place(ProductScope scope) {
    Parents parents = new Parents(scope, port -> plan(scope, port), source);
    ImmutableMap.copyOf(source.inputs())
        .forEach(
            (table, input) -> {
              if (scope.owns(table)) {
                onTables.start(
                    table,
                    input.with(
                        input.key(),
                        input.checks().stream()
                            .map(check -> parents.settled(parents.toTable(check)))
                            .toList()));
              }
            });
    SharedNames names = SharedNames.of(scope.product().ports(), testsOf(scope));
    for (Output port : scope.product().ports()) {
      if (!port.checks().isEmpty() && runs(scope, port)) {
        port.checks()
            .forEach(
                check -> onPort(plan(scope, port), parents, names.on(port.name(), check), false));
      }
    }
    for (DataTest test : testsOf(scope)) {
      try {
        carry(scope, parents, names, test);
      } catch (Problem refusal) {
        refusal.rethrowIfOutage();
        leftOut.add(scope, test, StringUtils.stripEnd(refusal.reason(), "."));
      }
    }
  }

  private void carry(ProductScope scope, Parents parents, SharedNames names, DataTest test) {
    if (test.refusal() != null) {
      throw Problem.input(test.place(), test.refusal());
    }
    Optional<Output> port =
        test.port().flatMap(name -> scope.portCalled(Product.PORTS + "." + name));
    if (port.isPresent() && !runs(scope, port.get())) {
      throw Problem.input(test.place(), "its model fails");
    }
    Optional<PlannedPort> planned = port.map(own -> plan(scope, own));
    Supplier<Table> table =
        () -> planned.<Table>map(this::rowsOf).orElseGet(() -> table(scope, test));
    List<Column> columns = planned.map(PlannedPort::columns).orElseGet(() -> table.get().columns());
    Function<DataTest.Reading, List<Check>> checks =
        reading ->
            test.checksOn(reading, Column.names(columns)).stream()
                .map(fields -> names.on(Util.last(test.subject()), Check.of(fields, test.place())))
                .toList();
    UnaryOperator<Check> linked =
        check -> parents.settled(parents.toTable(scope.link(Util.last(test.subject()), check)));
    DataTest.Reading reading =
        choose(
            test,
            each ->
                new TestTrial(
                        source,
                        scope,
                        test,
                        table.get(),
                        checks.apply(each).stream().map(linked).toList())
                    .agrees());
    boolean isAtSource = planned.isEmpty();
    for (Check check : checks.apply(reading)) {
      if (planned.isPresent()) {
        isAtSource |= onPort(planned.get(), parents, check, true);
      } else {
        onTable(scope, Placed.own(table.get(), linked.apply(check)));
      }
    }
    carried.put(test, reading);
    testsAtSource += isAtSource ? 1 : 0;
  }

  /** The first reading that means what the test's SQL does. */
  private static DataTest.Reading choose(DataTest test, Predicate<DataTest.Reading> agrees) {
    Optional<DataTest.Reading> untried = Optional.empty();
    for (DataTest.Reading reading : test.readings()) {
      try {
        if (reading.trust() == DataTest.Trust.EXACT || agrees.test(reading)) {
          return reading;
        }
      } catch (Problem refused) {
        refused.rethrowIfOutage();
        untried =
            untried.or(
                () -> Optional.of(reading).filter(own -> own.trust() == DataTest.Trust.LIKELY));
      }
    }
    return untried.orElseThrow(
        () ->
            Problem.input(
                test.place(),
                "its SQL finds other rows than Sunstone's check would, and names no cell"));
  }

  private PortTable rowsOf(PlannedPort port) {
    PortTable table = portRows.computeIfAbsent(port.port(), absent -> port.table(source));
    source.catalog().hold(table);
    return table;
  }

  private void onTable(ProductScope scope, Placed own) {
    if (!onTables.covers(own.table(), own.check(), own.conditions(), false)) {
      onTables.require(scope, own.table(), own.check());
      onTables.add(scope, own);
    }
  }

  /** Tells whether the check has reached a source table. */
  private boolean onPort(PlannedPort port, Parents parents, Check declared, boolean isTest) {
    String name = port.port().name();
    if (declared.rule() instanceof Check.Missing) {
      throw Problem.input(
          declared.place(), "rows can be missing only from a source table. Put this check there.");
    }
    Check check = parents.toTable(port.scope().link(name, port.withCells(declared)));
    List<Text> named = check.rule() instanceof Check.Unique rule ? rule.by() : check.columns();
    boolean onlyNames =
        check.rule() instanceof Check.Fullness || check.rule() instanceof Check.Unique;
    if (!onlyNames
        || !named.containsAll(check.sql())
        || named.stream().anyMatch(column -> port.columnCalled(column.value()).isEmpty())) {
      Labels.tryOut(
          source, port.outline(source), port.input(List.of(0), List.of(parents.settled(check))));
    }
    if (check.where() == null
        && check.rule() instanceof Check.Unique rule
        && !rule.by().isEmpty()) {
      List<Integer> key =
          rule.by().stream().flatMap(part -> port.columnCalled(part.value()).stream()).toList();
      if (key.size() == rule.by().size()) {
        keys.putIfAbsent(port.port(), key);
      }
    }
    List<Move> moves = Move.of(source, port, parents, check);
    Mover.Outcome outcome = mover.make(moves);
    if (outcome != Mover.Outcome.MOVED
        || moves.stream().anyMatch(move -> move.looksTooFar() || move.isPartial())) {
      onPorts.add(new OnPort(port, parents.settled(check)));
    }
    if (outcome == Mover.Outcome.REFUSED) {
      staying.add(port, parents.settled(check), isTest);
    } else if (check.rule() instanceof Check.Unique rule
        && moves.stream().anyMatch(Move::isPartial)) {
      // A join may repeat a key that the source has once. Its `keep` has gone with the move.
      staying.add(
          port, check.as(List.of(), check.where(), new Check.Unique(rule.by(), null)), isTest);
    }
    return outcome == Mover.Outcome.MOVED;
  }

  /** The checks of a port that fails might have flagged cells that other ports read. */
  private boolean runs(ProductScope scope, Output port) {
    try {
      plan(scope, port);
      return true;
    } catch (Problem failure) {
      failure.rethrowIfOutage();
      warnings.add(
          "checks-not-run",
          "Port "
              + scope.title(port)
              + " fails, so its checks did not run, and what they would flag in the source is not"
              + " counted.");
      return false;
    }
  }

  private PlannedPort plan(ProductScope scope, Output port) {
    return plans
        .computeIfAbsent(
            port,
            absent -> {
              try {
                PlannedPort planned = PlannedPort.of(source, planner.get(), clean, scope, port);
                return () -> planned;
              } catch (Problem failure) {
                return () -> {
                  throw failure;
                };
              }
            })
        .get();
  }

  /** A view with tests is a table. */
  private void holdStored(ProductScope scope, DataTest test) {
    try {
      if (test.port().isEmpty() && test.refusal() == null) {
        Table table = table(scope, test);
        if (table.isView()) {
          onTables.declare(scope, table, test.place());
        } else if (!table.generated().isEmpty()) {
          test.readings().stream()
              .flatMap(reading -> test.checksOn(reading, Column.names(table.columns())).stream())
              .forEach(
                  fields ->
                      holdStored(
                          scope,
                          table,
                          scope.link(table.toString(), Check.of(fields, test.place()))));
        }
      }
    } catch (Problem showsAgainInItsTurn) {
      showsAgainInItsTurn.rethrowIfOutage();
    }
  }

  /** Computing a generated column anew would lose the flags that are on it. */
  private void holdStored(ProductScope scope, Table table, Check check) {
    List<Integer> generated =
        Util.range(table.generated().isEmpty() ? 0 : table.columns().size()).stream()
            .filter(
                column ->
                    GeneratedColumns.isGenerated(table, column)
                        && check.columns().stream()
                            .anyMatch(
                                name ->
                                    name.value()
                                        .equalsIgnoreCase(table.columns().get(column).name())))
            .toList();
    boolean pointsAtPort = new Parents(scope, port -> plan(scope, port), source).namesPort(check);
    if (!generated.isEmpty() && (pointsAtPort || onTables.flags(scope, table, check))) {
      generated.forEach(column -> source.generated().keepStored(table, column));
    }
  }

  private Table table(ProductScope scope, DataTest test) {
    return source
        .catalog()
        .table(scope.table(new Text(String.join(".", test.subject()), test.place())));
  }

  private static List<DataTest> testsOf(ProductScope scope) {
    return Optional.ofNullable(scope.product().dbt()).map(DbtProject::tests).orElse(List.of());
  }
}
