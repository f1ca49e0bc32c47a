package dev.sunstone.analysis.whatif;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.analysis.assess.Cautions;
import dev.sunstone.analysis.assess.CopyMeaning;
import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Sampler;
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
import dev.sunstone.sql.Column;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A port as it is today, and what the trials do to it. */
public final class TriedPort {
  /** What is to be found in a port's rows, for each trial of some worlds. */
  public interface Measure<T> {
    List<T> of(TriedPort port, DamagedWorlds damage, Sampler rows);

    /** For a trial that makes the port's SQL fail. */
    T ofFailure(Problem failure);
  }

  private final Run run;
  private final PortQuery query;
  private final Shape shape;
  private final Tally today;
  private final boolean isRerun;
  private final SetMultimap<LabelledTable, Integer> read = LinkedHashMultimap.create();
  private final Set<LabelledTable> tables = new LinkedHashSet<>();
  private final Set<InputColumn> joined = new LinkedHashSet<>();
  private final Supplier<Set<String>> names = Suppliers.memoize(this::findNames);

  /** Its rows are matched as {@code shape} says. */
  public TriedPort(Run run, PortQuery query, Shape shape, Method method) {
    this.run = run;
    this.query = query;
    this.shape = shape;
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

  public Shape shape() {
    return shape;
  }

  Run run() {
    return run;
  }

  public String name() {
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

  /** The columns that it joins or groups by. */
  Set<InputColumn> joined() {
    return joined;
  }

  boolean isEmpty() {
    return today.rows() == 0;
  }

  public boolean feels(Trial trial) {
    return tables.contains(trial.table()) && trial.reaches(read.get(trial.table()));
  }

  public Finding.Harm unharmed() {
    return harm(List.of(), 1);
  }

  /** Lets the engine start on the port's rows in the worlds. */
  void expect(ProductPlan plan, Worlds worlds) {
    if (!isRerun) {
      worlds.expect(plan.of(query.definition()), shape, false);
    }
  }

  /** The port's rows in the worlds. */
  Sampler sampler(DamagedWorlds damage, ProductPlan plan, Worlds worlds) {
    return isRerun
        ? new Rerun(run.source(), damage, damage.count())
            .of(query.toRerun(shape, List.of(damage.strikes().table())))
        : worlds.of(new Port(plan.of(query.definition()), name(), shape));
  }

  /** Takes what is wrong in the worlds that were evaluated, of so many in all. */
  Finding.Harm harm(List<Comparison.Wrong> some, int worlds) {
    Counts wrong = some.stream().map(Comparison.Wrong::counts).reduce(Counts.ZERO, Counts::plus);
    double all = (double) worlds * today.rows() + wrong.missed();
    Map<String, @Nullable Double> biases = new LinkedHashMap<>();
    for (int column : shape.measured()) {
      double excess = some.stream().mapToDouble(world -> world.cells().get(column).excess()).sum();
      double bias = (0.0 - excess) / (worlds * today.cells().get(column).magnitude());
      biases.put(shape.columns().get(column).name(), Double.isFinite(bias) ? bias : null);
    }
    double loss = all == 0 ? 0 : (wrong.different() + wrong.missed() + wrong.extra()) / all;
    return new Finding.Harm(loss, biases, names.get(), null);
  }

  /** The numeric columns that only copy an id, or something that the port joins or groups by. */
  private Set<String> findNames() {
    List<Set<ColumnLineage.Origin>> origins = ColumnLineage.of(query.plan()).attributes();
    Predicate<ColumnLineage.Origin> isJoined =
        own -> own.use() == ColumnLineage.Use.IDENTITY && joined.contains(own.column());
    return shape.measured().stream()
        .filter(
            column ->
                Column.isNamedLikeAnId(shape.columns().get(column).name())
                    || origins.get(column).stream().anyMatch(isJoined))
        .map(column -> shape.columns().get(column).name())
        .collect(Collectors.toSet());
  }

  private void reads(LabelledTable table, List<Integer> columns) {
    tables.add(table);
    read.putAll(table, columns);
    read.putAll(table, table.tests().choosingColumns());
  }
}
