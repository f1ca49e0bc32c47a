package dev.sunstone.eval;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.PortTable;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** What the checks that stay on a port change in its rows, in a batch of worlds. */
public interface PortEdits {
  /** The columns whose cells may change. */
  List<Integer> edited();

  /**
   * The port's rows in all worlds, once they are edited.
   *
   * @param rows with the columns by position, an {@code id} if they are identified, and a mask
   * @param marked the columns that have a mark {@code d} for a drawn value. The result has one for
   *     each edited column too.
   */
  Relation apply(Relation rows, Set<Integer> marked, boolean identified);

  /**
   * Given a world's bit, for the entry of each edited port, the change from the rows of that port's
   * own SQL to its edited rows, under the port's column names.
   *
   * @param tables those that some SQL reads, of which only the ports count
   */
  static Function<Expr, Map<String, UnaryOperator<Relation>>> byEntry(
      List<LabelledTable> tables, WorldSource worlds, Batch batch) {
    return bit -> {
      Map<String, UnaryOperator<Relation>> changes = new LinkedHashMap<>();
      for (LabelledTable table : tables) {
        if (table.table() instanceof PortTable port) {
          worlds
              .editsOf(table, batch)
              .ifPresent(edits -> changes.put(port.entry(), own -> inWorld(edits, port, own, bit)));
        }
      }
      return changes;
    };
  }

  private static Relation inWorld(PortEdits edits, PortTable port, Relation own, Expr bit) {
    List<Integer> all = Util.range(port.columns().size());
    Select rows = selectAll(own.as("port", Sql.columns(all.size()))).plus(bit.as(MASK));
    return select(each(all, i -> col(i).as(port.cell(i)))).from(edits.apply(rows, Set.of(), false));
  }
}
