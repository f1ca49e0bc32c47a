package dev.sunstone.eval.split;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tracks the flagged cells of one input column, each with the distribution of its true value. */
final class FlaggedColumn {
  private final Dialect dialect;
  private final LabelledTable table;
  private final int column;
  private final Slot slot;
  private final Cells.Reader reader;
  private final Map<Long, Distribution> distributions = new HashMap<>();

  FlaggedColumn(Engine engine, LabelledTable table, int column, Slot slot) {
    this.dialect = engine.dialect();
    this.table = table;
    this.column = column;
    this.slot = slot;
    this.reader = Cells.reader(slot.type());
    if (isRead()) {
      Map<Long, Distribution.Builder> builders = new HashMap<>();
      engine.read(
          "SELECT distribution, %s, weight FROM %s ORDER BY 1, 2"
              .formatted(
                  Cells.select(dialect, "v", slot.type()),
                  table.prior().trueValues(column).weights()),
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

  List<String> items() {
    String cells = "cells" + column;
    return isRead()
        ? List.of(
            table.flag(column),
            cells + ".distribution",
            Cells.select(dialect, cells + ".fresh", slot.type()))
        : List.of(table.flag(column));
  }

  String join(String rows) {
    return isRead()
        ? " LEFT JOIN %s AS cells%d ON cells%2$d.id = %s.id"
            .formatted(table.prior().trueValues(column).cells(), column, rows)
        : "";
  }

  /** Reads {@link #items} from position {@code at} on, and gives the position after them. */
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
