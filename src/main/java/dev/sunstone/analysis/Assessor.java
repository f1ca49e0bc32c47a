package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Audit;
import dev.sunstone.analysis.assess.Cautions;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Estimation;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortByPort;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.ProductQuality;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.ReferenceKeys;
import dev.sunstone.analysis.assess.ReviewSampling;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.blame.Blame;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.analysis.change.Change;
import dev.sunstone.analysis.change.Comparing;
import dev.sunstone.analysis.explain.Explainer;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.analysis.fix.Fixes;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.analysis.lineage.Tracing;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.analysis.verify.Guarantees;
import dev.sunstone.analysis.verify.Specification;
import dev.sunstone.analysis.verify.Verdict;
import dev.sunstone.analysis.verify.Verification;
import dev.sunstone.analysis.whatif.Outlook;
import dev.sunstone.analysis.whatif.Question;
import dev.sunstone.analysis.whatif.WhatIf;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Activity;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.Port;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.review.NewSheet;
import dev.sunstone.source.Source;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;

/** Answers each command's question about a product. */
public final class Assessor {

  private final Activity activity;
  private final Warnings warnings;
  private final Progress progress;
  private final boolean showsData;

  /** Warnings are the caller's, so that it has them even if the run fails. */
  public Assessor(Activity activity, Warnings warnings, Progress progress) {
    this(activity, warnings, progress, true);
  }

  private Assessor(Activity activity, Warnings warnings, Progress progress, boolean showsData) {
    this.showsData = showsData;
    this.activity = activity;
    this.warnings = warnings;
    this.progress = progress;
  }

  /** One whose answers have no rows, and no name that was made of a cell's value. */
  public Assessor withoutData() {
    return new Assessor(activity, warnings, progress, false);
  }

  public Activity activity() {
    return activity;
  }

  public Assessment assess(Product product, Settings settings) {
    return estimate(product, settings, false, port -> Optional.empty());
  }

  public Assessment explain(Product product, Settings settings) {
    return estimate(product, settings, true, port -> Optional.of(Explainer.of(port)));
  }

  /** Explains a caller's plan. Throws {@link Unplannable} if only rerunning it could. */
  public Assessment track(Product product, Settings settings, RelNode plan) {
    try (Run run =
        open(product.asking(Output.adHoc(new Text("", Place.option("RelNode")), null)))) {
      return new Estimation(run, settings, progress, true)
          .run(output -> new PortQuery(run, plan, output), port -> Optional.of(Explainer.of(port)));
    }
  }

  public Ranking blame(Product product, Settings settings) {
    try (Run run = open(product)) {
      return rank(run, settings, false, port -> Optional.empty());
    }
  }

  /** All that is known of a product, from one state of its source. */
  public Survey survey(Product product, Settings settings) {
    try (Run run = open(product)) {
      Surveying surveying = new Surveying(run, showsData);

      return surveying.survey(
          rank(
              run,
              settings,
              true,
              port -> {
                surveying.add(port);
                return port.query().hasSecretNames()
                    ? Optional.empty()
                    : Optional.of(Explainer.of(port));
              }));
    }
  }

  /** What can be promised of each port. */
  public Guarantees guarantees(Product product, Settings settings) {
    List<Guarantees.OfPort> ports = new ArrayList<>();
    Assessment estimate =
        estimate(
            product,
            settings,
            false,
            port -> {
              ports.add(Guarantees.of(port));
              return Optional.empty();
            });
    return new Guarantees(estimate, ports);
  }

  /** An estimate with each port's origins, and if asked the counts at each node of its plan. */
  public Lineage trace(Product product, Settings settings, boolean explains) {
    Tracing.requireDistinctNames(product);
    Instant started = Instant.now();
    // One command may trace several products, and each keeps its own warnings.
    Warnings own = new Warnings();
    try (Run run = new Run(product, started, Source.Copying.ON_REQUEST, activity, own)) {
      Tracing tracing = new Tracing(run);
      return tracing.lineage(
          started,
          new Estimation(run, settings, progress, explains)
              .run(
                  port -> {
                    tracing.add(port);
                    return explains ? Optional.of(Explainer.of(port)) : Optional.empty();
                  }));
    } finally {
      own.list().forEach(warning -> warnings.add(warning.code(), warning.message()));
    }
  }

  /** A verdict on each property, with up to so many counterexamples. */
  public List<Verdict> verify(Product product, Settings settings, int limit) {
    try (Run run = open(product)) {
      return new Verification(run, settings, limit).verdicts(progress);
    }
  }

  /** The ports and their properties as a B machine. */
  public String specify(Product product) {
    try (Run run = open(product)) {
      return Specification.of(run);
    }
  }

  /** The suspect rows of a product's only port. */
  public <T> Listed<T> rows(
      Product product,
      Settings settings,
      Set<SuspectRows.Extra> extras,
      Function<RowSource, T> reader) {
    return list(product, settings, port -> reader.apply(SuspectRows.of(port, extras)));
  }

  /** The figures of a product's only port. */
  public <T> Listed<T> figures(
      Product product, Settings settings, Figures.Choice choice, Function<Figures, T> reader) {
    return list(product, settings, port -> reader.apply(new Figures(port, choice)));
  }

  public Outlook whatIf(Product product, Settings settings, Question question) {
    try (Run run = open(product)) {
      return new WhatIf(run, settings, question, progress).outlook();
    }
  }

  public Change compare(Product product, Product base, Settings settings, Change.Terms terms) {
    return Comparing.of(product, base, settings, terms, activity, warnings, progress);
  }

  public NewSheet review(
      Product product, Text input, int rows, long seed, Path file, boolean isAtSomePorts) {
    try (Run run = open(product)) {
      return new ReviewSampling(run).sheet(input, rows, seed, file, isAtSomePorts);
    }
  }

  /** Asks what to do about flagged rows. */
  public <T> T fixing(Product product, Settings settings, Function<Fixes, T> question) {
    try (Run run = open(product)) {
      return question.apply(new Fixes(run, settings));
    }
  }

  public <T> T flaggedRows(Product product, Text check, Function<RowSource, T> reader) {
    try (Run run = open(product)) {
      TableCheck found = run.check(check);
      found.table().expectToRead(Util.range(found.table().columns().size()));
      run.copy(List.of());
      return reader.apply(RowList.flaggedBy(run.engine(), found));
    }
  }

  /**
   * Assesses each product on its own, and gives the weakest first. One that fails does not stop the
   * others.
   */
  public List<MeshEntry> mesh(List<Path> files, Settings settings) {
    List<MeshEntry> entries = new ArrayList<>();
    for (Path file : files) {
      Warnings own = new Warnings();
      Progress within = (step, done) -> progress.at(step, (entries.size() + done) / files.size());
      try {
        Product product = ProductReader.read(file);
        if (product.outputs().isEmpty()) {
          throw Problem.input(
              new Place(file.toString(), 1), "the product has no `outputs`. Add one.");
        }
        List<String> upstream =
            product.upstreams().stream()
                .map(up -> product.nameOf(up.product()))
                .distinct()
                .toList();
        entries.add(
            new MeshEntry(
                file,
                upstream,
                new Assessor(activity, own, within).assess(product, settings),
                null));
      } catch (Problem problem) {
        entries.add(
            new MeshEntry(file, List.of(), null, problem.at(new Place(file.toString(), 0))));
      }
      own.list().forEach(warning -> warnings.add(warning.code(), file + ": " + warning.message()));
    }
    return entries.stream().sorted(Comparator.comparingDouble(MeshEntry::rank)).toList();
  }

  /** The plans alone, in which every checked column counts as flagged. */
  public Assessment plan(Product product, Settings settings) {
    try (Run run = open(product)) {
      List<PortResult> ports = new ArrayList<>();
      for (Output output : product.outputs()) {
        ports.add(
            run.guarded(
                output,
                weight -> {
                  PortQuery query = new PortQuery(run, output, null);
                  Shape shape = query.shape();
                  PlanNode plan =
                      query.hasSecretNames()
                          ? null
                          : Explainer.withoutCounts(new Port(query.plan(), output.name(), shape));
                  return PortResult.of(query, shape, weight, null, plan);
                }));
      }
      return new Assessment(
          Assessment.Kind.PLAN_ONLY,
          product.name(),
          null,
          null,
          product.prior().toString(),
          settings.seed(),
          null,
          List.of(),
          List.of(),
          List.of(),
          ports,
          Assessment.OfDbt.of(run, ports),
          warnings.list());
    }
  }

  /** The exact counts, given a clean copy of the inputs. */
  public Assessment audit(Product product, SourceSpec reference) {
    if (!product.upstreams().isEmpty()) {
      throw Problem.input(
          product.upstreams().get(0).name().place(),
          "`audit` has no clean copy of another product's source. Audit that product, or write its"
              + " SQL into this one.");
    }
    Instant now = Instant.now();
    PortByPort.begin(product, Assessment.Kind.AUDIT, progress);
    try (Run run = new Run(product, now, Source.Copying.AT_ONCE, activity, warnings);
        Source clean =
            Source.open(reference, product, now, Source.Copying.AT_ONCE, activity, warnings)) {
      ReferenceKeys keys = new ReferenceKeys(run, clean);
      List<CheckCount> checks = run.checkCounts();
      Function<List<PortResult>, Assessment> report =
          ports ->
              new Assessment(
                  Assessment.Kind.AUDIT,
                  product.name(),
                  ProductQuality.of(ports),
                  null,
                  product.prior().toString(),
                  Settings.DEFAULT_SEED,
                  null,
                  checks,
                  List.of(),
                  List.of(),
                  ports,
                  Assessment.OfDbt.of(run, ports),
                  warnings.list());
      PortByPort.Work audit =
          (position, weight) ->
              new Audit(run, clean, keys, product.outputs().get(position)).result(weight);
      return report.apply(new PortByPort(run, progress).assess(audit, report));
    }
  }

  private Assessment estimate(
      Product product,
      Settings settings,
      boolean explains,
      Function<EstimatedPort, Optional<PlanNode>> further) {
    try (Run run = open(product)) {
      return new Estimation(run, settings, progress, explains).run(further);
    }
  }

  private <T> Listed<T> list(
      Product product, Settings settings, Function<EstimatedPort, T> reader) {
    List<T> rows = new ArrayList<>();
    Assessment estimate =
        estimate(
            product,
            settings,
            false,
            port -> {
              new Cautions(port.run(), port.query(), port.shape()).aboutListedKeys(port.plan());
              rows.add(reader.apply(port));
              return Optional.empty();
            });
    return new Listed<>(estimate, rows.stream().findFirst());
  }

  private Ranking rank(
      Run run,
      Settings settings,
      boolean explains,
      Function<EstimatedPort, Optional<PlanNode>> further) {
    Blame blame = new Blame();
    Estimation estimation = new Estimation(run, settings, progress, explains);
    Assessment estimate =
        estimation.run(
            port -> {
              blame.add(port);
              return further.apply(port);
            });
    return new Ranking(
        estimate,
        blame.gains(run, estimation.repairs(), estimate.ports()),
        run.product().outputs().equals(run.product().ports()));
  }

  private Run open(Product product) {
    progress.at("source", 0);
    PortByPort.begin(product, Assessment.Kind.ESTIMATE, progress);
    Run run = new Run(product, Instant.now(), Source.Copying.ON_REQUEST, activity, warnings);
    if (!showsData) {
      run.hideData();
    }
    return run;
  }
}
