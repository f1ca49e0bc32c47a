package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;

/** A port once it has its numbers, with what it takes to ask more of its worlds. */
public record EstimatedPort(
    Run run,
    Estimator.Samplers samplers,
    PortQuery query,
    Shape shape,
    Port plan,
    Measurement measurement,
    UnknownFigures unknown) {

  /** The checks that flag something which the port reads. An opaque node may read any column. */
  public List<TableCheck> causes() {
    List<Scan> scans = plan.nodes(Scan.class);
    return run.checks().stream()
        .filter(
            check ->
                distrustsPlan()
                    ? query.flaggedTables().stream().anyMatch(check::damages) && check.hasErrors()
                    : scans.stream().anyMatch(scan -> check.reaches(scan.table(), scan.columns())))
        .toList();
  }

  /** Each table that its worlds read, with the columns. */
  List<Pair<LabelledTable, List<Integer>>> reads() {
    return distrustsPlan()
        ? Sql.map(query.flaggedTables(), own -> Pair.of(own, Util.range(own.columns().size())))
        : Sql.map(plan.nodes(Scan.class), scan -> Pair.of(scan.table(), scan.columns()));
  }

  /** Rerunning found damage that the plan cannot account for. */
  private boolean distrustsPlan() {
    Counts counts = measurement.counts();
    return !plan.isReached() && counts.different() + counts.missed() + counts.extra() > 0;
  }

  /** The port's rows in many worlds, by the method that gave its numbers or its interval. */
  public Sampler sampler() {
    return sampler(samplers);
  }

  Sampler sampler(Estimator.Samplers among) {
    return isRerun() ? among.rerun().of(query.toRerun(shape)) : among.worlds().of(plan);
  }

  /** A numeric column of a sampler's rows as a double, which is NULL unless it is finite. */
  public Expr finite(int column) {
    Expr value = col(column).asDouble();
    return run.engine().dialect().mayBeNan(shape.columns().get(column).type())
        ? when(Op.IS_FINITE.of(value), value)
        : value;
  }

  /** Whether a check forbids some values of the flagged cells that a column is computed from. */
  public boolean isBounded(int column) {
    return plan.attributes().get(column).sources().stream()
        .anyMatch(
            source ->
                source.table().tableChecks().stream()
                    .filter(check -> check.columns().contains(source.position()))
                    .flatMap(check -> check.declaration().stream())
                    .anyMatch(check -> !(check.rule() instanceof Check.Fullness)));
  }

  public boolean isRerun() {
    return measurement.method().equals(Method.RERUN.toString());
  }

  public boolean isSplit() {
    return measurement.method().equals(Method.SPLIT.toString());
  }

  /** The plan that {@code split} runs on, which may have its definitions unfolded. */
  public Port splitPlan() {
    return new Splitting(run.engine(), samplers.plan(), query, plan).best();
  }

  /** The columns with figures that a check's repair may change. */
  public List<Integer> figuresReachedBy(TableCheck check, ColumnLineage lineage) {
    Predicate<Set<ColumnLineage.Origin>> readsIt =
        origins ->
            origins.stream()
                .map(ColumnLineage.Origin::column)
                .anyMatch(
                    column ->
                        column.table().equals(check.table())
                            && check.columns().contains(column.position()));
    boolean changesAll =
        check.flagsRows()
            || check.lostParents().isPresent()
            || check.table().isPort()
            || distrustsPlan()
            || readsIt.test(lineage.rows())
            || shape.key().stream().map(lineage.attributes()::get).anyMatch(readsIt);
    return shape.measured().stream()
        .filter(column -> changesAll || readsIt.test(lineage.attributes().get(column)))
        .toList();
  }
}
