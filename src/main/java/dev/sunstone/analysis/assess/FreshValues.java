package dev.sunstone.analysis.assess;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.Port;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where ports read values that had to be made up, and where their other true values are from. */
final class FreshValues {
  private final Repairs repairs;
  private final Map<InputColumn, Repairs.Origins> origins = new HashMap<>();

  FreshValues(Repairs repairs) {
    this.repairs = repairs;
  }

  /**
   * Of each flagged column that a port reads, by its name. A checked port's cells count only if no
   * repair upstream may mend them first.
   */
  Map<String, Repairs.Origins> originsIn(EstimatedPort port) {
    Map<String, Repairs.Origins> all = new TreeMap<>();
    List<LabelledTable> retested =
        port.plan().nodes(OwnFlags.class).stream()
            .filter(node -> node.children().get(0).isReached())
            .map(node -> node.today().table())
            .toList();
    flaggedIn(port)
        .filter(column -> !retested.contains(column.table()))
        .forEach(column -> all.put(Coverage.name(column), originsOf(column)));
    return all;
  }

  /**
   * The columns whose unknown cells may reach a port. If there are none, the ports below it whose
   * own checks may leave a cell unknown in some world.
   */
  List<String> unknownIn(EstimatedPort port) {
    List<String> columns =
        flaggedIn(port).flatMap(this::unknownBehind).map(InputColumn::toString).distinct().toList();
    return columns.isEmpty()
        ? port.plan().nodes(OwnFlags.class).stream()
            .map(node -> node.today().table().toString())
            .distinct()
            .toList()
        : columns;
  }

  boolean holdsUnknown(Attribute attribute) {
    return attribute.sources().stream().flatMap(this::unknownBehind).findAny().isPresent();
  }

  /** A sentence on each way in which the numbers depend on what was made up. */
  Stream<String> guesses(Port plan, Shape shape, PortQuery query) {
    Stream<String> ofCells =
        plan.nodes()
            .flatMap(node -> node.decidingAttributes().stream())
            .flatMap(attribute -> attribute.sources().stream())
            .distinct()
            .filter(this::isFresh)
            .map(
                column ->
                    "a filter, join or grouping reads %s, whose flagged cells take made-up values because %s. The counts are a guess."
                        .formatted(column, whyFresh(column)));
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

  private static String whyFresh(InputColumn column) {
    LabelledTable table = column.table();
    if (isKey(column)) {
      return "it is the table's key";
    }
    return table.prior().passesChecks() && table.flaggedCells(column.position()) < table.rowCount()
        ? "no value passes the checks"
        : "it has no other unflagged value";
  }

  private static Stream<InputColumn> flaggedIn(EstimatedPort port) {
    return port.reads().stream()
        .flatMap(read -> read.right.stream().map(column -> new InputColumn(read.left, column)))
        .filter(FreshValues::isFlagged);
  }

  /**
   * The columns with unknown cells, among this one and those that its values are stated from. A
   * made-up key is as good as the true one to a count, and so is left to {@link #guesses}.
   */
  private Stream<InputColumn> unknownBehind(InputColumn column) {
    return Streams.stream(Traverser.forGraph(this::statedFrom).breadthFirst(column))
        .filter(own -> isFresh(own) && !isKey(own));
  }

  private List<InputColumn> statedFrom(InputColumn column) {
    LabelledTable table = column.table();
    return isFlagged(column) && repairs.whyDependent(table, List.of(column.position())).isPresent()
        ? Sql.map(table.repaired(column.position()).statedFrom(), i -> new InputColumn(table, i))
        : List.of();
  }

  private boolean isFresh(InputColumn column) {
    return isFlagged(column) && originsOf(column).unknown() > 0;
  }

  private static boolean isFlagged(InputColumn column) {
    return column.table().flaggedCells(column.position()) > 0;
  }

  private Repairs.Origins originsOf(InputColumn column) {
    return origins.computeIfAbsent(
        column, absent -> repairs.origins(column.table(), column.position()));
  }
}
