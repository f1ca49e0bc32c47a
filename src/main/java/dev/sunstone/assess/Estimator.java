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
import dev.sunstone.parse.Unplannable;
import dev.sunstone.plan.Exactness;
import dev.sunstone.plan.Port;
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

  private static final String UNREACHED = "no flag reaches it";
  private static final String MISREAD =
      "the plan's observed rows are not those that the database gives for the SQL";

  private final Engine engine;
  private final Samplers samplers;
  private final PortQuery query;
  private final Shape shape;
  private final Optional<Port> plan;
  private final Cautions cautions;
  private final IntConsumer progress;

  private final Supplier<Fingerprint> ownResult;

  /** The two methods that sample, over the same draws. */
  record Samplers(Worlds worlds, Rerun rerun, int count) {}

  /** A method cannot give a number that deserves trust. */
  private static final class Declined extends Exception {
    private static final long serialVersionUID = 1L;

    Declined(String reason) {
      super(reason);
    }
  }

  Estimator(
      Run run,
      Samplers samplers,
      PortQuery query,
      Shape shape,
      Optional<Port> plan,
      IntConsumer progress) {
    this.engine = run.engine();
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
    if (!query.isFromClient()) {
      cautions.compareWithRemoteSource(plan);
    }
    if (plan.isEmpty() && (method == Method.SPLIT || method == Method.WORLDS)) {
      throw refusal(
          "`"
              + method
              + "` needs a plan, and "
              + query.whyNoPlan()
              + ". Use --method rerun or auto.");
    }
    try {
      if (plan.isPresent() && !plan.get().isReached()) {
        return unreached(plan.get(), method);
      }
      cautions.aboutFreshValues(plan, samplers.rerun());
      plan.ifPresent(cautions::aboutFreshErrors);
      cautions.aboutVolatility();
      cautions.aboutFunctions();
      return switch (method) {
        case AUTO -> plan.isPresent() ? choose(plan.get()) : fallBack(query.whyNoPlan());
        case SPLIT -> splitOnDemand(plan.orElseThrow());
        case WORLDS -> worlds(plan.orElseThrow(), "it was asked for");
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

  /**
   * A plan that misread the SQL could have lost the very column that is flagged. So its word is
   * taken only once it has given the database's own rows, and {@code rerun} looks for itself.
   */
  private Measurement unreached(Port port, Method method) throws Declined {
    Measurement untouched = untouched(method == Method.AUTO ? Method.SPLIT : method, UNREACHED);
    if (samplers.rerun().flaggedTables(query.sql()).isEmpty()) {
      return untouched;
    }
    if (method == Method.RERUN
        && query.openChoice(plan).isEmpty()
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
            .or(this::keepsRowsInside)
            .or(() -> tooLarge(port))
            .or(() -> Exactness.doubt(port))
            .orElse(null);
    if (whyNotSplit == null) {
      try {
        return split(port, Budget.modest(), "it is exact for this plan");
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
    if (keepsRowsInside().isPresent()) {
      throw new Declined(keepsRowsInside().get());
    }
    Optional<String> doubt = Exactness.doubt(port);
    Measurement measurement =
        split(
            port,
            Budget.utmost(),
            "it was asked for, and " + (doubt.isEmpty() ? "is exact for this plan" : "may be off"));
    doubt.ifPresent(cautions::splitIsInexact);
    return measurement;
  }

  private Measurement split(Port port, Budget budget, String reason) throws Declined {
    Fingerprint own = ownResult.get();
    Tally tally = attempt(() -> Interpreter.evaluate(engine, port, budget));
    requireOwnRows(
        port,
        tally.rows() == own.rows()
            && own.matches(attempt(() -> query.fingerprintOf(port.input()))));
    return Measurement.of(Method.SPLIT.toString(), reason, shape, tally, false)
        .withWorlds(spread(port));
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
    Optional<String> choice = query.openChoice(plan);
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
    Rerun rerun = samplers.rerun();
    rerun
        .hiddenRead(query.sql())
        .ifPresent(
            read -> {
              throw refusal(
                  "`"
                      + read
                      + "` may read a flagged table where no repair can replace it. Select from the"
                      + " table by its name.");
            });
    if (rerun.flaggedTables(query.sql()).isEmpty()) {
      return untouched(Method.RERUN, reason);
    }
    Optional<String> choice = query.openChoice(plan);
    choice.ifPresent(open -> cautions.openChoice(open, "`rerun`"));
    Tally tally =
        engine.withStored(
            query.ownRows(),
            observed -> {
              // A fault of the port's own must show here, where no drawn value can be blamed.
              Fingerprint.of(engine, shape.columns(), observed);
              if (choice.isEmpty()
                  && query.volatileFunction().isEmpty()
                  && !rerun.repeats(query.sql(), observed, shape)) {
                cautions.dependsOnRowOrder();
              }
              try {
                return rerun
                    .of(query.sql(), observed, shape)
                    .evaluate(engine, shape, progress)
                    .tally();
              } catch (Problem failure) {
                throw Problem.of(failure.kind(), drawnValueFailed(failure), failure);
              }
            });
    return sampled(Method.RERUN, reason, tally);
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
    return "flags reach the "
        + node.operator()
        + " ("
        + StringUtils.abbreviate(node.detail(), 60)
        + ")";
  }

  private Optional<String> keepsRowsInside() {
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
