package dev.sunstone.analysis.rows;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Differences;
import dev.sunstone.eval.split.Budget;
import dev.sunstone.eval.split.Interpreter;
import dev.sunstone.eval.split.PossibleRow;
import dev.sunstone.eval.split.Unsplittable;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * The interpreter's tuples in the form of {@link Differences}, each with its chance as its number.
 */
record ExactEvents(EstimatedPort port, Listing listing) {
  /**
   * A table of the embedded engine, if {@code split} gave the port's counts and can list its rows
   * too.
   */
  Optional<Relation> store() {
    if (!port.isSplit() || listing.causes().isEmpty()) {
      return Optional.empty();
    }
    EmbeddedEngine gathering = port.run().source().embedded();
    try {
      Relation tuples =
          gathering.load(
              listing.eventWidth(),
              sink ->
                  Interpreter.list(
                      port.run().engine(),
                      port.splitPlan(),
                      Budget.utmost(),
                      listing.tellsCausesApart() ? listing.causes() : List.of(),
                      Failable.asConsumer(row -> write(row, sink))));
      Relation spelt =
          gathering.store(
              select(each(Util.range(listing.eventWidth()), this::spelt).byPosition())
                  .from(tuples));
      gathering.drop(tuples);
      return Optional.of(spelt);
    } catch (Unsplittable e) {
      String message =
          "Port %s: its counts are exact, but its rows' chances are sampled, because %s.";
      port.run().warnings().add("rows-sampled", message.formatted(port.query().name(), e.reason()));
      return Optional.empty();
    }
  }

  private void write(PossibleRow row, Engine.RowSink sink) throws SQLException {
    if (listing.has(SuspectRows.Extra.RIGHT_ROWS) && !row.kind().equals("missed")) {
      sink.add(event(Listing.WHOLE, "observed", Set.of(), row));
    }
    if (!row.kind().equals("found") || !row.track().isEmpty()) {
      sink.add(event(Listing.WHOLE, row.kind(), row.track(), row));
      for (TableCheck cause : row.causes()) {
        sink.add(event(listing.causes().indexOf(cause), row.kind(), row.track(), row));
      }
    }
  }

  private List<@Nullable String> event(
      int cause, String kind, Set<Integer> track, PossibleRow row) {
    StringBuilder marks = new StringBuilder("0".repeat(row.cells().size()));
    track.forEach(column -> marks.setCharAt(column, '1'));
    List<@Nullable String> event =
        new ArrayList<>(
            List.of(Integer.toString(cause), kind, marks.toString(), Double.toString(row.coef())));
    event.addAll(row.cells());
    for (int column : listing.averaged()) {
      Double expected = row.expected().get(column);
      event.addAll(
          expected == null
              ? List.of("0", "0")
              : List.of(Double.toString(expected * row.coef()), Double.toString(row.coef())));
    }
    return event;
  }

  /** Java writes a float otherwise than a database does. */
  private Expr spelt(int position) {
    int column = position - 4;
    List<Column> columns = listing.shape().columns();
    ColumnType type =
        column >= 0 && column < columns.size() ? columns.get(column).type() : ColumnType.TEXT;
    return type.isFloat()
        ? col(position).cast(type.isSingle() ? type : ColumnType.DOUBLE).asText()
        : col(position);
  }
}
