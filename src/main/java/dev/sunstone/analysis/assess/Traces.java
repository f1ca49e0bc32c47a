package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.unionAll;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.worlds.Contributions;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.RowTrace;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Asks one question at each place where a table's rows enter the figures of some ports. */
public record Traces(Run run, LabelledTable table, ProductPlan plan, List<PortQuery> ports) {
  /**
   * All the answers together, from the places above some scans. A port that fails is left out,
   * since they only order rows.
   */
  public Optional<Relation> ask(
      Predicate<Scan> isOfInterest, Function<Contributions, Relation> question) {
    RowTrace trace = new RowTrace(table, run.checks());
    Set<RowTrace.End> seen = new HashSet<>();
    List<Relation> answers = new ArrayList<>();
    for (PortQuery port : ports) {
      try {
        trace.ends(new Port(plan.of(port.definition()), port.name(), port.shape())).stream()
            .filter(end -> end.node().nodes(Scan.class).stream().anyMatch(isOfInterest))
            .filter(seen::add)
            .map(end -> question.apply(new Contributions(run.source(), trace, end)))
            .forEach(answers::add);
      } catch (Problem | Unplannable failure) {
        if (failure instanceof Problem problem) {
          problem.rethrowIfOfSource();
        }
        port.warn(
            "figures-not-traced",
            "its figures have no say in which rows come first, because " + failure.getMessage());
      }
    }
    return answers.isEmpty() ? Optional.empty() : Optional.of(unionAll(answers));
  }
}
