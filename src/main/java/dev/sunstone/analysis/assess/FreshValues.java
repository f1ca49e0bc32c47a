package dev.sunstone.analysis.assess;

import com.google.common.collect.Streams;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Port;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a port reads values that had to be made up. */
final class FreshValues {
  private FreshValues() {}

  /**
   * The figures that a made-up value enters. A made-up key is as good as the true one to a count,
   * and so is left to {@link #guesses}.
   */
  static Set<Integer> unknownColumns(Port plan, Shape shape) {
    return shape.measured().stream()
        .filter(
            column ->
                plan.attributes().get(column).sources().stream()
                    .anyMatch(source -> isFresh(source) && !isKey(source)))
        .collect(Collectors.toSet());
  }

  /** A sentence on each way in which the numbers depend on what was made up. */
  static Stream<String> guesses(Port plan, Shape shape, PortQuery query) {
    Stream<String> ofCells =
        plan.nodes()
            .flatMap(node -> node.decidingAttributes().stream())
            .flatMap(attribute -> attribute.sources().stream())
            .distinct()
            .filter(FreshValues::isFresh)
            .map(
                column ->
                    "a filter, join or grouping reads %s, whose flagged cells take made-up values because %s. The counts are a guess."
                        .formatted(
                            column,
                            isKey(column)
                                ? "it is the table's key"
                                : "it has no other unflagged value"));
    Stream<String> ofRows =
        ColumnLineage.of(plan).rows().stream()
            .map(ColumnLineage.Origin::column)
            .distinct()
            .filter(
                column ->
                    column.table().missedRows().freshIn(column.position()) > 0
                        && query.trustsLineageOf(column))
            .map(
                column ->
                    "a filter, join or grouping reads "
                        + column
                        + ", which is made up in the rows that are missing, because it is in the"
                        + " table's key. The counts are a guess.");
    Stream<String> ofFigures =
        shape.measured().stream()
            .map(plan.attributes()::get)
            .filter(
                shown ->
                    shown.sources().stream().anyMatch(source -> isFresh(source) && isKey(source)))
            .map(
                shown ->
                    "flagged keys behind "
                        + shown.name()
                        + " take made-up values, so its relative error is a guess.");
    return Streams.concat(ofCells, ofRows, ofFigures);
  }

  private static boolean isKey(InputColumn column) {
    return column.table().isWholeKey(column.position());
  }

  private static boolean isFresh(InputColumn column) {
    return column.table().flaggedCells(column.position()) > 0
        && column.table().prior().trueValues(column.position()).hasFresh();
  }
}
