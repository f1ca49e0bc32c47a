package dev.sunstone.eval.split;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Select;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Tracks the flagged cells of one input column, each with the distribution of its true value. */
final class FlaggedColumn {
  private final LabelledTable table;
  private final int column;
  private final Slot slot;
  private final Cells.Reader reader;
  private final Map<Long, Distribution> distributions = new HashMap<>();

  FlaggedColumn(Engine engine, LabelledTable table, int column, Slot slot) {
    this.table = table;
    this.column = column;
    this.slot = slot;
    this.reader = Cells.reader(slot.type());
    if (isRead()) {
      Map<Long, Distribution.Builder> builders = new HashMap<>();
      engine.read(
          select(
                  list(col("distribution"), Cells.readable(col("v"), slot.type()), col("weight"))
                      .byPosition())
              .from(table.prior().trueValues(column).weights())
              .orderBy(cols(2)),
          rows -> {
            while (rows.next()) {
              builders
                  .computeIfAbsent(rows.getLong(1), absent -> new Distribution.Builder())
                  .add(reader.read(rows, 2), (double) rows.getLong(3));
            }
            return true;
          });
      builders.forEach((id, builder) -> distributions.put(id, builder.build()));
    }
  }

  /** Adds what {@link #label} reads to a query of the flagged rows, which have this alias. */
  Select addTo(Select rows, String alias) {
    Select flagged = rows.plus(table.flag(column));
    String cells = "cells" + column;
    return isRead()
        ? flagged
            .plus(col(cells, "distribution"), Cells.readable(col(cells, "fresh"), slot.type()))
            .leftJoin(
                table.prior().trueValues(column).cells().as(cells),
                equal(cells, alias, LabelledTable.ID))
        : flagged;
  }

  /** Reads its items from position {@code at} on, and gives the position after them. */
  int label(ResultSet row, int at, Tuple tuple) throws SQLException {
    if (row.getBoolean(at)) {
      tuple.track(slot, isRead() ? truth(row, at + 1) : Distribution.UNREAD);
    }
    return at + (isRead() ? 3 : 1);
  }

  void blame(Tuple tuple, Set<TableCheck> failed) {
    tuple.blame(slot, Set.copyOf(Sets.filter(failed, check -> check.columns().contains(column))));
  }

  private Distribution truth(ResultSet row, int at) throws SQLException {
    Object fresh = reader.read(row, at + 1);
    return fresh == null
        ? requireNonNull(distributions.get(row.getLong(at)))
        : new Distribution.Builder().add(fresh, 1).build();
  }

  private boolean isRead() {
    return slot.need() != Slot.Need.NONE;
  }
}
