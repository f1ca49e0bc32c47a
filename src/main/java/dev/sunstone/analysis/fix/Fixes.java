package dev.sunstone.analysis.fix;

import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.assess.Traces;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/** Answers what to do about one check's rows, or about all those of an input. */
public final class Fixes {
  /** With fewer, too many draws would agree by accident. */
  private static final int FEWEST_WORLDS = 16;

  private final Run run;
  private final Settings settings;

  public Fixes(Run run, Settings settings) {
    this.run = run;
    this.settings = settings;
    if (settings.worlds().orElse(FEWEST_WORLDS) < FEWEST_WORLDS) {
      throw Problem.option(
          "--worlds", "a suggestion's chance needs at least " + FEWEST_WORLDS + ". Give more.");
    }
  }

  /** The check's rows with their suggestions, and with those that move a figure most first. */
  public Worklist listed(Text name) {
    List<PortQuery> ports = Sql.map(run.product().outputs(), run::query);
    TableCheck check = run.check(name);
    Repairs repairs = repairs(check.table(), ports, name.place());
    if (check.gap().isPresent()) {
      return Worklist.ofAbsent(check);
    }
    Optional<Relation> moves =
        check.hasErrors()
            ? new Traces(run, check.table(), new ProductPlan(run.labels(), repairs), ports)
                .ask(
                    scan -> check.reaches(scan.table(), scan.columns()),
                    own -> own.moves(repairs, repairs.worlds(), check))
            : Optional.empty();
    return Worklist.of(new Suggestions(repairs, check.table(), List.of(check)), moves);
  }

  /** A SELECT of a check's table, with its likely suggestions applied. */
  public String sqlForCheck(Text name) {
    TableCheck check = run.check(name);
    if (check.gap().isPresent()) {
      throw Problem.input(
          name.place(),
          "this check finds rows that are absent, which no SELECT can bring back. List them"
              + " without --format sql, and load them again.");
    }
    return sql(check.table(), List.of(check), name.place());
  }

  /** The same for all the checks of an input, and for its review. */
  public String sqlForInput(Text name) {
    LabelledTable table = run.input(name);
    return sql(table, table.tableChecks(), name.place());
  }

  private String sql(LabelledTable table, List<TableCheck> checks, Place named) {
    Suggestions suggestions = new Suggestions(repairs(table, List.of(), named), table, checks);
    return new CleaningSql(run.source(), suggestions, named).text();
  }

  private Repairs repairs(LabelledTable table, List<PortQuery> ports, Place named) {
    if (table.isPort()) {
      throw Problem.input(
          named,
          "this check stays on port %s, so it has no input rows to fix. Use `rows --port %s --expected`."
              .formatted(table, table));
    }
    table.expectToRead(Util.range(table.columns().size()));
    run.copy(ports);
    return new Repairs(run.engine(), settings.seed(), run.worlds(settings));
  }
}
