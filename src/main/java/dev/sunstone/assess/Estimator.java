package dev.sunstone.assess;

import com.google.common.base.Suppliers;
import dev.sunstone.count.Comparison;
import dev.sunstone.count.Counts;
import dev.sunstone.count.Fingerprint;
import dev.sunstone.count.Masks;
import dev.sunstone.count.Shape;
import dev.sunstone.count.Tally;
import dev.sunstone.engine.Engine;
import dev.sunstone.engine.EngineFault;
import dev.sunstone.label.Labels;
import dev.sunstone.parse.Mentions;
import dev.sunstone.parse.Unplannable;
import dev.sunstone.plan.Exactness;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.split.Budget;
import dev.sunstone.split.Interpreter;
import dev.sunstone.split.Unsplittable;
import dev.sunstone.sql.Sql;
import dev.sunstone.worlds.Rerun;
import dev.sunstone.worlds.Worlds;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** Chooses the method for one port, runs it, and holds its observed rows to the database's own. */
final class Estimator {
  /** Above this many rows in flagged tables, sampling inside the database is much the faster. */
  private static final long MOST_ROWS_TO_SPLIT = 2_000_000;

  static final String EXACT_UNFOLDED = "it is exact for this plan, taken as one query";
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
  private final IntConsumer progress;

  private final Supplier<Fingerprint> ownResult;

  /**
   * The plan over the flags that were found, and the two methods that sample, over the same draws.
   */
  record Samplers(ProductPlan plan, Worlds worlds, Rerun rerun, int count) {}

  /** A method cannot give a number that deserves trust. */
  private static final class Declined extends Exception {
    private static final long serialVersionUID = 1L;

    Declined(String reason) {
      super(reason);
    }
  }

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
    this.ownResult = Suppliers.memoize(query::ownFingerprint);
  }

  Measurement measure(Method method) {
    // A client's SQL is known to be harmless only in the engine's dialect.
    if (!query.isFromClient() && query.hasSql()) {
      cautions.compareWithRemoteSource(plan);
    }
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
      throw refusal(
          declined.getMessage()
              + ". Use --method "
              + (method == Method.SPLIT ? "worlds" : "rerun")
              + " or auto.");
    }
  }

  /** The port's own SELECT, if it is opaque and no flag reaches it through a tracked operator. */
  static Optional<Opaque> opaqueRoot(Port port) {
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
    String whyNotSplit =
        Exactness.uncovered(port)
            .map(Estimator::reached)
            .or(this::cannotSplit)
            .or(() -> tooLarge(port))
            .orElse(null);
    Port exact = whyNotSplit == null ? forSplit(port) : port;
    whyNotSplit = whyNotSplit == null ? Exactness.doubt(exact).orElse(null) : whyNotSplit;
    if (whyNotSplit == null) {
      try {
        return split(
            exact,
            Budget.modest(),
            exact.equals(port) ? "it is exact for this plan" : EXACT_UNFOLDED);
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
    Optional<TrackedRel> uncovered = Exactness.uncovered(port);
    if (uncovered.isPresent()) {
      throw new Declined(
          "`split` does not cover the operator "
              + uncovered.get().operator()
              + " ("
              + uncovered.get().detail()
              + ")");
    }
    if (cannotSplit().isPresent()) {
      throw new Declined(cannotSplit().get());
    }
    Port best = forSplit(port);
    Optional<String> doubt = Exactness.doubt(best);
    Measurement measurement =
        split(
            best,
            Budget.utmost(),
            doubt.isEmpty() && !best.equals(port)
                ? EXACT_UNFOLDED
                : "it was asked for, and "
                    + (doubt.isEmpty() ? "is exact for this plan" : "may be off"));
    doubt.ifPresent(cautions::splitIsInexact);
    return measurement;
  }

  /**
   * Two tests of one cell are one function only if the optimiser sees both, so definitions may have
   * to be unfolded.
   */
  private Port forSplit(Port port) {
    return Optional.of(port)
        .filter(own -> own.nodes(Named.class).size() > 1 && Exactness.splitsTwice(own))
        .flatMap(own -> query.unfolded(true))
        .map(whole -> new Port(samplers.plan().of(whole), port.name(), shape))
        .filter(whole -> Exactness.uncovered(whole).isEmpty())
        .orElse(port);
  }

  private Measurement split(Port port, Budget budget, String reason) throws Declined {
    Fingerprint own = ownResult.get();
    Tally tally = attempt(() -> Interpreter.evaluate(engine, port, budget));
    requireOwnRows(
        port,
        tally.rows() == own.rows()
            && own.matches(attempt(() -> query.fingerprintOf(port.input()))));
    return Measurement.of(Method.SPLIT.toString(), reason, shape, tally, false)
        .withWorlds(spread(plan));
  }

  /**
   * An exact expectation says nothing of the spread, so worlds are sampled for the interval alone.
   */
  private List<Counts> spread(Port port) {
    try {
      return samplers.count() < Interval.FEWEST_WORLDS
          ? List.of()
          : attempt(() -> samplers.worlds().of(port).evaluate(engine, shape, progress))
              .tally()
              .worlds();
    } catch (Declined declined) {
      cautions.noInterval(String.valueOf(declined.getMessage()));
      return List.of();
    }
  }

  private Measurement worlds(Port port, String reason) throws Declined {
    Fingerprint own = ownResult.get();
    Comparison.Outcome outcome =
        attempt(() -> samplers.worlds().of(port).evaluate(engine, shape, progress));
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
    if (!attempt(() -> query.agreesWhereSettled(port.input()))) {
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
    Optional<String> choice = OpenChoices.in(plan);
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
                throw Problem.of(failure.kind(), drawnValueFailed(failure), failure);
              }
            });
    return sampled(Method.RERUN, reason, tally);
  }

  private boolean testRowOrder(String observed) {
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
    Masks one = new Masks(1);
    String rows =
        engine.view("SELECT *, " + one.full() + " AS m FROM " + Sql.derived(query.ownRows()));
    Tally tally = new Comparison(engine, shape, one).ofUntouched(rows);
    return Measurement.of(
        method.toString(),
        reason,
        shape,
        Tally.allSimilar(tally.rows(), samplers.count(), tally.cells()),
        true);
  }

  private Measurement sampled(Method method, String reason, Tally tally) {
    cautions.aboutComparison(tally);
    return Measurement.of(method.toString(), reason, shape, tally, true);
  }

  /** The port's own SQL has already run on the observed data, so a failure here is not its own. */
  private static <T> T attempt(Supplier<T> method) throws Declined {
    try {
      return method.get();
    } catch (Unsplittable e) {
      throw new Declined(e.reason());
    } catch (Unplannable e) {
      throw new Declined(e.reason());
    } catch (Problem failure) {
      failure.rethrowIfOfSource();
      throw new Declined(
          EngineFault.isAboutValues(failure)
              ? drawnValueFailed(failure)
              : "the engine refused the plan's SQL (" + failure.getMessage() + ")");
    }
  }

  private static String drawnValueFailed(Problem failure) {
    return EngineFault.isAboutValues(failure)
        ? "the port runs on the observed data, but a drawn value caused it to fail ("
            + failure.getMessage()
            + ")"
        : failure.getMessage();
  }

  private static String reached(TrackedRel node) {
    return node instanceof Opaque part
        ? "flags reach a part that is rerun (" + part.sql().reason() + ")"
        : "flags reach the "
            + node.operator()
            + " ("
            + StringUtils.abbreviate(node.detail(), 60)
            + ")";
  }

  private Optional<String> cannotSplit() {
    if (!Exactness.isSmall(plan)) {
      return Optional.of("`split` would compute its shared parts too often");
    }
    return engine.sharesRows()
        ? Optional.empty()
        : Optional.of("`split` would bring rows out of the cluster");
  }

  private static Optional<String> tooLarge(Port port) {
    long rows =
        port.nodes(Scan.class).stream()
            .filter(Scan::isReached)
            .mapToLong(scan -> scan.table().rowCount())
            .sum();
    return rows > MOST_ROWS_TO_SPLIT
        ? Optional.of(String.format(Locale.ROOT, "its flagged tables have %,d rows", rows))
        : Optional.empty();
  }

  private static Problem refusal(String message) {
    return Problem.of(Problem.Kind.INPUT, message, null);
  }
}
