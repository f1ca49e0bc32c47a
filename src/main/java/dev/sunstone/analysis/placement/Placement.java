package dev.sunstone.analysis.placement;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Labels;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Column;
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
import dev.sunstone.source.Source;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  private final List<TestCounts.LeftOut> leftOut = new ArrayList<>();
  private final Mover mover;
  private int tests;

  public Placement(
      Source source, Supplier<Planner> planner, Labels.Models models, Warnings warnings) {
    this.source = source;
    this.planner = planner;
    this.warnings = warnings;
    this.clean = new ProductPlan(Labels.none(source, models), Flags.POSSIBLE);
    this.onTables = new SourceChecks(source);
    this.mover = new Mover(onTables);
    this.staying = new StayingChecks(source, warnings);
    // A view with tests is a table, which has to be known before any plan looks through it.
    source.scopes().forEach(scope -> testsOf(scope).forEach(test -> declareView(scope, test)));
    source.scopes().forEach(this::place);
  }

  public StayingChecks staying() {
    return staying;
  }

  /** Those of the product and of any upstream of it, if one is a dbt project. */
  public Optional<TestCounts> tests() {
    return Optional.of(new TestCounts(tests, List.copyOf(leftOut)))
        .filter(any -> source.scopes().stream().anyMatch(scope -> scope.product().dbt() != null));
  }

  /** The columns of the port's first {@code unique} check that looks at all its rows. */
  public Optional<List<Integer>> testedKey(Output port) {
    return Optional.ofNullable(keys.get(port));
  }

  /** Nothing unless the check came from a port. */
  public Optional<Moved> originOf(TableCheck check) {
    return mover.originOf(check);
  }

  private void place(ProductScope scope) {
    Parents parents = new Parents(scope, port -> plan(scope, port), source.engine().dialect());
    ImmutableMap.copyOf(source.inputs())
        .forEach(
            (table, input) -> {
              if (scope.owns(table)) {
                source.redeclare(
                    table,
                    input.with(
                        input.key(),
                        input.checks().stream()
                            .map(check -> parents.settled(parents.toTable(check)))
                            .toList()));
              }
            });
    for (Output port : scope.product().ports()) {
      if (!port.checks().isEmpty() && runs(scope, port)) {
        port.checks().forEach(check -> onPort(plan(scope, port), parents, check, false));
      }
    }
    for (DataTest test : testsOf(scope)) {
      tests++;
      try {
        carry(scope, parents, test);
      } catch (Problem refusal) {
        refusal.rethrowIfOutage();
        leftOut.add(
            new TestCounts.LeftOut(test.name(), StringUtils.stripEnd(refusal.reason(), ".")));
      }
    }
  }

  private void carry(ProductScope scope, Parents parents, DataTest test) {
    if (test.refusal() != null) {
      throw Problem.input(test.place(), test.refusal());
    }
    Optional<Output> port =
        test.port().flatMap(name -> scope.portCalled(Product.PORTS + "." + name));
    if (port.isEmpty()) {
      Table table = table(scope, test);
      for (Map<String, Object> fields : test.checksOn(Column.names(table.columns()))) {
        Check check =
            parents.settled(
                parents.toTable(scope.link(table.toString(), Check.of(fields, test.place()))));
        if (!onTables.covers(table, check, conditions(check))) {
          onTables.require(scope, table, check);
          onTables.add(scope, table, check, conditions(check));
        }
      }
    } else if (runs(scope, port.get())) {
      PlannedPort planned = plan(scope, port.get());
      test.checksOn(Column.names(planned.columns()))
          .forEach(fields -> onPort(planned, parents, Check.of(fields, test.place()), true));
    } else {
      throw Problem.input(test.place(), "its model fails");
    }
  }

  private void onPort(PlannedPort port, Parents parents, Check declared, boolean isTest) {
    String name = port.port().name();
    if (declared.rule() instanceof Check.Missing) {
      throw Problem.input(
          declared.place(), "rows can be missing only from a source table. Put this check there.");
    }
    Check check = parents.toTable(port.scope().link(name, declared.named(declared.nameOn(name))));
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
    // Tests are repeated from model to model, and the one nearest to the source stands for all.
    List<Move> needed =
        moves.stream()
            .filter(move -> !isTest || !onTables.covers(move.table(), move.moved(), move.scope()))
            .toList();
    if (moves.isEmpty() || !mover.make(needed)) {
      staying.add(port, parents.settled(check), isTest);
    }
  }

  private static List<String> conditions(Check check) {
    return Sql.map(Stream.ofNullable(check.where()).toList(), where -> Sql.enclose(where.value()));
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

  private void declareView(ProductScope scope, DataTest test) {
    try {
      if (test.port().isEmpty() && test.refusal() == null && table(scope, test).isView()) {
        onTables.declare(scope, table(scope, test), test.place());
      }
    } catch (Problem showsAgainInItsTurn) {
      showsAgainInItsTurn.rethrowIfOutage();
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
