package dev.sunstone.analysis.whatif;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.sunstone.analysis.assess.Cautions;
import dev.sunstone.analysis.assess.CopyMeaning;
import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.eval.damage.DamagedWorlds;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.eval.rerun.Rerun;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A port as it is today, and what the trials do to it. */
final class TriedPort {
  private final Run run;
  private final PortQuery query;
  private final Shape shape;
  private final Tally today;
  private final boolean isRerun;
  private final SetMultimap<LabelledTable, Integer> read = LinkedHashMultimap.create();
  private final Set<LabelledTable> tables = new LinkedHashSet<>();
  private final Set<InputColumn> joined = new HashSet<>();

  TriedPort(Run run, PortQuery query, Method method) {
    this.run = run;
    this.query = query;
    this.shape = query.shape();
    this.today = query.today();
    query
        .mentions()
        .hiddenRead(any -> true)
        .ifPresent(
            read -> {
              throw Problem.input(
                  query.text().place(),
                  "`"
                      + read
                      + "` may read a table where no error can be put. Select from the table by its"
                      + " name.");
            });
    Cautions cautions = new Cautions(run, query, shape);
    new CopyMeaning(run, query).compareRows(query.plan());
    cautions.aboutVolatility();
    boolean isTrue = query.hasTruePlan();
    this.isRerun = method == Method.RERUN || !isTrue;
    if (isRerun || query.hasOpaqueNode()) {
      OpenChoices.in(query.plan()).ifPresent(choice -> cautions.openChoice(choice, "rerunning"));
    }
    if (isTrue) {
      query.plan().nodes(Scan.class).forEach(scan -> reads(scan.table(), scan.columns()));
      ColumnLineage.of(query.plan()).rows().stream()
          .filter(
              origin ->
                  origin.use() == ColumnLineage.Use.JOIN
                      || origin.use() == ColumnLineage.Use.GROUP_BY)
          .forEach(origin -> joined.add(origin.column()));
    } else {
      cautions.fellToRerun("its plan does not give the database's own rows");
      query
          .mentions()
          .tables()
          .forEach(table -> reads(run.labels().of(table), Util.range(table.columns().size())));
    }
  }

  String name() {
    return query.name();
  }

  Definition definition() {
    return query.definition();
  }

  Set<LabelledTable> tables() {
    return tables;
  }

  Set<Integer> columnsOf(LabelledTable table) {
    return read.get(table);
  }

  /** SQL that is rerun needs whole rows. */
  Collection<Integer> columnsKept(LabelledTable table) {
    return isRerun ? Util.range(table.columns().size()) : columnsOf(table);
  }

  boolean joinsOrGroupsBy(InputColumn column) {
    return joined.contains(column);
  }

  boolean isEmpty() {
    return today.rows() == 0;
  }

  boolean feels(Trial trial) {
    return tables.contains(trial.table()) && trial.reaches(read.get(trial.table()));
  }

  Finding.Harm unharmed() {
    return harm(
        List.of(
            new Comparison.Wrong(
                Counts.ZERO, Collections.nCopies(shape.columns().size(), CellErrors.ZERO))));
  }

  /** Lets the engine start on the port's rows in the worlds. */
  void expect(ProductPlan plan, Worlds worlds) {
    if (!isRerun) {
      worlds.expect(plan.of(query.definition()), shape, false);
    }
  }

  /** What each of the trials does to the port. */
  List<Finding.Harm> harms(DamagedWorlds damage, ProductPlan plan, Worlds worlds) {
    Sampler sampler =
        isRerun
            ? new Rerun(run.source(), damage, damage.count())
                .of(query.toRerun(shape, List.of(damage.strikes().table())))
            : worlds.of(new Port(plan.of(query.definition()), name(), shape));
    List<Comparison.Wrong> found = new ArrayList<>();
    sampler
        .batches()
        .forEach(
            batch ->
                sampler.read(
                    batch,
                    rows ->
                        found.addAll(
                            Comparison.ofDamage(
                                run.engine(), shape, shape.measured(), batch.masks(), rows))));
    return Lists.partition(found, damage.strikes().worlds()).stream().map(this::harm).toList();
  }

  private Finding.Harm harm(List<Comparison.Wrong> worlds) {
    Counts wrong = Counts.mean(worlds.stream().map(Comparison.Wrong::counts).toList());
    double all = today.rows() + wrong.missed();
    Map<String, @Nullable Double> biases = new LinkedHashMap<>();
    for (int column : shape.measured()) {
      CellErrors sums =
          worlds.stream()
              .map(world -> world.cells().get(column))
              .reduce(CellErrors.ZERO, CellErrors::plus);
      double bias = (0.0 - sums.excess()) / (worlds.size() * today.cells().get(column).magnitude());
      biases.put(shape.columns().get(column).name(), Double.isFinite(bias) ? bias : null);
    }
    return new Finding.Harm(
        all == 0 ? 0 : (wrong.different() + wrong.missed() + wrong.extra()) / all, biases, null);
  }

  private void reads(LabelledTable table, List<Integer> columns) {
    tables.add(table);
    read.putAll(table, columns);
  }
}
