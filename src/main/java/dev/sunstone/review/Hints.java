package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Range;
import com.google.common.primitives.Doubles;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.prior.Rescaling;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * The values that are offered as a wrong cell's true one, in the order in which they are tried.
 *
 * @param traces what other cells suggest
 * @param rewrites what the cell's own value suggests, which counts once a review has borne it out
 * @param lastResorts what is worth a try even if none has
 */
record Hints(Exprs traces, Exprs rewrites, Exprs lastResorts) {
  static Hints of(LabelledTable table, int column, Suspects suspects, List<ReviewedRow> rows) {
    Expr cell = col("r", column);
    ColumnType type = table.columns().get(column).type();
    if (Rewrite.appliesTo(table, column)) {
      Exprs rewrites =
          each(List.of(Rewrite.values()), rewrite -> rewrite.of(cell))
              .plus(each(Rearrangement.learn(corrections(rows, column)), own -> own.of(cell)));
      return new Hints(suspects.traces(), rewrites, Exprs.NONE);
    }
    DoubleSummaryStatistics truths =
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.truth(column)))
            .flatMap(truth -> Stream.ofNullable(Doubles.tryParse(truth)))
            .filter(Double::isFinite)
            .collect(Collectors.summarizingDouble(Double::doubleValue));
    Range<Double> usual =
        suspects
            .sizes()
            .filter(any -> type.isNumeric())
            .flatMap(own -> own.usual(truths))
            .orElse(null);
    if (usual == null) {
      return new Hints(suspects.traces(), Exprs.NONE, Exprs.NONE);
    }
    Exprs rescaled = each(Rescaling.ALL, rescaling -> rescaling.of(cell, type, usual));
    Expr isFar =
        or(
            cell.asDouble().lt(real(usual.lowerEndpoint())),
            cell.asDouble().gt(real(usual.upperEndpoint())));
    return new Hints(suspects.traces(), rescaled, list(when(isFar, coalesce(rescaled))));
  }

  Exprs all() {
    return traces.plus(rewrites, lastResorts);
  }

  /** The positions among {@link #all} of those to try, given how they fared in a review. */
  List<Integer> worthTrying(List<Observation> reviewed) {
    Set<Integer> borneOut =
        reviewed.stream()
            .map(seen -> seen.hints().indexOf(Observation.Hint.RIGHT))
            .collect(Collectors.toSet());
    Range<Integer> onTrial = Range.closedOpen(traces.size(), traces.size() + rewrites.size());
    return Util.range(all().size()).stream()
        .filter(hint -> !onTrial.contains(hint) || borneOut.contains(hint))
        .toList();
  }

  private static Map<String, String> corrections(List<ReviewedRow> rows, int column) {
    Map<String, String> corrections = new LinkedHashMap<>();
    for (ReviewedRow row : rows) {
      String observed = row.observed().get(column);
      String truth = row.truth(column);
      if (row.corrects(column) && truth != null && observed != null) {
        corrections.put(observed, truth);
      }
    }
    return corrections;
  }
}
