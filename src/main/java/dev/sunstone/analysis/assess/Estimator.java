package dev.sunstone.analysis.assess;

import dev.sunstone.check.Labels;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Fingerprint;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.eval.rerun.Rerun;
import dev.sunstone.eval.split.Budget;
import dev.sunstone.eval.split.Interpreter;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.plan.Exactness;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** Chooses the method for one port, runs it, and holds its observed rows to the database's own. */
public final class Estimator {

  private static final String UNREACHED = "no flag reaches it";
  private static final String MISREAD =
      "the plan's observed rows are not those that the database gives for the SQL";

  private final Engine engine;
  private final Samplers samplers;
  private final PortQuery query;
  private final Shape shape;
  private final Port plan;
  private final Labels labels;
  private final Cautions cautions;
  private final Splitting splitting;
  private final IntConsumer progress;

  /**
   * The plan over the flags that were found, and the two methods that sample, over the same draws.
   */
  public record Samplers(ProductPlan plan, Worlds worlds, Rerun rerun, int count) {}

  Estimator(
      Run run, Samplers samplers, PortQuery query, Shape shape, Port plan, IntConsumer progress) {
    this.engine = run.engine();
    this.labels = run.labels();
    this.samplers = samplers;
    this.query = query;
    this.shape = shape;
    this.plan = plan;
    this.cautions = new Cautions(run, query, shape);
    this.progress = progress;
    this.splitting = new Splitting(engine, samplers.plan(), query, plan);
  }

  Measurement measure(Method method) {

    Optional<String> whyNoPlan = opaqueRoot(plan).map(root -> root.sql().reason());
    if (whyNoPlan.isPresent() && (method == Method.SPLIT || method == Method.WORLDS)) {
      throw refusal(
          "`"
              + method
              + "` needs a plan, and "
              + whyNoPlan.get()
              + ". Use --method rerun or auto.");
    }
    plan.nodes(Opaque.class).forEach(node -> refuseHiddenRead(node.sql().mentions()));
    cautions.aboutSortedInput(plan);
    try {
      if (whyNoPlan.isEmpty() && !plan.isReached()) {
        return unreached(plan, method);
      }
      cautions.aboutDrawnValues(plan);
      return switch (method) {
        case AUTO -> whyNoPlan.isEmpty() ? choose(plan) : fallBack(whyNoPlan.get());
        case SPLIT -> splitOnDemand(plan);
        case WORLDS -> worlds(plan, "it was asked for");
        case RERUN -> rerun("it was asked for");
      };
    } catch (Declined declined) {
      String other = method == Method.SPLIT ? "worlds" : "rerun";
      throw refusal(declined.getMessage() + ". Use --method " + other + " or auto.");
    }
  }

  /** The port's own SELECT, if it is opaque and no flag reaches it through a tracked operator. */
  public static Optional<Opaque> opaqueRoot(Port port) {
    TrackedRel top = port.input() instanceof Named ? port.input().input() : port.input();
    return top instanceof Opaque root
            && root.definitions().stream().noneMatch(TrackedRel::isReached)
        ? Optional.of(root)
        : Optional.empty();
  }

  /**
   * A plan that misread the SQL could have lost the very column that is flagged. So its word is
   * taken only once it has given the database's own rows, and {@code rerun} looks for itself.
   */
  private Measurement unreached(Port port, Method method) throws Declined {
    Measurement untouched = untouched(method == Method.AUTO ? Method.SPLIT : method, UNREACHED);
    if (query.flaggedTables().isEmpty()) {
      return untouched;
    }
    if (method == Method.RERUN
        && OpenChoices.in(plan).isEmpty()
        && query.volatileFunction().isEmpty()) {
      Measurement seen = rerun("it was asked for");
      return seen.counts().equals(untouched.counts()) ? untouched : seen;
    }
    try {
      requireSettledRows(port);
      return untouched;
    } catch (Declined declined) {
      return switch (method) {
        case AUTO -> fallBack(String.valueOf(declined.getMessage()));
        case RERUN -> rerun("it was asked for");
        case SPLIT, WORLDS -> throw declined;
      };
    }
  }

  private Measurement choose(Port port) {
    String whyNotSplit = splitting.obstacle().orElse(null);
    Port exact = whyNotSplit == null ? splitting.best() : port;
    whyNotSplit = whyNotSplit == null ? Exactness.doubt(exact).orElse(null) : whyNotSplit;
    if (whyNotSplit == null) {
      try {
        String reason = exact.equals(port) ? "it is exact for this plan" : Splitting.EXACT_UNFOLDED;
        return split(exact, Budget.modest(), reason);
      } catch (Declined declined) {
        whyNotSplit = String.valueOf(declined.getMessage());
      }
    }
    try {
      return worlds(port, whyNotSplit);
    } catch (Declined declined) {
      return fallBack(String.valueOf(declined.getMessage()));
    }
  }

  private Measurement splitOnDemand(Port port) throws Declined {
    TrackedRel uncovered = Exactness.uncovered(port).orElse(null);
    if (uncovered != null) {
      String operator = uncovered.operator() + " (" + uncovered.detail() + ")";
      throw new Declined("`split` does not cover the operator " + operator);
    }
    if (splitting.impossible().isPresent()) {
      throw new Declined(splitting.impossible().get());
    }
    Port best = splitting.best();
    Optional<String> doubt = Exactness.doubt(best);
    String asked =
        "it was asked for, and " + (doubt.isEmpty() ? "is exact for this plan" : "may be off");
    boolean isUnfolded = doubt.isEmpty() && !best.equals(port);
    Measurement measurement =
        split(best, Budget.utmost(), isUnfolded ? Splitting.EXACT_UNFOLDED : asked);
    doubt.ifPresent(cautions::splitIsInexact);
    return measurement;
  }

  private Measurement split(Port port, Budget budget, String reason) throws Declined {
    Fingerprint own = query.ownFingerprint();
    Tally tally = Declined.attempt(() -> Interpreter.evaluate(engine, port, budget));
    requireOwnRows(
        port,
        tally.rows() == own.rows()
            && own.matches(Declined.attempt(() -> query.fingerprintOf(port.input()))));
    Measurement exact = Measurement.of(Method.SPLIT.toString(), reason, shape, tally, false);
    return spread(plan).map(exact::withWorlds).orElse(exact);
  }

  /**
   * An exact expectation says nothing of the spread, so worlds are sampled for the interval alone.
   */
  private Optional<Tally> spread(Port port) {
    try {
      return samplers.count() < Interval.FEWEST_WORLDS
          ? Optional.empty()
          : Optional.of(inWorlds(port).tally());
    } catch (Declined declined) {
      cautions.noInterval(String.valueOf(declined.getMessage()));
      return Optional.empty();
    }
  }

  private Comparison.Outcome inWorlds(Port port) throws Declined {
    return Declined.attempt(() -> samplers.worlds().of(port).evaluate(engine, shape, progress));
  }

  private Measurement worlds(Port port, String reason) throws Declined {
    Fingerprint own = query.ownFingerprint();
    Comparison.Outcome outcome = inWorlds(port);
    requireOwnRows(port, own.matches(outcome.observed()));
    List<Opaque> opaque = port.nodes(Opaque.class).stream().filter(Opaque::isReached).toList();
    opaque.forEach(cautions::ranInEachWorld);
    if (!opaque.isEmpty() && OpenChoices.in(port).isEmpty()) {
      engine.withStored(query.ownRows(), this::testRowOrder);
    }
    return sampled(Method.WORLDS, reason, outcome.tally());
  }

  /**
   * A plan that misreads the SQL gives other rows. So may a right one, where the SQL leaves a
   * choice.
   */
  private void requireOwnRows(Port port, boolean same) throws Declined {
    if (same) {
      return;
    }
    Optional<String> choice = OpenChoices.in(plan);
    if (choice.isEmpty() && query.volatileFunction().isEmpty()) {
      throw new Declined(MISREAD);
    }
    requireSettledRows(port);
    if (query.volatileFunction().isEmpty()) {
      choice.ifPresent(cautions::choseOtherwise);
    }
  }

  /** A choice excuses only what it can change. */
  private void requireSettledRows(Port port) throws Declined {
    if (!Declined.attempt(() -> query.agreesWhereSettled(port.input()))) {
      throw new Declined(MISREAD);
    }
  }

  private Measurement fallBack(String cause) {
    Measurement measurement = rerun(cause);
    cautions.fellToRerun(cause);
    return measurement;
  }

  private Measurement rerun(String reason) {
    refuseHiddenRead(query.mentions());
    if (query.flaggedTables().isEmpty()) {
      return untouched(Method.RERUN, reason);
    }
    // A plan that gave other rows than the database cannot vouch that no choice is left.
    Optional<String> choice =
        OpenChoices.in(plan)
            .or(() -> query.calls().anyChoice().filter(any -> reason.equals(MISREAD)));
    choice.ifPresent(open -> cautions.openChoice(open, "`rerun`"));
    Tally tally =
        engine.withStored(
            query.ownRows(),
            observed -> {
              // A fault of the port's own must show here, where no drawn value can be blamed.
              Fingerprint.of(engine, shape.columns(), observed);
              if (choice.isEmpty()) {
                testRowOrder(observed);
              }
              try {
                return samplers
                    .rerun()
                    .of(query.toRerun(shape), observed)
                    .evaluate(engine, shape, progress)
                    .tally();
              } catch (Problem failure) {
                throw Problem.of(failure.kind(), Declined.drawnValueFailed(failure), failure);
              }
            });
    return sampled(Method.RERUN, reason, tally);
  }

  private boolean testRowOrder(Relation observed) {
    boolean repeats =
        query.volatileFunction().isPresent()
            || samplers.rerun().repeats(query.toRerun(shape), observed);
    if (!repeats) {
      cautions.dependsOnRowOrder();
    }
    return repeats;
  }

  private void refuseHiddenRead(Mentions sql) {
    sql.hiddenRead(
            table ->
                labels.inputs().stream()
                    .anyMatch(input -> input.table().equals(table) && input.hasFlags()))
        .ifPresent(
            read -> {
              throw refusal(
                  "`"
                      + read
                      + "` may read a flagged table where no repair can replace it. Select from the"
                      + " table by its name.");
            });
  }

  /** With nothing to repair, every world is the observed one. */
  private Measurement untouched(Method method, String reason) {
    OwnResult own = query.ownResult();
    Tally tally = Tally.allSimilar(own.fingerprint().rows(), samplers.count(), own.cells());
    return Measurement.of(method.toString(), reason, shape, tally, true).unreached();
  }

  private Measurement sampled(Method method, String reason, Tally tally) {
    cautions.aboutComparison(tally);
    return Measurement.of(method.toString(), reason, shape, tally, true);
  }

  private static Problem refusal(String message) {
    return Problem.of(Problem.Kind.INPUT, message, null);
  }
}
