package dev.sunstone.analysis.verify;

import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.CopyMeaning;
import dev.sunstone.analysis.assess.Detours;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Estimation;
import dev.sunstone.analysis.assess.InputFilters;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.proof.Claim;
import dev.sunstone.analysis.proof.Prover;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.analysis.verify.Verdict.Outcome;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Keys;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Property;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides the properties of a product's ports. Each is tested on the data, even if it has a proof.
 */
public final class Verification {
  private final Run run;
  private final Estimation estimation;
  private final int limit;
  private final List<PortQuery> prepared = new ArrayList<>();
  private final Map<Output, PortQuery> queries = new HashMap<>();
  private final Map<PortQuery, Boolean> differsAtSource = new HashMap<>();

  private record Finding(Outcome outcome, String reason, @Nullable RowList rows) {}

  public Verification(Run run, Settings settings, int limit) {
    this.run = run;
    this.estimation = new Estimation(run, settings, Progress.UNHEARD, false);
    this.limit = limit;
  }

  /** All are prepared first, so that one pass over a remote table copies what they read. */
  public List<Verdict> verdicts(Progress progress) {
    List<Supplier<Verdict>> tests =
        run.product().outputs().stream()
            .flatMap(port -> port.properties().stream().map(property -> guarded(port, property)))
            .toList();
    run.copy(prepared);
    List<Verdict> verdicts = new ArrayList<>();
    for (Supplier<Verdict> test : tests) {
      progress.at("properties", (double) verdicts.size() / tests.size());
      verdicts.add(test.get());
    }
    return verdicts;
  }

  /** One that fails, sooner or later, does not stop the others. */
  private Supplier<Verdict> guarded(Output port, Property property) {
    Function<Problem, Verdict> failed =
        problem -> {
          Problem placed = problem.at(property.place());
          return new Verdict(
              port.name(), property, Outcome.FAILED, placed.getMessage(), null, placed);
        };
    try {
      Supplier<Finding> test = prepare(port, property);
      return () -> {
        try {
          Finding found = test.get();
          return new Verdict(port.name(), property, found.outcome, found.reason, found.rows, null);
        } catch (Problem problem) {
          return failed.apply(problem);
        }
      };
    } catch (Problem problem) {
      return () -> failed.apply(problem);
    }
  }

  private Supplier<Finding> prepare(Output output, Property property) {
    PortQuery port = queries.computeIfAbsent(output, absent -> new PortQuery(run, output, null));
    if (property.demand() instanceof Property.UnaffectedBy unaffected) {
      TableCheck check = run.check(unaffected.check());
      prepared.add(port);
      return () -> unaffected(port, check);
    }
    RowProperty ofRows = RowProperty.of(run, output, port, property);
    prepared.addAll(ofRows.queries());
    return () -> decide(ofRows);
  }

  /** What is true of a copy says nothing of a source that was seen to give other rows. */
  private void requireTheSourcesRows(RowProperty property) {
    for (PortQuery query : property.queries()) {
      if (differsAtSource.computeIfAbsent(query, this::compareWithSource)) {
        throw Problem.input(
            query.text().place(),
            "the source gives other rows for this SQL than Sunstone's copy, so there is no verdict."
                + " Compare text under one collation, and round averages.");
      }
    }
  }

  private boolean compareWithSource(PortQuery query) {
    return new CopyMeaning(run, query).compareRows(query.plan()).differs();
  }

  private Finding decide(RowProperty property) {
    Engine engine = run.engine();
    property.queries().forEach(this::warnOfOpenChoice);
    requireTheSourcesRows(property);
    Optional<Claim> claim = property.claim();
    Optional<List<LabelledTable>> keys = claim.flatMap(each -> Prover.prove(each, engine));
    List<LabelledTable> broken =
        keys.orElse(List.of()).stream()
            .filter(table -> !Keys.hold(engine, table.rows(), table.key()))
            .toList();
    String ofBrokenKeys =
        broken.isEmpty()
            ? ""
            : ". It would follow from " + keys(broken) + ", which this data repeats or leaves NULL";
    Optional<Finding> refuted =
        engine.withStored(
            property.counterexamples(), rows -> refutation(property, rows, ofBrokenKeys));
    if (refuted.isPresent()) {
      return refuted.get();
    }
    if (keys.isPresent()
        && broken.isEmpty()
        && Streams.zip(
                property.queries().stream(),
                claim.orElseThrow().plans().stream(),
                Verification::readsRightly)
            .allMatch(isSo -> isSo)) {
      return new Finding(
          Outcome.PROVED,
          "for all data" + (keys.get().isEmpty() ? "" : " that fits " + keys(keys.get())),
          null);
    }
    boolean isEmpty = !engine.exists(property.contained().orElse(property.port()).ownRows());
    return new Finding(
        Outcome.HOLDS,
        "on this data" + (isEmpty ? ", which gives no row to test" : "") + ofBrokenKeys,
        null);
  }

  private Optional<Finding> refutation(
      RowProperty property, Relation counterexamples, String remark) {
    long count = run.engine().count(counterexamples);
    if (count == 0) {
      return Optional.empty();
    }
    String reason =
        property.contained().isPresent()
            ? "the port lacks " + Numbers.count((double) count, "row")
            : "rows share " + Numbers.count((double) count, "value");
    RowList first =
        RowList.ordered(run.engine(), property.counterexampleColumns(), counterexamples, List.of())
            .list(limit);
    return Optional.of(new Finding(Outcome.REFUTED, reason + remark, first));
  }

  private Finding unaffected(PortQuery port, TableCheck check) {
    Optional<TrackedRel> plan = port.planForProof();
    if (plan.isPresent()
        && new Detours(run).into(port).isEmpty()
        && plan.get().nodes(Scan.class).stream().noneMatch(scan -> mayFeel(scan, check))
        && readsRightly(port, plan.get())) {
      return new Finding(
          Outcome.PROVED, "for all data: the port reads nothing that the check flags", null);
    }
    if (check.flagged() == 0) {
      return new Finding(Outcome.HOLDS, "on this data, in which the check flags nothing", null);
    }
    EstimatedPort estimated = estimation.estimate(port, repairs -> {});
    RowList changed =
        estimated.causes().contains(check)
            ? SuspectRows.changedBy(estimated, check).list(limit)
            : new RowList(List.of(), List.of(), false);
    if (!changed.rows().isEmpty()) {
      return new Finding(Outcome.REFUTED, "repairing what the check flags changes rows", changed);
    }
    requireFixedInputs(port, check);
    List<Doubt> doubts = estimated.measurement().doubts();
    if (!doubts.isEmpty()) {
      throw Problem.input(
          port.text().place(), "there is no verdict, because " + doubts.get(0).message());
    }
    return new Finding(
        Outcome.HOLDS,
        "on this data, in " + Numbers.count(estimated.samplers().count(), "sampled repair"),
        null);
  }

  /** No repair is tried on an input's `where`, so finding no change there would mean nothing. */
  private void requireFixedInputs(PortQuery port, TableCheck check) {
    InputFilters filters = new InputFilters(run);
    for (LabelledTable table : port.tablesRead()) {
      if (filters.restsOn(table, check)) {
        throw Problem.input(
            port.text().place(),
            "the `where` of "
                + table
                + " reads cells that this check flags, and repairs do not reach it. Move that"
                + " condition into the port's SQL.");
      }
    }
  }

  /**
   * An input's `where` reads cells too, and a view or a partition shows rows under another name.
   */
  private boolean mayFeel(Scan scan, TableCheck check) {
    Table read = scan.table().table();
    Set<String> inWhere = new InputFilters(run).words(read);
    if (!Collections.disjoint(inWhere, Set.of("select", "from"))) {
      return true;
    }
    if (!scan.table().equals(check.damaged())) {
      // Orphans with no `fault` may have lost their parents.
      return check.damages(scan.table()) || read.mayOverlap(check.damaged().table());
    }
    Predicate<Integer> isInWhere =
        at -> inWhere.contains(new InputColumn(scan.table(), at).name().toLowerCase(Locale.ROOT));
    return check.flagsRows()
        || check.reaches(scan.table(), scan.columns())
        || check.columns().stream().anyMatch(isInWhere.or(scan.columns()::contains));
  }

  /**
   * A proof is about a plan, so the plan must give the rows that the database gives for the SQL.
   */
  private static boolean readsRightly(PortQuery query, TrackedRel plan) {
    try {
      return query.ownFingerprint().matches(query.fingerprintOf(plan));
    } catch (Unplannable e) {
      return false;
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return false;
    }
  }

  private void warnOfOpenChoice(PortQuery query) {
    Optional<String> choice = query.volatileFunction().or(() -> OpenChoices.in(query.plan()));
    String effect =
        " leaves the database a choice, so another run on this data may give other rows.";
    choice.ifPresent(open -> query.warn("open-choice", open + effect));
  }

  private static String keys(List<LabelledTable> tables) {
    Function<LabelledTable, String> key =
        table -> table + "(" + Sql.list(table.key(), at -> new InputColumn(table, at).name()) + ")";
    return (tables.size() == 1 ? "the key " : "the keys ") + Sql.list(tables, key);
  }
}
