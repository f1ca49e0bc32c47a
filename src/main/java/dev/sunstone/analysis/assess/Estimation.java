package dev.sunstone.analysis.assess;

import com.google.common.base.Suppliers;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.check.Review;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.repairs.Question;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.eval.rerun.Rerun;
import dev.sunstone.eval.worlds.Sharing;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** One estimate of a product: its checks first, and then each port in turn. */
public final class Estimation {

  private static final int PORTS_AHEAD = 3;

  private final Run run;
  private final Settings settings;
  private final Progress progress;
  private final Supplier<Estimator.Samplers> samplers = Suppliers.memoize(this::newSamplers);

  private final Supplier<Integer> worldCount = Suppliers.memoize(this::countWorlds);
  private final Supplier<Repairs> repairs = Suppliers.memoize(this::newRepairs);
  private final Supplier<Estimator.Samplers> secondLook =
      Suppliers.memoize(() -> samplers(samplers.get().plan(), repairs.get().withAlternatives()));
  private final Supplier<FreshValues> fresh =
      Suppliers.memoize(() -> new FreshValues(repairs.get()));
  private final Supplier<Doubts> doubts = Suppliers.memoize(this::newDoubts);
  private final List<PortQuery> prepared = new ArrayList<>();
  private final boolean explains;

  /** Takes whether the inner nodes will be counted too. */
  public Estimation(Run run, Settings settings, Progress progress, boolean explains) {
    this.explains = explains;
    this.run = run;
    this.settings = settings;
    this.progress = progress;
  }

  /** Takes what else is to be done with each port, which may give it a plan to show. */
  public Assessment run(Function<EstimatedPort, Optional<PlanNode>> further) {
    if (runsAhead()) {
      OwnResult.announce(run.source(), run.product().outputs());
    }
    return run(output -> new PortQuery(run, output, null), further);
  }

  public Assessment run(
      Function<Output, PortQuery> plan, Function<EstimatedPort, Optional<PlanNode>> further) {
    Product product = run.product();
    // Planning every port first lets one pass over a table keep all the columns that they read.

    List<Supplier<PortQuery>> queries =
        product.outputs().stream().map(output -> prepare(() -> plan.apply(output))).toList();
    run.copy(prepared);
    progress.at("checks", 0);
    List<CheckCount> checks = run.checkCounts();
    WeakChecks.warn(run);

    int worlds = samplers.get().count();
    List<ReviewSummary> reviews = run.reviews();
    BiFunction<List<PortResult>, List<ColumnPrior>, Assessment> report =
        (ports, priors) ->
            new Assessment(
                Assessment.Kind.ESTIMATE,
                product.name(),
                ProductQuality.of(ports),
                ProductQuality.interval(ports),
                product.prior().toString(),
                settings.seed(),
                worlds,
                checks,
                priors,
                reviews,
                ports,
                Assessment.OfDbt.of(run, ports),
                run.warnings().list());
    PortByPort.Work work =
        (done, weight) -> {
          startAhead(queries, done);
          EstimatedPort port =
              estimate(
                  queries.get(done).get(),
                  drawn -> progress.atPort(product, done, (double) drawn / worlds));
          return PortResult.of(
              port.query(),
              port.shape(),
              weight,
              port.measurement(),
              further.apply(port).orElse(null));
        };
    List<PortResult> ports =
        new PortByPort(run, progress).assess(work, done -> report.apply(done, List.of()));
    // After a port has lost the connection, nothing more can be asked.
    if (ports.stream()
        .noneMatch(port -> port.error() != null && port.error().kind() == Problem.Kind.SOURCE)) {
      run.labels().inputs().forEach(table -> table.warnOfGuesses(run.warnings()));
      new InputFilters(run).warnOfFlags();
    }
    return report.apply(ports, run.priors());
  }

  private void startAhead(List<Supplier<PortQuery>> queries, int done) {
    if (runsAhead()
        && queries.size() > 1
        && (settings.method() != Method.SPLIT
            || samplers.get().count() >= Interval.FEWEST_WORLDS)) {
      queries.stream()
          .limit(done + PORTS_AHEAD + 1L)
          .skip(done == 0 ? 0 : done + PORTS_AHEAD)
          .forEach(this::expect);
    }
  }

  public EstimatedPort estimate(PortQuery query, IntConsumer within) {
    Shape shape = query.shape();
    Port plan = new Port(samplers.get().plan().of(query.definition()), query.name(), shape);
    // A client's SQL is known to be harmless only in the engine's dialect.
    CopyMeaning copy = new CopyMeaning(run, query);
    Optional<Doubt> otherRows =
        query.isFromClient() || !query.hasSql() ? Optional.empty() : copy.compareRows(plan).doubt();
    Measurement measurement =
        new Estimator(run, samplers.get(), query, shape, plan, within)
            .measure(settings.method())
            .given(
                plan.nodes(Scan.class).stream()
                    .flatMap(scan -> scan.table().review().stream())
                    .map(Review::summary)
                    .toList());
    List<Doubt> all =
        new ArrayList<>(doubts.get().of(new Reach(query.mentions(), query.entry(), plan)));
    if (measurement.isReached()) {
      otherRows.ifPresent(all::add);
      all.addAll(copy.ofDrawnValues(plan));
    }
    EstimatedPort port =
        new EstimatedPort(
            run, samplers.get(), query, shape, plan, measurement.doubted(all), UnknownFigures.NONE);
    return measurement.isReached() ? grounded(port) : port;
  }

  /** Adds what the port's repairs rest on, and takes out the figures that nothing tells. */
  private EstimatedPort grounded(EstimatedPort port) {
    FreshValues values = fresh.get();
    PortQuery query = port.query();
    values
        .guesses(port.plan(), port.shape(), query)
        .forEach(guess -> run.warnings().add("fresh-value", "Port " + query.name() + ": " + guess));
    List<String> unknownIn = values.unknownIn(port);
    UnknownFigures unknown =
        unknownIn.isEmpty()
                || port.shape().measured().isEmpty()
                || !port.measurement().doubts().isEmpty()
            ? UnknownFigures.NONE
            : UnknownFigures.of(
                port,
                port.sampler(secondLook.get()),
                column -> values.holdsUnknown(port.plan().attributes().get(column)));
    List<Question> questions =
        port.reads().stream()
            .flatMap(read -> repairs.get().questions(read.left, read.right).stream())
            .distinct()
            .toList();
    Grounds grounds =
        new Grounds(
            values.originsIn(port),
            new OpenReadings(port, settings.seed()).among(questions),
            unknown.columns().isEmpty() ? List.of() : unknownIn);
    Measurement measured = port.measurement().on(grounds, unknown.columns());
    return new EstimatedPort(
        run, port.samplers(), query, port.shape(), port.plan(), measured, unknown);
  }

  public Repairs repairs() {
    return repairs.get();
  }

  private Doubts newDoubts() {
    DbtModels models = new DbtModels(run);
    models.compareIncrements();
    return new Doubts(run, samplers.get().plan(), models);
  }

  private boolean runsAhead() {
    return settings.method() != Method.RERUN && run.source().canRunAhead();
  }

  private void expect(Supplier<PortQuery> port) {
    try {
      samplers
          .get()
          .worlds()
          .expect(samplers.get().plan().of(port.get().definition()), port.get().shape(), true);
    } catch (Problem unprepared) {
      // The fault shows again in the port's turn.
    }
  }

  private int countWorlds() {
    return run.worlds(settings);
  }

  private Repairs newRepairs() {
    return new Repairs(run.engine(), settings.seed(), worldCount.get());
  }

  private Estimator.Samplers newSamplers() {
    return samplers(
        new ProductPlan(run.labels(), repairs.get(), run.checkedPorts()), repairs.get());
  }

  private Estimator.Samplers samplers(ProductPlan plan, WorldSource source) {
    int count = worldCount.get();
    Sharing sharing =
        Sharing.of(plan.graph(prepared.stream().map(PortQuery::definition).toList()), explains);
    return new Estimator.Samplers(
        plan,
        new Worlds(run.source(), source, count, sharing),
        new Rerun(run.source(), source, count),
        count);
  }

  /** A port that cannot be prepared fails in its turn. */
  private Supplier<PortQuery> prepare(Supplier<PortQuery> plan) {
    try {
      PortQuery query = plan.get();
      prepared.add(query);
      return () -> query;
    } catch (Problem problem) {
      return () -> {
        throw problem;
      };
    }
  }
}
