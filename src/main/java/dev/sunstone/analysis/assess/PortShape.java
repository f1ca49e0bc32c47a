package dev.sunstone.analysis.assess;

import static java.util.stream.Collectors.toSet;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.Identifiers;
import dev.sunstone.plan.PortKey;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/** Settles how a port's rows are matched: by which key, and within which tolerances. */
record PortShape(Run run, PortQuery query, Output output) {
  Shape find() {
    List<Integer> key =
        output.key() == null
            ? inferredKey()
            : output.key().stream().map(query::column).distinct().toList();
    Map<Integer, Tolerance> tolerances = new HashMap<>();
    for (Map.Entry<Text, Tolerance> given : output.tolerances().entrySet()) {
      Text name = given.getKey();
      int column = query.column(name);
      ColumnType type = query.columns().get(column).type();
      if (!type.isNumeric()) {
        String fault = "column %s is %s, and only a number can have a tolerance. Remove it.";
        throw Problem.input(name.place(), fault.formatted(name, type.sql()));
      }
      if (output.key() != null && key.contains(column)) {
        String fault =
            "column %s is in the port's key, which matches rows exactly. Remove it from `key` or"
                + " from `tolerance`.";
        throw Problem.input(name.place(), fault.formatted(name));
      }
      tolerances.put(column, given.getValue());
    }
    TrackedRel plan = query.plan();
    Set<Integer> ranks =
        Util.range(plan.width()).stream()
            .filter(i -> plan.attributes().get(i).isRank())
            .collect(toSet());
    return new Shape(shownColumns(), key, tolerances, Identifiers.of(plan, run.checks()), ranks);
  }

  private List<Integer> inferredKey() {
    Optional<List<Integer>> key =
        run.placement()
            .testedKey(output)
            .or(() -> PortKey.infer(query.plan()))
            .or(() -> KeyOfToday.of(run, query));
    if (key.isEmpty() && query.hasOpaqueNode()) {
      run.warnings()
          .add(
              "key-not-inferred",
              "Port %s has no plan to find its key in, so its rows are matched whole. Give it a `key`."
                  .formatted(query.name()));
    }
    return key.orElse(Util.range(query.columns().size()));
  }

  private List<Column> shownColumns() {
    return Ord.zip(query.columns()).stream()
        .map(
            column ->
                query.hasSecretNames() && !query.mentions().has(column.e.name())
                    ? new Column("column " + (column.i + 1), column.e.type())
                    : column.e)
        .toList();
  }
}
